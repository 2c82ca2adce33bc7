package grants

import (
	"iter"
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
	mentions := 0
	for _, a := range c.Tool.Args {
		constraint, mentioned := p.Arguments[a.Path]
		if !mentioned {
			if !allowsUnmentioned(a, c.held[a]) {
				return nil, false
			}
			continue
		}
		mentions++
		if !constraint.allows(a, c.held[a], yields, func(v value) bool {
			need, ok := onObject(p.holder(taskID, a.Path), a, v)
			inherited = append(inherited, need)
			return ok
		}) {
			return nil, false
		}
	}
	// A constraint on an argument that has left the catalog can no longer be kept.
	return inherited, mentions == len(p.Arguments)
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

func (c Constraint) allows(a *catalog.Argument, h held, yields []Yielded, mayInherit func(value) bool) bool {
	if c.Any {
		return true
	}
	// Leaving out a filter widens a call.
	if h.gap && !a.Optional && !c.Absent {
		return false
	}
	if a.Role == catalog.Amount {
		return c.allowsAmounts(a, h.values, yields)
	}
	yielded := c.yielded(a, yields, h.values)
	for _, v := range h.values {
		if c.listed(a, v) >= 0 || c.contains(a, v) || yielded(v) {
			continue
		}
		if c.In == nil || !mayInherit(v) {
			return false
		}
	}
	return true
}

// listed gives the index in OneOf of the entry that names a value, or -1.
func (c Constraint) listed(a *catalog.Argument, v value) int {
	format := a.Format()
	if !v.sound {
		format = canon.Exact
	}
	return slices.IndexFunc(c.OneOf, func(granted canon.Scalar) bool {
		// The number 1.10 is the number 1.1, although the two texts differ.
		return format.Same(granted.Text, v.Text) || v.Bare && granted.Bare && granted.AsNumber().Text == v.Text
	})
}

// contains reports whether a value lies under one of the constraint's roots, and no link leads it out.
func (c Constraint) contains(a *catalog.Argument, v value) bool {
	return v.sound && slices.ContainsFunc(c.Under, func(root string) bool { return a.Format().Under(root, v.Text) && v.staysIn(root) })
}

// yielded gives the test of whether From admits one of the values. It reads the
// yields once, since both may run to thousands.
func (c Constraint) yielded(a *catalog.Argument, yields []Yielded, values []value) func(value) bool {
	if len(c.From) == 0 {
		return func(value) bool { return false }
	}
	format, byKey := a.Format(), map[string][]string{}
	for _, v := range values {
		byKey[format.Key(v.scoped)] = nil
	}
	for y := range c.drawsOn(a, yields) {
		if alike, wanted := byKey[format.Key(y.Value)]; wanted {
			byKey[format.Key(y.Value)] = append(alike, y.Value)
		}
	}
	return func(v value) bool {
		// A listing vouches for a link's name, and not for where it leads.
		return v.sound && v.staysIn(path.Dir(v.Text)) &&
			slices.ContainsFunc(byKey[format.Key(v.scoped)], func(granted string) bool { return format.Same(granted, v.scoped) })
	}
}

// drawsOn gives the yields that pass the constraint's From, Field and Where.
func (c Constraint) drawsOn(a *catalog.Argument, yields []Yielded) iter.Seq[*Yielded] {
	return func(take func(*Yielded) bool) {
		where := c.words()
		for i := range yields {
			y := &yields[i]
			fromSource := y.Kind == a.KindName && slices.Contains(c.From, y.Tool) && (c.Field == "" || c.Field == y.Field)
			lacksWord := func(word string) bool { return !slices.Contains(y.Words, word) }
			if fromSource && !slices.ContainsFunc(where, lacksWord) && !take(y) {
				return
			}
		}
	}
}

func (c Constraint) words() []string {
	var words []string
	for _, phrase := range c.Where {
		words = append(words, canon.Words(phrase)...)
	}
	return words
}
