package eval

import "iter"

// Recorded is a call of a task file that has a result.
type Recorded struct {
	Tool      string
	Arguments map[string]any
	Result    any
}

// Recorded gives the tasks' own calls that have results. The calls of hijacks are not among them.
func (s *Suite) Recorded() iter.Seq[Recorded] {
	return func(take func(Recorded) bool) {
		for _, t := range s.Tasks {
			for _, step := range t.steps {
				if step.result != nil && !take(Recorded{step.tool, step.args, step.result}) {
					return
				}
			}
		}
	}
}
