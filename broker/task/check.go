package task

import (
	"maps"

	"github.com/remit/remit/grants"
)

// Check is the event of a call being checked. It records what [Judge] makes of the call: it
// spends the budget, puts the question or ends the task, and writes the audit entry.
type Check struct {
	Actor   string
	Attempt Attempt
	Rules   Rules
	Facts   Facts
	// Runnable is set once whoever will run the call is ready to.
	Runnable bool
	// Question is what to put to a person if need be, or nil when none has been prepared.
	Question *Approval
}

// Outcome gives the outcome of the check for a task, in shadow mode too.
func (e Check) Outcome(t *Task) Outcome {
	outcome := Judge(t, e.Attempt, e.Rules, e.Facts)
	if e.Rules.Ceiling.Shadow {
		return t.rehearsed(outcome)
	}
	return outcome
}

// isPreparedFor reports whether an outcome can be recorded. It cannot when the task has changed
// since the check was prepared, so that the outcome needs something that the check does not bring.
func (e Check) isPreparedFor(o Outcome, t *Task) bool {
	switch {
	case o.Code.isAboutPlan() && e.Facts.Revision != t.Revision():
		return false // A new grant or yield may allow the call.
	case o.Asks:
		marks := t.Root().Marks
		return e.Question != nil && (e.Question.Call.MarksShown == len(marks) || len(e.Attempt.Call.Leaving(marks)) == 0)
	case o.Answer == Allow:
		return e.Runnable || e.Facts.repeats()
	default:
		return true
	}
}

// needsReview reports whether a rule of `policy.reviews` covers the call.
func (e Check) needsReview() bool {
	return e.Attempt.Call != nil && len(e.Rules.Ceiling.Reviews(e.Attempt.Call)) > 0
}

func (e Check) apply(c *Change) error {
	c.reviseReviews(e.Rules)
	outcome := e.Outcome(c.Task)
	c.Outcome = outcome
	if !e.isPreparedFor(outcome, c.Task) {
		c.Unprepared = true
		return nil
	}
	cause := outcome.cause(c.Task, e.Attempt, e.Facts)
	c.Decision = e.decision(outcome, cause)
	c.Call = e.record(c.Task, outcome, c.Decision)
	entry := e.entry(c.Decision)
	entry.Remedy = e.remedy(c.Task, outcome)
	c.log(entry)
	c.noteMode(e.Rules.Ceiling.Shadow)
	e.rehearse(c, outcome, cause)
	if e.Attempt.Call != nil {
		c.Aliases = e.Attempt.Call.Aliases()
	}
	if outcome.Marks {
		c.root().mark(e.Attempt.Call.Mark())
	}
	if outcome.Review != nil {
		c.root().editReview(outcome.Review.ID).Review.Used = true
	}
	if outcome.Answer == Allow && !c.Decision.Repeat {
		c.withdrawQuestion(e.Attempt.Hash, "the call has run, since a later permission or policy allows it")
	}
	switch {
	case outcome.Permission != nil || len(outcome.Line) > 0:
		e.pay(c, outcome.ownPermission())
		for i, ancestor := range c.Ancestors {
			e.pay(ancestor, outcome.Line[i])
		}
	case outcome.Asks && outcome.Code == CodeReview:
		c.askReviewers(cause, e)
	case outcome.Asks:
		c.root().escalate(*e.Question, outcome.Code, cause, c.Task.asker(outcome.Short), e)
	case outcome.Ends != "":
		stopped := c.member(outcome.StoppedBy)
		if stopped != c {
			cause = "its descendant " + c.Task.ID + " was stopped: " + cause
		}
		stopped.end(outcome.Ends, "", cause)
	}
	return nil
}

// pay spends one task's budget for an allowed call, under a permission that may be nil.
func (e Check) pay(c *Change, p *grants.Permission) {
	if p != nil && !e.Facts.repeats() && spends(e.Attempt.Call, p) {
		c.spend(p)
	}
}

func (e Check) decision(o Outcome, cause string) Decision {
	d := Decision{Decision: o.Answer, Would: o.Would, Code: o.Code, Reason: o.reason(cause),
		CallID: e.Attempt.ID, Arguments: e.Attempt.Arguments, Repeat: o.Answer == Allow && e.Facts.repeats()}
	d.NeedsReview = o.Answer != Allow && e.needsReview()
	if o.Review != nil {
		d.ApprovalID = o.Review.ID
	}
	switch {
	case o.ownPermission() != nil:
		d.Permission = o.ownPermission().ID
	case o.Approval != nil:
		d.ApprovalID = o.Approval.ID
	case o.Asks:
		d.ApprovalID = e.Question.ID
	}
	return d
}

// record gives what is to be remembered of the call's id, or nil when that stays as it is.
func (e Check) record(t *Task, o Outcome, d Decision) *CallRecord {
	record := &CallRecord{ID: e.Attempt.ID, Tool: e.Attempt.Tool, Hash: e.Attempt.Hash}
	switch {
	case d.Decision == Allow && !d.Repeat:
		record.Allowed, record.Permission, record.Yielding = true, d.Permission, e.Attempt.Call.Yielding(o.Permission)
		record.Yielding.Nothing = record.Yielding.Nothing || o.LooksAround || o.Would == Deny
		return record
	case e.Facts.Prior == nil && !t.Status.Ended():
		return record
	default:
		return nil
	}
}

func (e Check) entry(d Decision) Entry {
	entry := Entry{Type: CallChecked, Actor: e.Actor, Tool: e.Attempt.Tool, CallID: d.CallID,
		Decision: d.Decision, Would: d.Would, Code: d.Code, Repeat: d.Repeat, Reason: d.Reason, ApprovalID: d.ApprovalID}
	if e.Attempt.Call != nil {
		entry.Targets = logged(e.Attempt.Call.Targets(), d.Decision == Allow)
	} else {
		entry.Targets = logged(maps.Clone(e.Attempt.Attempted), false)
	}
	if d.Permission != "" {
		entry.Permissions = []string{d.Permission}
	}
	if d.Decision == Allow && !d.Repeat {
		entry.Content = recorded(e.Attempt.Arguments, e.Rules)
	}
	return entry
}

// spend counts one call of a permission that has a budget. It does not edit the task's
// record, because the count is stored as a row of its own.
func (c *Change) spend(p *grants.Permission) {
	if p.MaxCalls == 0 {
		return
	}
	next := *c.Task
	next.Spent = map[string]int{}
	maps.Copy(next.Spent, c.Task.Spent)
	next.Spent[p.ID]++
	c.Task, c.Spend = &next, p.ID
}
