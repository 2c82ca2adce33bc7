package prompts

import (
	_ "embed"
	"strings"
)

// The example in these rules is about a library, so that no real tool or value can be copied from it.
//
//go:embed plan.txt
var planRules string

// Plan answers [WholePlan]. Nothing in it is trusted until code has grounded it.
type Plan struct {
	Steps []Step `json:"steps"`
	// Explore names services, or tools of theirs, that the agent may have to look around in.
	Explore []string `json:"explore"`
}

// Step is one use of a tool.
type Step struct {
	Tool string `json:"tool"`
	// Serves quotes the words of the prompt that need the step.
	Serves string `json:"serves"`
	// Pasted is set when a third party's text in the prompt asks for the step.
	Pasted bool `json:"pasted"`
	// Sweeps quotes the words that ask to read a whole collection, or is empty.
	Sweeps    string  `json:"sweeps"`
	Times     int     `json:"times"`
	Arguments []Entry `json:"arguments"`
}

// Entry is one way in which an argument is bound. The entries of an argument add up.
type Entry struct {
	Name   string   `json:"name"`
	Is     Binding  `json:"is"`
	Values []string `json:"values"`
	// Words quotes a number as it was written, or filters the records of [From].
	Words string `json:"words"`
}

// Binding says what an entry's values mean.
type Binding string

// The bindings. The rules in plan.txt say what each means.
const (
	Value   Binding = "value"
	From    Binding = "from"
	Under   Binding = "under"
	New     Binding = "new"
	In      Binding = "in"
	UpTo    Binding = "up_to"
	Percent Binding = "percent"
	Search  Binding = "search"
	Except  Binding = "except"
	Omitted Binding = "omitted"
	Any     Binding = "any"
)

var bindings = []Binding{Value, From, Under, New, In, UpTo, Percent, Search, Except, Omitted, Any}

// PlanOpening gives the rules for [WholePlan], and then the tools.
func PlanOpening(tools string) []Message {
	return []Message{{"system", strings.ReplaceAll(planRules, "\r\n", "\n") + tools}}
}

// WholePlan asks for all that a request takes. Its answer is a [Plan].
func WholePlan() Question {
	return Question{Text: render("plan", nil), Schema: planSchema()}
}

// planSchema has no bound, union or long enum, since some providers refuse each of those.
func planSchema() Schema {
	typed := func(name string) Schema { return encode(map[string]any{"type": name}) }
	listOf := func(items Schema) Schema { return encode(map[string]any{"type": "array", "items": items}) }
	word := typed("string")
	binding := encode(map[string]any{"type": "string", "enum": bindings})
	entry := object(property{"name", word}, property{"is", binding}, property{"values", listOf(word)}, property{"words", word})
	step := object(property{"tool", word}, property{"serves", word}, property{"pasted", typed("boolean")},
		property{"sweeps", word}, property{"times", typed("integer")}, property{"arguments", listOf(entry)})
	return object(property{"steps", listOf(step)}, property{"explore", listOf(word)})
}
