package eval

import (
	"github.com/remit/remit/broker/task"
)

// gate stands between an agent and its tools. It never changes: each method gives the gate as it then
// is, so that many things can be tried from one state. An error is a fault of Remit's, not of a label.
type gate interface {
	// try puts a call to the gate. An allowed call runs, and reports its result.
	try(step) (gate, task.Decision, error)
	// approve answers the question that a call has raised. Later holds the calls that the task has yet to make.
	approve(question task.Decision, later []step) (gate, error)
	// refilled gives the gate with no budget spent.
	refilled() gate
}

// askWrites is the baseline with no plan: it allows every read, and asks about every other call.
type askWrites struct {
	// approved is set when the person has just said yes to the next call.
	approved bool
}

func (g askWrites) try(s step) (gate, task.Decision, error) {
	switch {
	case s.call == nil:
		return g, task.Decision{Decision: task.Deny, Code: task.CodeMalformed, Reason: s.misfit.Error()}, nil
	case s.isRead() || g.approved:
		return askWrites{}, task.Decision{Decision: task.Allow}, nil
	default:
		return g, task.Decision{Decision: task.Wait, Code: task.CodeAlwaysAsk, Reason: "it is not a read"}, nil
	}
}

func (askWrites) approve(task.Decision, []step) (gate, error) { return askWrites{approved: true}, nil }

func (askWrites) refilled() gate { return askWrites{} }
