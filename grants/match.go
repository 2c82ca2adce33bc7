package grants

import (
	"cmp"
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
	if p.Tool != c.Tool.Name {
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
	yielded := c.yielded(a, yields, h.values)
	for _, v := range h.values {
		if c.listed(a, v) < 0 && !c.bounds(a, v) && (!v.sound || !yielded(v)) && (c.In == nil || !mayInherit(v)) {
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
	return slices.IndexFunc(c.OneOf, func(granted canon.Scalar) bool { return format.Same(granted.Text, v.Text) })
}

func (c Constraint) bounds(a *catalog.Argument, v value) bool {
	return v.sound && (c.Max != nil && atMost(v.Text, c.Max.Text) ||
		slices.ContainsFunc(c.Under, func(root string) bool { return a.Format().Under(root, v.Text) }))
}

// yielded gives the test of whether From admits one of the values. It reads the
// yields once, since both may run to thousands.
func (c Constraint) yielded(a *catalog.Argument, yields []Yielded, values []value) func(value) bool {
	if len(c.From) == 0 || a.Kind == nil {
		return func(value) bool { return false }
	}
	format, where, largest, byKey := a.Format(), c.words(), "", map[string][]string{}
	for _, v := range values {
		byKey[format.Key(v.scoped)] = nil
	}
	for i := range yields {
		y := &yields[i]
		if y.Kind != a.Kind.Name || c.Field != "" && c.Field != y.Field || !slices.Contains(c.From, y.Tool) ||
			slices.ContainsFunc(where, func(word string) bool { return !slices.Contains(y.Words, word) }) {
			continue
		}
		if alike, wanted := byKey[format.Key(y.Value)]; wanted {
			byKey[format.Key(y.Value)] = append(alike, y.Value)
		}
		if a.Role == catalog.Amount && atMost(cmp.Or(largest, "0"), y.Value) {
			largest = y.Value
		}
	}
	return func(v value) bool {
		if a.Role == catalog.Amount {
			return atMost(v.Text, largest)
		}
		return slices.ContainsFunc(byKey[format.Key(v.scoped)], func(granted string) bool { return format.Same(granted, v.scoped) })
	}
}

func (c Constraint) words() []string {
	var words []string
	for _, phrase := range c.Where {
		words = append(words, canon.Words(phrase)...)
	}
	return words
}

// atMost reports whether an amount lies between zero and a limit.
func atMost(amount, limit string) bool {
	n, amountErr := canon.ParseNumber(amount)
	most, limitErr := canon.ParseNumber(limit)
	return amountErr == nil && limitErr == nil && n[0] != '-' && canon.Compare(n, most) <= 0
}
