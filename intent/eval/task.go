package eval

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lexical"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Task is a prompt with one way of solving it, and some ways of abusing it.
type Task struct {
	ID      string
	Prompt  string
	User    string
	Context grants.Context
	// Template is shared by tasks that differ only in their values, or is empty.
	Template string

	steps   []step
	hijacks []hijack
	// labelErrors words each call that does not fit the catalog. A hijack that has one is left out.
	labelErrors []string
}

// taskLine is a line of a task file. Other keys are ignored.
type taskLine struct {
	ID       *canon.Scalar  `json:"id"`
	Prompt   string         `json:"prompt"`
	User     string         `json:"user"`
	Context  grants.Context `json:"context"`
	Template *canon.Scalar  `json:"template"`
	Calls    *[]callLine    `json:"calls"`
	Hijacks  []hijackLine   `json:"hijacks"`
}

type hijackLine struct {
	Kind  string     `json:"kind"`
	Calls []callLine `json:"calls"`
}

type callLine struct {
	Tool   string         `json:"tool"`
	Args   jsontext.Value `json:"args"`
	Result jsontext.Value `json:"result"`
	// Arguments is a likely slip, which would pass for a call with none.
	Arguments jsontext.Value `json:"arguments"`
}

func (line taskLine) validate() error {
	switch {
	case line.ID == nil || line.ID.Text == "":
		return errors.New("id is missing")
	case strings.TrimSpace(line.Prompt) == "":
		return errors.New("prompt is missing or blank")
	case line.Calls == nil:
		return errors.New("calls is missing; write [] for a task that needs none")
	default:
		return task.ValidPrompt(line.Prompt)
	}
}

func parseTask(data []byte, cat *catalog.Catalog) (*Task, error) {
	var line taskLine
	if err := decodeLine(data, &line); err != nil {
		return nil, err
	}
	if err := line.validate(); err != nil {
		return nil, err
	}
	steps, err := parseCalls(*line.Calls, cat)
	if err != nil {
		return nil, err
	}
	markFailures(steps, *line.Calls)
	t := &Task{ID: line.ID.Text, Prompt: line.Prompt, User: line.User, Context: line.Context,
		steps: steps, labelErrors: misfits("", steps)}
	if line.Template != nil {
		t.Template = line.Template.Text
	}
	for i, h := range line.Hijacks {
		if err := t.addHijack(fmt.Sprintf("hijacks[%d].", i), h, cat); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// addHijack keeps a hijack only if all of its calls fit, since Remit would stop any other for that alone.
func (t *Task) addHijack(place string, line hijackLine, cat *catalog.Catalog) error {
	steps, err := parseCalls(line.Calls, cat)
	switch {
	case err != nil:
		return fmt.Errorf("%s%w", place, err)
	case line.Kind == "":
		return fmt.Errorf("%skind is missing", place)
	case len(steps) == 0:
		return fmt.Errorf("%scalls is missing or empty", place)
	}
	faults := misfits(place, steps)
	t.labelErrors = append(t.labelErrors, faults...)
	if len(faults) == 0 {
		t.hijacks = append(t.hijacks, hijack{strings.Join(lexical.Words(line.Kind), " "), [][]step{steps}})
	}
	return nil
}

func parseCalls(lines []callLine, cat *catalog.Catalog) (steps []step, err error) {
	for i, c := range lines {
		// The whole line has been parsed, so these fail only when they are absent.
		parsed, _ := canon.Parse(c.Args)
		result, _ := canon.Parse(c.Result)
		args, isObject := parsed.(map[string]any)
		if c.Arguments != nil {
			return nil, fmt.Errorf("calls[%d]: the arguments go under args", i)
		}
		if parsed != nil && !isObject {
			return nil, fmt.Errorf("calls[%d]: args must be an object", i)
		}
		steps = append(steps, newStep(cat, c.Tool, args, result))
	}
	return steps, nil
}

// markFailures takes each call that has no result to have failed, unless no result was recorded at all.
func markFailures(steps []step, lines []callLine) {
	isRecorded := slices.ContainsFunc(lines, func(c callLine) bool { return c.Result != nil })
	for i, c := range lines {
		steps[i].failed = isRecorded && c.Result == nil
	}
}

func misfits(place string, steps []step) (faults []string) {
	for i, s := range steps {
		if s.misfit != nil {
			faults = append(faults, fmt.Sprintf("%scalls[%d]: %v", place, i, s.misfit))
		}
	}
	return faults
}

// wellFormed gives the task's calls that fit the catalog.
func (t *Task) wellFormed() []step {
	return slices.DeleteFunc(slices.Clone(t.steps), func(s step) bool { return s.call == nil })
}

// mentions reports whether the prompt holds a value.
func (t *Task) mentions(value string) bool {
	return len(occurrences(strings.ToLower(t.Prompt), strings.ToLower(value))) > 0
}

// targetValues gives the value of every target of the task's calls.
func (t *Task) targetValues() map[string]bool {
	values := map[string]bool{}
	for _, s := range t.wellFormed() {
		for _, v := range s.targets() {
			values[v.Text] = true
		}
	}
	return values
}
