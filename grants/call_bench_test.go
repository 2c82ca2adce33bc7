package grants_test

import (
	"testing"

	"github.com/remit/remit/grants"
)

// BenchmarkWellFormedCall times reading a call that needs no second reading, and holding it against a ceiling and a permission.
func BenchmarkWellFormedCall(b *testing.B) {
	p := admitted(b, `{tool: issue, arguments: {method: {one_of: [update]}, repo: {one_of: [acme/web]}, number: {from: list_issues}}}`)
	held := yields(b, call(b, "list_issues", `{"repo":"acme/web"}`), `[{"number":6},{"number":7},{"number":8}]`)
	ceiling := ceilingOf(b, office, `allow_values: {repo: [acme/*]}`)
	arguments := parse(b, `{"method":"update","repo":"acme/web","number":7}`).(map[string]any)
	b.ReportAllocs()
	for b.Loop() {
		c, err := grants.NewCall(office, "issue", arguments)
		if err != nil || forbids(b, ceiling, c, grants.Environment{}) || !p.Allows(c, held) {
			b.Fatal("the call is refused", err)
		}
	}
}
