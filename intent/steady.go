package intent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

const (
	// maxSources bounds the look-ups that code adds for one argument.
	maxSources = 3
	// sweepBudget is the budget of an action on "all" of something.
	sweepBudget = 10
)

// steady corrects what an unsure model gave for a field. It drops what cannot
// be such a value, and fills a gap from the prompt or else from look-ups. So
// far holds the fields before this one.
func (b *binding) steady(f field, c grants.Constraint, strays []string, soFar grants.Permission) grants.Constraint {
	a := f.arg
	if a.Role == catalog.Option {
		return b.steadyOption(a, c)
	}
	attempted := bound(c) || len(strays) > 0
	c.Where = nil
	if !f.closed {
		c.OneOf = slices.DeleteFunc(c.OneOf, func(s canon.Scalar) bool { return !b.plausible(a, s.Text) })
		c.Name = slices.DeleteFunc(c.Name, func(name string) bool {
			return a.Kind.Lookup == nil && len(b.Context.Find(a.Kind, name)) == 0 && !strings.ContainsAny(name[:1], "#@")
		})
	}
	// The first argument of a kind takes its values, as `to` does before `cc`.
	leads := !slices.ContainsFunc(b.action.fields, func(other field) bool {
		_, given := soFar.Arguments[other.arg.Path]
		return given && a.Kind != nil && other.arg.Kind == a.Kind
	})
	if !needed(a) && (!leads || !a.Optional) {
		c.From, attempted = nil, false
	}
	if len(literals(c)) == 0 && a.Role == catalog.Target && (needed(a) || leads && a.Optional) {
		for _, v := range f.evident {
			b.source.ground(&c, f, v)
		}
	}
	if len(c.From) > 0 || len(literals(c)) == 0 && (needed(a) || attempted) {
		c.From = collect(c.From, b.likelySources(a)...)
	}
	return c
}

// plausible is false for words that describe a target but do not name it.
func (b *binding) plausible(a *catalog.Argument, value string) bool {
	words := canon.Words(value)
	wantsID := slices.Contains(nameWords(a.Path), "id") || strings.Contains(a.Description, "ID")
	format, _ := Recognize(value)
	switch {
	case a.Format() == canon.Path:
		return format != canon.Exact
	case wantsID:
		return format == canon.Exact && strings.ContainsFunc(value, unicode.IsDigit) && !strings.Contains(value, " ")
	case value != strings.ToLower(value) || strings.ContainsFunc(value, unicode.IsDigit):
		return len(terms(words)) > 0
	default:
		return len(words) <= 2 && len(terms(words)) == len(words) && (a.Kind == nil || !slices.Contains(terms(words), stem(a.Kind.Name)))
	}
}

// likelySources gives the plan's look-ups that supply an argument, and the
// best of the others up to maxSources.
func (b *binding) likelySources(a *catalog.Argument) []string {
	found := names(suppliers(b.lookups, a))
	for _, t := range b.byRelevance(suppliers(b.shown, a), nil) {
		if len(found) < maxSources && !t.acts || t.acts && t != b.action.tool && b.sources[t.Name] {
			found = collect(found, t.Name)
		}
	}
	return found
}

// steadyOption keeps a destructive operation only when a verb asks for it, and
// lets the agent leave out an option that the model may have guessed.
func (b *binding) steadyOption(a *catalog.Argument, c grants.Constraint) grants.Constraint {
	removes := slices.ContainsFunc(b.reading.clauses, func(c *clause) bool { return c.orders(removing.spoken) && !c.negated })
	c.OneOf = slices.DeleteFunc(c.OneOf, func(s canon.Scalar) bool {
		return b.action.EffectBy[a.Path][s.Text] == catalog.Destructive && !removes
	})
	if bound(c) && !needed(a) {
		defaults(&c, a)
		c.Absent = a.Default == nil
	}
	return c
}

// budget counts the calls that the prompt's words account for.
func (b *binding) budget(p grants.Permission) grants.Budget {
	calls := 0
	for _, c := range b.reading.clauses {
		calls += int(one(c.orders(b.action.verbs) && !c.negated && c.share(b.action.objects) > 0))
	}
	found := len(p.Arguments) == 0
	for path, c := range p.Arguments {
		if a := b.action.Arguments[path]; !a.List && a.Role == catalog.Target {
			distinct := set{}
			for _, v := range literals(c) {
				distinct[catalog.FoldName(v)] = true
			}
			calls = max(calls, len(distinct))
		}
		found = found || len(c.From)+len(c.Under) > 0
	}
	if found && (b.reading.sweeping || p.MaxCalls > 1) {
		calls = max(calls, sweepBudget)
	}
	return grants.Budget(max(calls, 1))
}
