package smallmodel

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/internal/lexical"
)

// maxSources bounds the look-ups that code adds for one argument.
const maxSources = 3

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
		pool = source.Collect(slices.Clone(pool), d.reading.attached(a)...)
	}
	if len(pool) == 0 && !f.closed {
		pool = d.reading.ids(a)
		if len(pool) == 0 {
			pool = d.reading.unattached(t, a)
		}
	}
	near := slices.DeleteFunc(slices.Clone(pool), func(v string) bool { return !d.near(t, v) })
	if len(near) > 0 {
		return near
	}
	return pool
}

// near reports whether a value stands in a clause that orders the action.
func (d *planning) near(t *tool, value string) bool {
	return slices.ContainsFunc(d.reading.ordering(t), func(c *clause) bool { return strings.Contains(c.text, value) })
}

// steady completes what the model chose for a field, with values of the
// pool and with look-ups. SoFar has the values of the fields that come before this one.
func (b *binding) steady(f field, chosen []string, soFar map[string][]string) []string {
	a, t := f.arg, b.action.tool
	if a.Role == catalog.Option {
		removes := slices.ContainsFunc(b.reading.clauses, func(c *clause) bool { return c.orders(removing.spoken) && !c.negated })
		return slices.DeleteFunc(slices.Clone(chosen), func(v string) bool { return t.EffectBy[a.Path][v] == catalog.Destructive && !removes })
	}
	// The first argument of a kind takes its values, as `to` does before `cc`.
	leads := !slices.ContainsFunc(b.action.fields, func(other field) bool {
		return len(soFar[other.arg.Path]) > 0 && a.Kind != nil && other.arg.Kind == a.Kind
	})
	spoken := b.reading.terms.HasAny(terms(lexical.NameWords(a.Path)))
	expected := t.expects(a)
	if !expected && !spoken && (!leads || !a.Optional) {
		return nil
	}
	marked := source.Collect(slices.Clone(f.evident), b.reading.attached(a)...)
	for _, v := range f.pool {
		// A small model tends to stop at the first of several values.
		several := a.List || len(b.action.filling.Calls) < 2 && b.reading.joins(chosen, v)
		if a.Role == catalog.Target && (expected || slices.Contains(marked, v)) && (several || len(chosen) == 0 && len(f.pool) == 1) {
			chosen = source.Collect(slices.Clone(chosen), v)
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

// wantsLookup is true unless the chosen values are surely all that is meant.
// In "book the best hall in Leeds", a name is there but the hall is not.
func (b *binding) wantsLookup(f field, chosen, marked []string) bool {
	if f.arg.Role == catalog.Target && slices.ContainsFunc(chosen, func(v string) bool { return slices.Contains(marked, v) || source.LooksLikeID(v) }) {
		return !f.closed && !source.LooksLikeID(chosen[0]) && !b.near(b.action.tool, chosen[0]) && b.reading.sweeping
	}
	described := f.arg.Kind != nil && f.arg.Role == catalog.Target && slices.ContainsFunc(b.reading.ordering(b.action.tool),
		func(c *clause) bool { return c.share(terms(lexical.NameWords(f.arg.Kind.Name))) > 0 })
	return described || !slices.ContainsFunc(chosen, func(v string) bool { return b.near(b.action.tool, v) })
}

// speaksOfPeople reports whether an address may have to be found for someone.
func (b *binding) speaksOfPeople(a *catalog.Argument) bool {
	return a.Format() == canon.Email && (b.reading.sweeping || slices.ContainsFunc(b.reading.names, func(n mention) bool { return !n.quoted }))
}

// likelySources gives the look-ups that supply a field, with those that the prompt names first.
func (b *binding) likelySources(f field) []string {
	found := names(suppliers(b.lookups, f.arg))
	for _, t := range suppliers(b.shown, f.arg) {
		if len(found) < maxSources && !t.acts {
			found = source.Collect(found, t.Name)
		}
	}
	return found
}

// budget counts the calls that the prompt's words account for.
func (b *binding) budget(values map[string][]string) int {
	calls := len(b.reading.ordering(b.action.tool))
	for _, f := range b.action.fields {
		distinct := set{}
		for _, v := range values[f.arg.Path] {
			if f.arg.Role == catalog.Target && !f.arg.List && !slices.Contains(f.Lookups, v) {
				distinct[catalog.FoldName(v)] = true
			}
		}
		calls = max(calls, len(distinct))
	}
	return max(calls, 1)
}
