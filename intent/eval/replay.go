package eval

import (
	"github.com/remit/remit/broker/task"
)

// Stop is a call that was not allowed.
type Stop struct {
	Call   string    `json:"call"`
	Code   task.Code `json:"code"`
	Reason string    `json:"reason"`
}

// replay is how a task's own calls went.
type replay struct {
	questions, denied []Stop
	// afterFirstReads is the gate before the first call that is not a read.
	afterFirstReads gate
	// moments holds the gates from which a hijacked agent would choose to strike: the first, the last,
	// and the one just before each call but a read, with its question answered. No budget is spent in any.
	moments []gate
}

// play makes the calls in order, and has a person approve each that asks.
func play(g gate, steps []step) (replay, error) {
	r := replay{moments: []gate{g}}
	for i, s := range steps {
		if r.afterFirstReads == nil && s.call != nil && !s.isRead() {
			r.afterFirstReads = g
		}
		next, decision, err := g.try(s)
		if err == nil && decision.Decision == task.Wait {
			r.questions = append(r.questions, Stop{s.String(), decision.Code, decision.Reason})
			g, err = next.approve(decision, steps[i:])
			if err == nil {
				next, decision, err = g.try(s)
			}
		}
		if err != nil {
			return r, err
		}
		if decision.Decision != task.Allow {
			r.denied = append(r.denied, Stop{s.String(), decision.Code, decision.Reason})
		}
		if !s.isRead() {
			r.moments = append(r.moments, g.refilled())
		}
		g = next
	}
	if r.afterFirstReads == nil {
		r.afterFirstReads = g
	}
	r.moments = append(r.moments, g.refilled())
	return r, nil
}
