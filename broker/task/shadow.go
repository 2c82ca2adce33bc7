package task

import (
	"cmp"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// This file keeps, in shadow mode, the account of what enforcing would have done. It takes each
// plan as approved whole, and each question as answered at once with "allow once".

// The types of audit entries for what enforcing would have stopped, besides calls.
const (
	WouldHoldPlan   = "shadow.plan_held"
	WouldCancelTask = "shadow.cancelled"
	WouldRefuse     = "shadow.refused"
)

// Rehearsal is what a task keeps of that account.
type Rehearsal struct {
	// Fate is set once enforcing would have left no live task.
	Fate Fate
	// Questions counts the calls that would have been put to a person. A root counts its family's.
	Questions int
}

// Fate is how enforcing would have stopped a whole task.
type Fate string

// The fates.
const (
	FateCancelled Fate = "cancelled"
	FateRefused   Fate = "refused"
)

// fate gives that of the task or of an ancestor, or "".
func (t *Task) fate() Fate {
	for _, ancestor := range t.Ancestors {
		if ancestor.Rehearsal.Fate != "" {
			return ancestor.Rehearsal.Fate
		}
	}
	return t.Rehearsal.Fate
}

func (f Fate) words() string { return "the task would already have been " + string(f) }

// rehearsed is [Shadowed] for a task whose earlier steps shadow mode has let through too.
func (t *Task) rehearsed(enforced Outcome) Outcome {
	root := t.Root()
	if enforced.Asks && root.count(Escalation, "")+root.Rehearsal.Questions >= MaxEscalations {
		enforced = denied(CodeAskedTooOften)
	}
	outcome := Shadowed(enforced)
	if t.fate() != "" {
		outcome.WouldCancel = false
		if outcome.Answer == Allow {
			outcome.Would, outcome.Code = Deny, CodeTaskEnded
		}
	}
	return outcome
}

// afterYes gives what a child's call would spend and mark once a person had made up for the plans that fall short. The task is the root.
func (t *Task) afterYes(short Outcome, attempt Attempt, rules Rules, facts Facts) *Outcome {
	if short.held == nil {
		return nil
	}
	guarded := t.guardReads(*short.held, attempt, rules, facts)
	return cmp.Or(guarded.held, &guarded)
}

// rehearse records what would have followed from a check.
func (e Check) rehearse(c *Change, o Outcome, cause string) {
	switch {
	case o.WouldCancel:
		stopped := c.member(o.StoppedBy)
		stopped.edit().Rehearsal.Fate = FateCancelled
		stopped.log(Entry{Type: WouldCancelTask, Would: Deny, Code: o.Code, Tool: e.Attempt.Tool, Reason: cause})
	case o.Would == Wait && o.Code != CodePlanPending && o.Code != CodeBeingWritten && !e.Facts.repeats():
		c.root().edit().Rehearsal.Questions++
	}
}

// rehearse records what enforcing would have made of a message that shadow mode has granted.
func (e Message) rehearse(c *Change, needsApproval bool) {
	switch fate := c.Task.fate(); {
	case fate != "" && len(c.Task.Messages) == 1:
		c.log(Entry{Type: WouldRefuse, Would: Deny, Code: CodeTaskEnded, Reason: "its parent would already have been " + string(fate)})
	case fate != "":
		c.log(Entry{Type: WouldRefuse, Would: Deny, Code: CodeTaskEnded, Reason: fate.words()})
	case e.Unapprovable != "":
		c.edit().Rehearsal.Fate = FateRefused
		c.log(Entry{Type: WouldRefuse, Would: Deny, Reason: e.Unapprovable})
	case needsApproval:
		c.log(Entry{Type: WouldHoldPlan, Would: Wait, Code: CodePlanPending, Permissions: ids(e.Permissions),
			Reason: "the plan would have waited for approval", Remedy: grants.RemedyForPlan(e.Permissions)})
	}
}

// remedy gives the change of the rules under which a call that shadow mode let through would have been allowed, or nil.
func (e Check) remedy(t *Task, o Outcome) *grants.Remedy {
	call, root := e.Attempt.Call, t.Root()
	if o.Would == "" || o.Code != CodeOffPlan && o.Code != CodeOverBudget || root.holdsBack(call, nil) {
		return nil
	}
	if len(e.Rules.Ceiling.Reviews(call)) > 0 {
		return nil // Its reviewers would still be asked.
	}
	var usual *grants.Remedy
	if !t.IsChild() {
		affordable := slices.DeleteFunc(t.granted(), func(p grants.Permission) bool { return !t.HasBudget(&p) || p.Explore })
		usual = call.RemedyByUsual(affordable, grants.Vouched(t.Yields, e.Rules.Catalog))
	}
	// A standing read of private data marks a task, and so is denied where nobody can be asked at the way out.
	if t.Mode == Autonomous && call.Tool.ReadsPrivately(catalog.Read) {
		return usual
	}
	return cmp.Or(usual, call.RemedyByStanding())
}

// noteMode keeps on the record of each task in the line which mode applies to this step.
func (c *Change) noteMode(shadow bool) {
	if c.Task.Shadow == shadow || c.Task.Status.Ended() {
		return
	}
	for _, member := range c.Line() {
		if member.Task.Shadow != shadow {
			t := member.edit()
			t.Shadow, t.Switched = shadow, len(t.Messages) > 0
		}
	}
}

// ViewUnder is [Task.View] under the ceiling that holds now, which only matters to a live task.
func (t *Task) ViewUnder(ceiling *grants.Ceiling) View {
	v := t.View()
	if !t.Status.Ended() {
		v.Shadow, v.Switched = ceiling.Shadow, t.Switched || t.Shadow != ceiling.Shadow
		v.EndsAtNextCall = t.Root().Unapproved && !ceiling.Shadow
	}
	return v
}
