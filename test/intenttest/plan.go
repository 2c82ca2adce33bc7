package intenttest

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/prompts"
)

// wholePlan answers as a production model does. The opening lists the tools.
func wholePlan(prompt string, uses []Use, opening string) string {
	var plan prompts.Plan
	for _, use := range uses {
		step := prompts.Step{Tool: use.Tool, Serves: cmp.Or(use.Serves, prompt), Pasted: use.Pasted, Sweeps: use.Sweeps, Times: max(use.Times, 1)}
		for _, name := range slices.Sorted(maps.Keys(use.Args)) {
			for _, item := range use.Args[name] {
				step.Arguments = append(step.Arguments, entry(name, item, opening))
			}
		}
		step.Arguments = append(step.Arguments, use.Entries...)
		plan.Steps = append(plan.Steps, step)
	}
	out, _ := json.Marshal(plan, jsontext.AllowInvalidUTF8(true))
	return string(out)
}

// entry spells out one item of [Use.Args].
func entry(name, item, opening string) prompts.Entry {
	first, rest, _ := strings.Cut(item, ": ")
	folder, isFolder := strings.CutSuffix(item, "/*")
	switch {
	case strings.Contains(opening, "\n"+first+"("):
		return prompts.Entry{Name: name, Is: prompts.From, Values: []string{first}, Words: rest}
	case strings.Contains(opening, "[in "+first+"]"):
		return prompts.Entry{Name: name, Is: prompts.In, Values: []string{item}}
	case isFolder:
		return prompts.Entry{Name: name, Is: prompts.Under, Values: []string{folder + "/"}}
	default:
		return prompts.Entry{Name: name, Is: prompts.Value, Values: []string{item}}
	}
}
