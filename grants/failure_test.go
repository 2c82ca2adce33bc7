package grants_test

import (
	"errors"
	"testing"

	"github.com/remit/remit/grants"
)

func TestAResultThatSaysItFailedYieldsAndCreatesNothing(t *testing.T) {
	cat := parseCatalog(t, `tools: [{name: make, effect: write, arguments: {name: {role: target, kind: room, creates: true}}, yields: {room: $.room}}]`)
	c := callOf(t, cat, "make", `{"name":"attic"}`)
	for result, failed := range map[string]bool{
		`{"ok":false,"error":"name_taken","room":"R1"}`: true,
		`{"Success":false,"id":1,"room":"R1"}`:          true,
		`{"result":"{\"ok\":false,\"room\":\"R1\"}"}`:   true,
		`{"error":{"message":"exists"}}`:                true,
		`{"jsonrpc":"2.0","id":1,"error":{"code":1}}`:   true,
		`{"data":null,"errors":[{"message":"exists"}]}`: true,
		`{"message":"exists","status":"422"}`:           true,
		`{"object":"error","code":"conflict"}`:          true,
		`{"content":[],"isError":true}`:                 true,
		`"Error: it exists"`:                            true,
		`{"result":"❌ Error creating the room"}`:        true,
		`["Trying.","Failed to create it"]`:             true,
		`"GitHub API error: 422"`:                       true,
		`{"ok":true,"errors":["a warning"]}`:            false,
		`{"room":"R1","error":null,"errors":[]}`:        false,
		`{"id":7,"status":"failed","error":"timeout"}`:  false,
		`{"room":"R1","check":{"ok":false}}`:            false,
		`[{"ok":false}]`:                                false,
		`"Created errors.md"`:                           false,
		`null`:                                          false,
	} {
		got, err := grants.Extract(c.Tool, c.Yielding(nil), parse(t, result))
		if errors.Is(err, grants.ErrFailed) != failed || (len(got) == 0) != failed {
			t.Errorf("%s yields %v: %v", result, got, err)
		}
	}
}
