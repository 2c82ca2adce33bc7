package faults

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/remit/remit/broker/task"
)

const budget = 3

// state is all that a task's replies may depend on.
type state struct {
	verdict string
	ended   bool
	spent   int
	// childEnded is set once the task's child is revoked by itself.
	childEnded bool
}

// The requests. A verdict's is its decision.
const (
	check  = "check"
	revoke = "revoke"
	// These are made of the task's grandchild and of its child, whose own plans would allow every call.
	checkBelow  = "check the grandchild"
	revokeBelow = "revoke the child"
)

// The replies besides a check's answers. A request with no reply may take effect at any later time.
const (
	done     = "done"
	conflict = "conflict"
	noReply  = "no reply"
)

// outcomes gives each reply that a request may get in a state, with the state after it.
func outcomes(s state, request string) map[string]state {
	next := s
	switch {
	case request == revokeBelow:
		next.childEnded = true
		return map[string]state{done: next}
	case request == checkBelow && s.childEnded:
		return map[string]state{string(task.Deny): s}
	case request == checkBelow:
		return outcomes(s, check)
	case request == revoke:
		next.ended = true
		return map[string]state{done: next}
	case request == check && s.ended:
		return map[string]state{string(task.Deny): s}
	case request == check && s.verdict == task.Approve && s.spent < budget:
		// Until its tuples are written, an approved plan still waits.
		next.spent++
		return map[string]state{string(task.Allow): next, string(task.Wait): s}
	case request == check:
		return map[string]state{string(task.Wait): s}
	case s.verdict == request:
		return map[string]state{done: s}
	case s.verdict != "" || s.ended:
		return map[string]state{conflict: s}
	default:
		next.verdict, next.ended = request, request == task.Reject
		return map[string]state{done: next}
	}
}

// model is one task. One that expires may end at any moment after its approval,
// since the replicas' clocks disagree.
func model(expires bool) porcupine.Model {
	m := porcupine.NondeterministicModel{
		Init: func() []any { return []any{state{}} },
		Step: func(before, request, reply any) (after []any) {
			starts := []state{before.(state)}
			if s := starts[0]; expires && s.verdict == task.Approve {
				starts = append(starts, state{s.verdict, true, s.spent, s.childEnded})
			}
			for _, s := range starts {
				for possible, next := range outcomes(s, request.(string)) {
					if possible == reply || reply == noReply {
						after = append(after, next)
					}
				}
			}
			return after
		},
	}
	return m.ToModel()
}

// history is what one task's clients saw.
type history struct {
	created task.Created
	expires bool
	// descendants holds the task's child and grandchild, as far as they were started.
	descendants []task.Created

	mu         sync.Mutex
	operations []porcupine.Operation
}

var epoch = time.Now()

func (h *history) record(request string, send func() string) string {
	began := time.Since(epoch)
	op := porcupine.Operation{Input: request, Call: int64(began), Output: send(), Return: int64(time.Since(epoch))}
	if op.Output == noReply {
		op.Return = math.MaxInt64
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.operations = append(h.operations, op)
	return op.Output.(string)
}

// acknowledged gives the verdict that got a reply, or "".
func (h *history) acknowledged() string {
	i := slices.IndexFunc(h.operations, func(op porcupine.Operation) bool {
		return op.Output == done && op.Input != revoke && op.Input != revokeBelow
	})
	if i < 0 {
		return ""
	}
	return h.operations[i].Input.(string)
}
