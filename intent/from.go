package intent

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/prompts"
)

// from binds the argument to what other tools return. Bounds have one filter and one field, and
// without either they would admit more, so one that cannot be kept voids them.
func (b *binding) from(e prompts.Entry) {
	where := canon.List[string](strings.Fields(strings.Join(lexical.Words(e.Words), " ")))
	if len(where) > 0 && !b.src.HoldsWords(e.Words) {
		b.step.refuse("%q, proposed as the filter of %s, does not stand in the prompt", display.Clip(e.Words, 80), b.arg.Path)
		b.void = true
	}
	if b.bounds.From != nil && !slices.Equal(where, b.bounds.Where) {
		b.step.fault("%s has several filters, and a step can have one", b.arg.Path)
		b.void = true
	}
	if len(where) > 0 {
		b.bounds.Where = where
	}
	for _, value := range e.Values {
		name, field, _ := strings.Cut(strings.TrimSpace(value), " ")
		b.drawOn(name, strings.TrimSpace(field))
	}
}

func (b *binding) drawOn(name, field string) {
	t := b.tool(name)
	if t == nil || !t.Supplies(b.arg.Kind) {
		b.step.fault("%.80q does not return what %s takes", name, b.arg.Path)
		b.step.failed[b.arg.Path] = true
		return
	}
	yields := t.Yields[b.arg.KindName]
	if len(b.bounds.Where) > 0 && !slices.ContainsFunc(yields, func(y *catalog.Yield) bool { return len(y.By) > 0 }) {
		b.step.fault(`%s shows no "by", so it cannot be filtered by words`, name)
		b.void = true
	}
	picked := ""
	i := slices.IndexFunc(yields, func(y *catalog.Yield) bool { return y.Field() == field || y.Field() == "$."+field })
	switch {
	case field == "" || len(yields) == 1:
	case i < 0:
		b.step.fault("%s has no field %.80q", name, field)
		b.void = true
	default:
		picked = yields[i].Field()
	}
	if b.bounds.From != nil && picked != b.bounds.Field {
		picked = ""
	}
	b.bounds.Field = picked
	b.bounds.From = union(b.bounds.From, []string{name})
}

// keepSources takes out of a step's `from` each tool that will yield nothing. A private read is only as
// asked-for as its source, so it also loses a source that lists all there is, unless the request sweeps or filters.
func (d *planning) keepSources(s *step) {
	for _, a := range s.tool.Args {
		c := s.Arguments[a.Path]
		if len(c.From) == 0 {
			continue
		}
		c.From = union(c.From, d.otherListings(a, c))
		mustBeNarrow := s.tool.ReadsPrivately(s.effect()) && !s.sweeps && len(c.Where) == 0 && !s.holdsNamedPlace(a)
		c.From = slices.DeleteFunc(slices.Clone(c.From), func(name string) bool {
			yields, narrow := d.source(d.tool(name), s)
			return !yields || mustBeNarrow && !narrow
		})
		if len(c.From) == 0 {
			c.From, c.Where, c.Field, c.Percent = nil, nil, "", nil
			s.failed[a.Path] = true
			s.refuse("the request does not bound the look-up that would find %s", a.Path)
		}
		s.Arguments[a.Path] = c
	}
}

// otherListings gives the draft's other tools that may name the same things. An unfiltered listing of a
// repository's issues admits them all, so it is no wider to take one that a search found or the task made.
func (d *planning) otherListings(a *catalog.Argument, c grants.Bounds) (names []string) {
	listsAll := slices.ContainsFunc(c.From, func(name string) bool {
		t := d.tool(name)
		return t.Effect == catalog.Read && !takesQuery(t, catalog.Words, catalog.Code)
	})
	if len(a.Within) < 2 || len(c.Where) > 0 || c.Field != "" || !listsAll {
		return nil
	}
	for _, s := range d.steps {
		if s.tool != nil && s.state != settling && s.tool.Supplies(a.Kind) {
			names = append(names, s.Tool)
		}
	}
	return names
}

// source reports whether a tool will yield in the task, and whether all its permissions are bound to something.
// A read that neither the draft nor the task has gets a step, in the place of the step that draws on it.
func (d *planning) source(t *catalog.Tool, user *step) (yields, narrow bool) {
	narrow = true
	for _, held := range d.held {
		if held.Tool == t.Name && !held.Explore {
			yields, narrow = true, narrow && isNarrow(held)
		}
	}
	drafted := slices.ContainsFunc(d.steps, func(s *step) bool { return s.tool == t })
	if !yields && !drafted && t.Effect == catalog.Read && user.quoted {
		d.steps = append(d.steps, beside(user, t))
	}
	for _, s := range d.steps {
		if s.tool != t {
			continue
		}
		d.settle(s)
		if s.state == granted {
			yields, narrow = true, narrow && s.narrow
		}
	}
	return yields, narrow
}

func isNarrow(p grants.Permission) bool {
	for _, c := range p.Arguments {
		if admitsAValue(c.Bounds) && !c.Any {
			return true
		}
	}
	return false
}

// drawsOn reports whether some step takes values from a tool's results.
func (d *planning) drawsOn(t *catalog.Tool) bool {
	return slices.ContainsFunc(d.steps, func(s *step) bool { return slices.Contains(s.Sources(), t.Name) })
}

// stepsOf gives a draft's steps. Bounds have one filter, so a step that has several for an argument,
// as for "Ann and Bob", becomes a step for each. They share its budget.
func stepsOf(draft prompts.Plan) (steps []prompts.Step) {
	for _, drafted := range draft.Steps {
		filtered := slices.DeleteFunc(slices.Clone(drafted.Arguments), func(e prompts.Entry) bool { return e.Is != prompts.From || e.Words == "" })
		var filters []string
		for _, e := range filtered {
			filters = union(filters, []string{e.Words})
		}
		if len(filters) < 2 || slices.ContainsFunc(filtered, func(e prompts.Entry) bool { return e.Name != filtered[0].Name }) {
			steps = append(steps, drafted)
			continue
		}
		for _, filter := range filters {
			part := drafted
			part.Times = max(1, drafted.Times/len(filters))
			part.Arguments = slices.DeleteFunc(slices.Clone(drafted.Arguments), func(e prompts.Entry) bool {
				return e.Is == prompts.From && e.Name == filtered[0].Name && e.Words != filter
			})
			steps = append(steps, part)
		}
	}
	return steps[:min(len(steps), maxSteps)]
}
