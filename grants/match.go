package grants

import (
	"path"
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
	constrained, dryRun := 0, c.dryRunSwitch()
	for _, a := range c.Tool.Args {
		if a != dryRun && !m.allows(a, c.held[a]) {
			return nil, false
		}
		if _, mentioned := p.Arguments[a.Path]; mentioned {
			constrained++
		}
	}
	// A constraint on an argument that has left the catalog can no longer be kept.
	return m.inherited, constrained == len(p.Arguments)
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
	case h.gap && !c.allowsGap(a):
		return false // Leaving out a filter widens a call.
	case a.Role == catalog.Amount:
		return c.Any || c.allowsAmounts(a, h.values, m.yields)
	}
	m.argument, m.values, m.yielded = a, h.values, nil
	return !slices.ContainsFunc(h.values, func(v value) bool { return !m.admits(&c, v) })
}

// admits reports whether a constraint admits one value of the argument that is being matched.
func (m *matching) admits(c *Constraint, v value) bool {
	switch {
	case c.excepts(v, m):
		return false
	case v.isCredential(m.argument):
		// Naming notes.txt does not name the key that it is a link to.
		disguised := v.realPath() != "" && path.Base(v.realPath()) != path.Base(v.Text) && !isCredentialPath(v.Text)
		return c.indexOf(m.argument, v) >= 0 && !disguised
	case c.Absent && isUsual(m.argument, v):
		return true
	default:
		return slices.ContainsFunc(constraintKeys, func(key constraintKey) bool { return key.admits(c, v, m) })
	}
}

// allowsGap reports whether a call may leave the argument out.
func (c *Constraint) allowsGap(a *catalog.Argument) bool {
	admitsAll := c.Any && len(c.Except) == 0
	return admitsAll || a.Optional || c.Absent || c.Search != nil && c.Search.Confined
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
	return !a.Role.Constrainable() || !slices.ContainsFunc(h.values, func(v value) bool { return !isUsual(a, v) && !isDefaultOption(a, v) })
}

// isUsual reports whether the catalog takes a value to mean no more than leaving its argument out.
func isUsual(a *catalog.Argument, v value) bool {
	return slices.ContainsFunc(a.Usual, func(usual canon.Scalar) bool { return a.Kind.Fold(usual.Text) == a.Kind.Fold(v.Text) })
}

func isDefaultOption(a *catalog.Argument, v value) bool {
	defaults, isList := a.Default.([]any)
	if !isList {
		defaults = []any{a.Default}
	}
	return a.Role == catalog.Option && slices.ContainsFunc(defaults, func(d any) bool { return d != nil && canon.Text(d) == v.Text })
}
