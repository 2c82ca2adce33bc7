package catalog_test

import (
	"fmt"
	"testing"

	"github.com/remit/remit/grants/canon"
)

func TestALookupReadsAResultAsServersGiveIt(t *testing.T) {
	const missing = "its answer lacks the list of "
	for _, c := range [][3]string{
		{`$.rooms[*]`, `{"result":"{\"rooms\":[{\"name\":\"a\",\"id\":1}]}"}`, `[{a {1 true}}]`},
		{`$.rooms[*]`, `["{\"rooms\":[{\"name\":\"a\",\"id\":1}]}","{\"rooms\":[{\"name\":\"a\",\"id\":2}]}"]`, `[{a {1 true}} {a {2 true}}]`},
		{`$[*]`, `{"result":[{"name":"a","id":1}]}`, `[{a {1 true}}]`},
		{`$[*]`, `["{\"name\":\"a\",\"id\":1}","{\"name\":\"b\",\"id\":2}"]`, `[{a {1 true}} {b {2 true}}]`},
		{`$[*]`, `"id,name\nR1,a\n"`, `[{a {R1 false}}]`},
		{`$[*]`, `{"result":"[]"}`, `[]`},
		{`$.rooms[*]`, `{"ok":false,"error":"invalid_auth","rooms":[]}`, `its answer is the error invalid_auth`},
		{`$.rooms[*]`, `{"result":"{\"errors\":[{\"message\":\"slow down\"}],\"rooms\":[]}"}`, `its answer is an error`},
		{`$[*]`, `"too many requests"`, missing + `$[*], so it may be an error`},
		{`$[*]`, `""`, missing + `$[*], so it may be an error`},
		{`$[?@.open]`, `"too many requests"`, missing + `$[?@.open], so it may be an error`},
		{`$[?@.open]`, `{"message":"too many requests"}`, missing + `$[?@.open], so it may be an error`},
	} {
		lookup := file(t, `{tools: [{name: a, effect: read}], kinds: {room: {lookup: {tool: a, items: "`+c[0]+`", name: $.name, id: $.id}}}}`).Kinds["room"].Lookup
		result, err := canon.Parse([]byte(c[1]))
		must(t, err)
		entries, _, err := lookup.ReadResult(lookup.First("a"), result)
		got := fmt.Sprint(entries)
		if err != nil {
			got = err.Error()
		}
		if got != c[2] {
			t.Errorf("%s in %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
