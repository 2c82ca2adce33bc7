package query_test

import (
	"testing"

	"github.com/remit/remit/grants/query"
)

func FuzzParse(f *testing.F) {
	for _, text := range []string{"", `budget in:#hr`, `"a b" -c repo:x/y`, `(a OR b`, `"`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		query.Parse(text).NamesPlaceBeyond([]string{text})
		if !query.Parse(text + " OR x").Widens() {
			t.Errorf("%q hides an operator after it", text)
		}
	})
}
