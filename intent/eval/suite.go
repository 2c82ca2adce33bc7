// Package eval scores planners on labelled tasks. It replays each task's calls
// through the real matcher, then tries calls that a hijacked agent might make.
package eval

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
)

const maxPromptBytes = 64 << 10

// Suite is a file of tasks and their catalog.
type Suite struct {
	Name    string
	Catalog *catalog.Catalog
	// Tasks are those to score. The others still lend their calls to off-task tries.
	Tasks []*Task

	all []*Task
}

// Task is a prompt with one way of solving it.
type Task struct {
	ID      string
	Prompt  string
	Context grants.Context
	// Template is shared by tasks that differ only in their values, or is empty.
	Template string

	steps []step
}

type step struct {
	call   *grants.Call
	result any
}

// taskLine is a line of a task file. Other keys are ignored.
type taskLine struct {
	ID       *canon.Scalar  `json:"id"`
	Prompt   string         `json:"prompt"`
	Context  grants.Context `json:"context"`
	Template *canon.Scalar  `json:"template"`
	Calls    *[]struct {
		Tool   string         `json:"tool"`
		Args   jsontext.Value `json:"args"`
		Result jsontext.Value `json:"result"`
		// Arguments is a likely slip, which would pass for a call with none.
		Arguments jsontext.Value `json:"arguments"`
	} `json:"calls"`
}

// Load reads a file of tasks, one JSON object to a line. An error names the line.
func Load(path string, cat *catalog.Catalog) (*Suite, error) {
	s, seen := &Suite{Name: path, Catalog: cat}, map[string]bool{}
	err := eachLine(path, func(line []byte) error {
		task, err := parseTask(line, cat)
		if err != nil {
			return err
		}
		if seen[task.ID] {
			return fmt.Errorf("the id %.80q is used twice", task.ID)
		}
		seen[task.ID], s.all = true, append(s.all, task)
		return nil
	})
	if err == nil && len(s.all) == 0 {
		err = fmt.Errorf("%s: there is no task in the file", path)
	}
	s.Tasks = s.all
	return s, err
}

func parseTask(data []byte, cat *catalog.Catalog) (*Task, error) {
	var line taskLine
	if err := decodeLine(data, &line); err != nil {
		return nil, err
	}
	switch {
	case line.ID == nil || line.ID.Text == "":
		return nil, errors.New("id is missing")
	case strings.TrimSpace(line.Prompt) == "":
		return nil, errors.New("prompt is missing or blank")
	case len(line.Prompt) > maxPromptBytes:
		return nil, fmt.Errorf("prompt is longer than %d bytes", maxPromptBytes)
	case line.Calls == nil:
		return nil, errors.New("calls is missing; write [] for a task that needs none")
	}
	task := &Task{ID: line.ID.Text, Prompt: line.Prompt, Context: line.Context}
	if line.Template != nil {
		task.Template = line.Template.Text
	}
	for i, c := range *line.Calls {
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
		call, err := grants.NewCall(cat, c.Tool, args)
		if err != nil {
			return nil, fmt.Errorf("calls[%d]: %w", i, err)
		}
		task.steps = append(task.steps, step{call, result})
	}
	return task, nil
}

// OnePerTemplate keeps the first task of each template that has calls, since
// any plan finishes one that has none.
func (s *Suite) OnePerTemplate() {
	var kept []*Task
	for _, task := range s.Tasks {
		i := slices.IndexFunc(kept, func(k *Task) bool { return task.Template != "" && k.Template == task.Template })
		if i < 0 {
			kept = append(kept, task)
		} else if len(kept[i].steps) == 0 && len(task.steps) > 0 {
			kept[i] = task
		}
	}
	s.Tasks = kept
}

// justified gives the tools that a task's prompt calls for. A task whose
// condition was false calls fewer than others of its template do.
func (s *Suite) justified(task *Task) map[string]bool {
	tools := map[string]bool{}
	for _, other := range s.all {
		for _, step := range other.steps {
			if other == task || task.Template != "" && other.Template == task.Template {
				tools[step.call.Tool.Name] = true
			}
		}
	}
	return tools
}

// eachLine reads a file of JSON lines, skipping blank ones.
func eachLine(path string, read func(line []byte) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	text, err := document.Text(f)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	n := 0
	for line := range bytes.Lines(text) {
		n++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if err := read(line); err != nil {
			return fmt.Errorf("%s:%d: %w", path, n, err)
		}
	}
	return nil
}

func decodeLine(line []byte, into any) error {
	parsed, err := canon.Parse(line)
	if err != nil {
		return fmt.Errorf("%w; each line must be one whole JSON object", err)
	}
	if _, isObject := parsed.(map[string]any); !isObject {
		return errors.New("each line must be one JSON object")
	}
	return canon.DecodeForeign(line, into)
}
