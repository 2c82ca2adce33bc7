package smallmodel

import (
	"reflect"
	"slices"

	"github.com/remit/remit/prompts"
)

// binding turns the model's arguments for one action into steps.
type binding struct {
	*planning
	action action
	// lookups are the reads of the plan so far.
	lookups []*tool
}

// steps gives a step for each different call that the model filled in.
func (b *binding) steps() (steps []prompts.Step) {
	calls := b.action.filling.Calls
	if len(calls) == 0 {
		calls = []prompts.Call{{}}
	}
	for _, call := range calls {
		step := b.step(call)
		if !slices.ContainsFunc(steps, func(other prompts.Step) bool { return reflect.DeepEqual(step.Arguments, other.Arguments) }) {
			steps = append(steps, step)
		}
	}
	return steps
}

func (b *binding) step(call prompts.Call) prompts.Step {
	step := prompts.Step{Tool: b.action.Name}
	chosen := map[string][]string{}
	var typed []string
	for _, f := range b.action.fields {
		chosen[f.arg.Path] = b.steady(f, call.Values[f.Name], chosen)
		for _, item := range chosen[f.arg.Path] {
			entry := prompts.Entry{Name: f.arg.Path, Is: prompts.From, Values: []string{item}}
			if !slices.Contains(f.Lookups, item) {
				entry.Is = prompts.Value
				typed = append(typed, item)
			}
			step.Arguments = append(step.Arguments, entry)
		}
	}
	step.Times = b.budget(chosen)
	step.Serves = b.reading.serves(b.action.tool, typed)
	return step
}
