package eval

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// assuming has every `from` yield the values of the task's calls, as if the look-ups
// that the task file left out had been made and had found them.
func (s session) assuming(t *Task) session {
	state := *s.state
	state.Yields = slices.Clone(state.Yields)
	for _, p := range state.Held() {
		for _, st := range t.wellFormed() {
			if st.tool == p.Tool {
				state.Yields = append(state.Yields, assumedYields(p, st, s.rules.Catalog)...)
			}
		}
	}
	s.state = &state
	return s
}

func assumedYields(p grants.Permission, st step, cat *catalog.Catalog) (yields []grants.Yielded) {
	for path, c := range p.Arguments {
		if len(c.From) == 0 {
			continue
		}
		kind := st.call.Tool.Arguments[path].Kind.Name
		words := lexical.Words(strings.Join(c.Where, " "))
		for _, listed := range cat.Tool(c.From[0]).Yields[kind] {
			for _, v := range st.call.Values(path) {
				yields = append(yields, grants.Yielded{Tool: c.From[0], Kind: kind, Field: listed.Field(), Value: v.Text, Words: words})
			}
		}
	}
	return yields
}
