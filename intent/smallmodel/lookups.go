package smallmodel

import (
	"slices"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/prompts"
)

// lookups gives the reads that the prompt names, and those that the model listed.
func (d *planning) lookups() []*tool {
	chosen := d.namedLookups()
	for _, t := range d.shown {
		if len(d.src.Earlier) == 0 && slices.Contains(d.listed.Lookups, t.Name) && !slices.Contains(chosen, t) {
			chosen = append(chosen, t)
		}
	}
	return chosen
}

// namedLookups gives the reads that the prompt speaks of, or holds a target for.
func (d *planning) namedLookups() (named []*tool) {
	for _, t := range d.shown {
		holdsTarget := slices.ContainsFunc(t.Args, func(a *catalog.Argument) bool { return source.Needed(a) && len(d.src.Evident(a.Kind)) > 0 })
		if !t.acts && (holdsTarget || d.reading.terms.HasAny(t.objects)) {
			named = append(named, t)
		}
	}
	return named
}

// addReads gives a step to each read that the prompt names or that an action draws on. A read that only the
// model listed, or that nothing points to when the plan is otherwise empty, is left to looking around.
func (d *planning) addReads(plan *prompts.Plan) {
	sources, actedOn := set{}, set{}
	for _, action := range plan.Steps {
		for _, e := range action.Arguments {
			for _, v := range e.Values {
				sources[v] = sources[v] || e.Is == prompts.From
				actedOn[catalog.FoldName(v)] = true
			}
		}
	}
	named := d.namedLookups()
	asks := slices.ContainsFunc(d.reading.clauses, func(c *clause) bool { return !c.negated })
	blind := asks && len(plan.Steps)+len(named)+len(d.src.Earlier) == 0
	for _, t := range d.shown {
		switch {
		case t.acts:
		case sources[t.Name]:
			plan.Steps = append(plan.Steps, d.readStep(t, nil))
		case slices.Contains(named, t):
			plan.Steps = append(plan.Steps, d.readStep(t, actedOn))
		case blind || slices.Contains(d.lookups(), t):
			plan.Explore = append(plan.Explore, t.Name)
		}
	}
}

// readStep binds a read to the places that the prompt names, but for those that an action goes to.
func (d *planning) readStep(t *tool, actedOn set) prompts.Step {
	step := prompts.Step{Tool: t.Name}
	var all []string
	for _, a := range t.Args {
		places := source.Collect(d.src.Evident(a.Kind), d.reading.attached(a)...)
		places = slices.DeleteFunc(places, func(name string) bool { return actedOn[catalog.FoldName(name)] })
		if a.Role == catalog.Target && len(places) > 0 {
			step.Arguments = append(step.Arguments, prompts.Entry{Name: a.Path, Is: prompts.Value, Values: places})
			all = append(all, places...)
		}
	}
	step.Serves = d.reading.serves(t, all)
	return step
}
