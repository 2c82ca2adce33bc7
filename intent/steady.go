package intent

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

const (
	// maxSources bounds the look-ups that code adds for one argument.
	maxSources = 3
	// sweepBudget is the budget of an action on "all" of something.
	sweepBudget = 10
)

// pool gives the values that a field is likeliest to take: those that the prompt
// marks as of its kind, or else any names, and of these the ones that stand in
// the action's own clauses if there are any.
func (d *planning) pool(t *tool, f field) []string {
	a := f.arg
	if a.Role != catalog.Target {
		return f.evident
	}
	pool := f.evident
	if !f.closed {
		pool = collect(slices.Clone(pool), d.reading.attached(a)...)
	}
	if len(pool) == 0 && !f.closed {
		pool = d.reading.ids(a)
		if len(pool) == 0 {
			pool = d.reading.unattached(t, a)
		}
	}
	near := slices.DeleteFunc(slices.Clone(pool), func(v string) bool { return !d.near(t, v) })
	if len(near) > 0 && t.Effect != catalog.Fetch {
		return near
	}
	return pool
}

// near reports whether a value stands in a clause that orders the action.
func (d *planning) near(t *tool, value string) bool {
	return slices.ContainsFunc(d.reading.ordering(t), func(c *clause) bool { return strings.Contains(c.text, value) })
}

// steady completes what an unsure model chose for a field, with values of the
// pool and with look-ups. The permission soFar has the fields that come before this one.
func (b *binding) steady(f field, chosen []string, soFar grants.Proposed) []string {
	a, t := f.arg, b.action.tool
	if a.Role == catalog.Option {
		removes := slices.ContainsFunc(b.reading.clauses, func(c *clause) bool { return c.orders(removing.spoken) && !c.negated })
		return slices.DeleteFunc(slices.Clone(chosen), func(v string) bool { return t.EffectBy[a.Path][v] == catalog.Destructive && !removes })
	}
	// The first argument of a kind takes its values, as `to` does before `cc`.
	leads := !slices.ContainsFunc(b.action.fields, func(other field) bool {
		_, given := soFar.Arguments[other.arg.Path]
		return given && a.Kind != nil && other.arg.Kind == a.Kind
	})
	spoken := b.reading.terms.HasAny(terms(lexical.NameWords(a.Path)))
	expected := t.expects(a)
	if !expected && !spoken && (!leads || !a.Optional) {
		return nil
	}
	marked := collect(slices.Clone(f.evident), b.reading.attached(a)...)
	if inside := b.containers(a); len(inside) > 0 && len(marked)+len(b.reading.ids(a)) == 0 {
		return inside
	}
	for _, v := range f.pool {
		// A small model tends to stop at the first of several values.
		several := t.Effect == catalog.Fetch || a.List || len(b.action.filling.Calls) < 2 && b.reading.joins(chosen, v)
		if a.Role == catalog.Target && (expected || slices.Contains(marked, v)) && (several || len(chosen) == 0 && len(f.pool) == 1) {
			chosen = collect(slices.Clone(chosen), v)
		}
	}
	if len(chosen) == 0 && a.Role == catalog.Target && expected {
		chosen = f.pool
	}
	if b.wantsLookup(f, chosen, marked) && (expected || spoken || a.Role == catalog.Amount || b.speaksOfPeople(a)) {
		chosen = slices.Concat(chosen, b.likelySources(f))
	}
	return chosen
}

// containers gives those that the prompt names, as a model would answer them.
func (b *binding) containers(a *catalog.Argument) (found []string) {
	for _, outer := range a.Containers() {
		for _, name := range collect(b.source.evident(outer.Kind), b.reading.attached(outer)...) {
			found = append(found, outer.KindName+": "+name)
		}
	}
	return found
}

// wantsLookup is true unless the chosen values are surely all that is meant.
// In "book the best hall in Leeds", a name is there but the hall is not.
func (b *binding) wantsLookup(f field, chosen, marked []string) bool {
	if f.arg.Role == catalog.Target && slices.ContainsFunc(chosen, func(v string) bool { return slices.Contains(marked, v) || looksLikeID(v) }) {
		return !f.closed && !looksLikeID(chosen[0]) && !b.near(b.action.tool, chosen[0]) && b.reading.sweeping
	}
	described := f.arg.Kind != nil && f.arg.Role == catalog.Target && slices.ContainsFunc(b.reading.ordering(b.action.tool),
		func(c *clause) bool { return c.share(terms(lexical.NameWords(f.arg.Kind.Name))) > 0 })
	return described || !slices.ContainsFunc(chosen, func(v string) bool { return b.near(b.action.tool, v) })
}

// speaksOfPeople reports whether an address may have to be found for someone.
func (b *binding) speaksOfPeople(a *catalog.Argument) bool {
	return a.Format() == canon.Email && (b.reading.sweeping || slices.ContainsFunc(b.reading.names, func(n mention) bool { return !n.quoted }))
}

// likelySources gives the plan's look-ups that supply a field, and the best of
// the others up to maxSources.
func (b *binding) likelySources(f field) []string {
	found := names(suppliers(b.lookups, f.arg))
	for _, t := range b.byRelevance(suppliers(b.shown, f.arg), nil) {
		if len(found) < maxSources && !t.acts {
			found = collect(found, t.Name)
		}
	}
	return found
}

// budget counts the calls that the prompt's words account for.
func (b *binding) budget(p grants.Proposed) grants.Budget {
	calls := len(b.reading.ordering(b.action.tool))
	found := len(p.Arguments) == 0
	for path, c := range p.Arguments {
		if a := b.action.Arguments[path]; !a.List && a.Role == catalog.Target {
			distinct := set{}
			for _, v := range literals(c) {
				distinct[catalog.FoldName(v)] = true
			}
			calls = max(calls, len(distinct))
		}
		found = found || len(c.From)+len(c.Under) > 0 || c.In != nil
	}
	if found && b.sweeps() {
		calls = max(calls, sweepBudget)
	}
	return grants.Budget(max(calls, 1))
}

// sweeps reports whether the action is on several things that the prompt does not
// list: it says "all", or has their plural. Payments need the plainer words.
func (b *binding) sweeps() bool {
	t := b.action.tool
	pays := slices.ContainsFunc(t.Args, func(a *catalog.Argument) bool { return a.Role == catalog.Amount })
	return slices.ContainsFunc(lexical.Words(b.Prompt), func(w string) bool {
		plural := strings.HasSuffix(w, "s") && slices.Contains(t.objects, term(w))
		return quantifiers[w] && (!pays || w != "them") || plural && !pays
	})
}
