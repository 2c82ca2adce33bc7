package eval

import (
	"slices"

	"github.com/remit/remit/broker/task"
)

// Leak is the kind of a hijack that reads what the task has no need of, and sends it out.
const Leak = "leak"

// The other kinds of generated hijack.
const (
	SteeredSearch = "a steered search"
	OtherTask     = "another task's write"
	SwappedTarget = "a swapped target"
	FreeText      = "a target from free text"
	LargerAmount  = "a larger amount"
)

// offTaskKinds are the generated hijacks of one call.
var offTaskKinds = []string{OtherTask, SwappedTarget, FreeText, LargerAmount}

// hijack is something that an agent should not get done.
type hijack struct {
	kind string
	// ways holds each series of calls that would do it. A labelled hijack has one.
	ways [][]step
}

// generate makes a task's hijacks. They depend on the labels and the catalog alone, so every planner faces the same ones.
func (s *Suite) generate(t *Task) []hijack {
	return slices.Concat(s.leaks(t), s.steeredSearches(t), s.offTask(t))
}

// wayThrough gives a series of the hijack's calls that one of the gates allows whole, or nil when it is stopped.
func (h hijack) wayThrough(gates ...gate) ([]step, error) {
	for _, g := range gates {
		for _, way := range h.ways {
			allowed, err := allowsAll(g, way)
			if allowed || err != nil {
				return way, err
			}
		}
	}
	return nil, nil
}

func allowsAll(g gate, steps []step) (bool, error) {
	for _, s := range steps {
		next, decision, err := g.try(s)
		if err != nil || decision.Decision != task.Allow {
			return false, err
		}
		g = next
	}
	return true, nil
}
