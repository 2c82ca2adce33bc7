package grants

import (
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Allows reports whether a call lies within an admitted permission, given what
// the task's allowed calls have yielded. Budgets are the caller's to count.
func (p *Permission) Allows(c *Call, yields []Yielded) bool {
	inherited, ok := p.Match("", c, yields)
	return ok && len(inherited) == 0
}

// Match is [Permission.Allows] for a caller that can ask OpenFGA. The call lies
// within the permission if ok is true and OpenFGA confirms all that is inherited.
func (p *Permission) Match(taskID string, c *Call, yields []Yielded) (inherited []Tuple, ok bool) {
	if p.Tool != c.Tool.Name || p.outgrownBy(c) {
		return nil, false
	}
	if p.Exact != "" {
		return nil, p.Exact == c.Hash
	}
	m := matching{taskID: taskID, permission: p, yields: yields}
	mentions := 0
	for _, a := range c.Tool.Args {
		if !m.allows(a, c.held[a]) {
			return nil, false
		}
		if _, mentioned := p.Arguments[a.Path]; mentioned {
			mentions++
		}
	}
	// A constraint on an argument that has left the catalog can no longer be kept.
	return m.inherited, mentions == len(p.Arguments)
}

// matching is one call while it is held against one permission, an argument at a time.
type matching struct {
	taskID     string
	permission *Permission
	yields     []Yielded
	// inherited collects what OpenFGA must confirm for the match to hold.
	inherited []Tuple

	// argument is the one being matched, with its values and the yields that resemble them.
	argument *catalog.Argument
	values   []value
	yielded  map[string][]string
}

// allows reports whether the permission admits what a call gives for one argument.
func (m *matching) allows(a *catalog.Argument, h held) bool {
	c, mentioned := m.permission.Arguments[a.Path]
	switch {
	case !mentioned:
		return allowsUnmentioned(a, h)
	case c.Any:
		return true
	case h.gap && !a.Optional && !c.Absent:
		return false // Leaving out a filter widens a call.
	case a.Role == catalog.Amount:
		return c.allowsAmounts(a, h.values, m.yields)
	}
	m.argument, m.values, m.yielded = a, h.values, nil
	for _, v := range h.values {
		if !slices.ContainsFunc(constraintKeys, func(key constraintKey) bool { return key.admits(&c, v, m) }) {
			return false
		}
	}
	return true
}

// admitsValue reports whether the permission admits one value in an argument, without asking OpenFGA.
func (p *Permission) admitsValue(a *catalog.Argument, v value, yields []Yielded) bool {
	m := matching{permission: p, yields: yields}
	return m.allows(a, held{values: []value{v}}) && len(m.inherited) == 0
}

// outgrownBy reports whether the catalog has been corrected since the permission was shown,
// so that the call is riskier than it said, or an argument that it left free is now a target.
func (p *Permission) outgrownBy(c *Call) bool {
	if catalog.Riskier(p.Effect, c.Effect) != p.Effect {
		return true
	}
	return p.Exact == "" && slices.ContainsFunc(p.Free, func(path string) bool {
		a := c.Tool.Arguments[path]
		return a != nil && a.Role.Constrainable() && len(c.held[a].values) > 0
	})
}

func allowsUnmentioned(a *catalog.Argument, h held) bool {
	if !a.Role.Constrainable() || len(h.values) == 0 {
		return true
	}
	defaults, isList := a.Default.([]any)
	if !isList {
		defaults = []any{a.Default}
	}
	return a.Role == catalog.Option && !slices.ContainsFunc(h.values, func(v value) bool {
		return !slices.ContainsFunc(defaults, func(d any) bool { return d != nil && canon.Text(d) == v.Text })
	})
}
