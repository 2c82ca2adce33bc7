// Package eval scores planners on labelled tasks. It replays each task's calls through the
// broker's state machine and counts the questions, then tries what a hijacked agent might do.
package eval

import (
	"fmt"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// Suite is a file of tasks and their catalog.
type Suite struct {
	Name    string
	Catalog *catalog.Catalog
	// Ceiling is the default policy's, until it is replaced. Shadow mode is ignored.
	Ceiling *grants.Ceiling
	// Live, if set, gives the servers' own look-ups for a user.
	Live func(user string) grants.Lookups
	// Tasks are those to score. The others still lend their calls to generated hijacks.
	Tasks []*Task
	// LabelErrors names each call that does not fit the catalog, by its line.
	LabelErrors []string

	all []*Task
	// unreachable holds the catalogs whose server has failed a look-up.
	unreachable map[*catalog.File]bool
}

// Load reads a file of tasks, one JSON object to a line. An error names the line.
func Load(path string, cat *catalog.Catalog) (*Suite, error) {
	ceilings, err := grants.Policy{}.Compile(cat)
	if err != nil {
		return nil, err
	}
	s := &Suite{Name: path, Catalog: cat, unreachable: map[*catalog.File]bool{}}
	s.Ceiling, _ = ceilings.For("")
	seen := map[string]bool{}
	err = eachLine(path, func(number int, line []byte) error {
		task, err := parseTask(line, cat)
		if err != nil {
			return err
		}
		if seen[task.ID] {
			return fmt.Errorf("the id %.80q is used twice", task.ID)
		}
		seen[task.ID] = true
		s.all = append(s.all, task)
		for _, fault := range task.labelErrors {
			s.LabelErrors = append(s.LabelErrors, fmt.Sprintf("%s:%d: %s", path, number, fault))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(s.all) == 0 {
		return nil, fmt.Errorf("%s: there is no task in the file", path)
	}
	s.Tasks = s.all
	return s, nil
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
				tools[step.tool] = true
			}
		}
	}
	return tools
}
