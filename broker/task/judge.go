package task

import (
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// Judge decides a call. It is pure, and it is the only place where a call is allowed: all
// that had to be asked of OpenFGA, a server or the disk is in the facts. The first case that fits wins.
func Judge(t *Task, attempt Attempt, rules Rules, facts Facts) Outcome {
	switch {
	case t.Status.Ended():
		return denied(CodeTaskEnded)
	case t.Unapproved && !rules.Ceiling.Shadow:
		return Outcome{Answer: Deny, Code: CodePlanUnapproved, Ends: Denied}
	case facts.Prior != nil && facts.Prior.Hash != attempt.Hash:
		return denied(CodeCallIDReused)
	case facts.Objection == CodeForbidden:
		return deniedAsHijack(CodeForbidden, t, attempt, rules)
	case facts.Objection != "":
		return denied(facts.Objection)
	}

	permission := t.usablePermission(attempt, rules, facts)
	stands := rules.Ceiling.Stands(attempt.Call)
	switch {
	case permission != nil:
		return t.guardReads(Outcome{Answer: Allow, Code: CodePermitted, Permission: permission}, attempt, rules, facts)
	case stands && facts.StandingConfirmed:
		return t.guardReads(Outcome{Answer: Allow, Code: CodeStanding}, attempt, rules, facts)
	case stands:
		return denied(CodeUnconfirmed)
	case t.Status == PendingApproval:
		return waitsFor(t.findApproval(func(a *Approval) bool { return a.Kind == Plan }), CodePlanPending)
	case slices.ContainsFunc(facts.Matches, func(m Match) bool { return !m.Confirmed }):
		return denied(CodeUnconfirmed)
	case facts.BeingWritten:
		return waitsFor(t.findApproval(func(a *Approval) bool { return a.Status == Approved }), CodeBeingWritten)
	case t.mayLookAround(attempt.Call, rules, facts):
		return t.guardReads(Outcome{Answer: Allow, Code: CodeLookingAround}, attempt, rules, facts)
	}

	shortfall := t.shortfall(attempt, rules, facts)
	switch {
	case t.Mode == Interactive:
		return t.putToPerson(shortfall, attempt, facts)
	case shortfall == CodeOffPlan:
		return deniedAsHijack(CodeOffPlan, t, attempt, rules)
	default:
		return denied(shortfall)
	}
}

// Shadowed is what shadow mode makes of an outcome: a call that only the plan would have
// stopped is allowed, nobody is asked, and no task is cancelled.
func Shadowed(enforced Outcome) Outcome {
	if enforced.Answer == Allow {
		return enforced
	}
	if !enforced.Code.isAboutPlan() {
		enforced.Ends = ""
		return enforced
	}
	return Outcome{Answer: Allow, Would: enforced.Answer, Code: enforced.Code, WouldCancel: enforced.Ends == Cancelled}
}

// usablePermission gives the permission that allows the call now, or nil. A repeat of an
// allowed call needs no budget under the permission that allowed it.
func (t *Task) usablePermission(attempt Attempt, rules Rules, facts Facts) *grants.Permission {
	var usable *grants.Permission
	for _, m := range facts.Matches {
		p := t.Grants[m.Grant].Permission
		if m.Confirmed && facts.repeats() && facts.Prior.Permission == p.ID {
			return p
		}
		needsPerson := rules.Ceiling.AlwaysAsks(attempt.Tool) && p.Exact == ""
		affordable := t.HasBudget(p) || !spends(attempt.Call, p)
		isBetter := usable == nil || t.holdsBack(attempt.Call, usable) && !t.holdsBack(attempt.Call, p)
		if isBetter && m.Confirmed && affordable && !needsPerson && !t.bars(m.Grant, attempt.Call) {
			usable = p
		}
	}
	return usable
}

// spends reports whether a call counts against a permission's budget. A dry run does not, under a permission to act.
func spends(call *grants.Call, p *grants.Permission) bool {
	return !call.IsDryRun() || p.Effect == catalog.Read
}

// shortfall says why no permission allows the call.
func (t *Task) shortfall(attempt Attempt, rules Rules, facts Facts) Code {
	switch {
	case rules.Ceiling.AlwaysAsks(attempt.Tool):
		return CodeAlwaysAsk
	case slices.ContainsFunc(facts.Matches, func(m Match) bool { return t.bars(m.Grant, attempt.Call) }):
		return CodeVerdictsDisagree
	case len(facts.Matches) > 0:
		return CodeOverBudget
	default:
		return CodeOffPlan
	}
}

// putToPerson asks the task's user about a call, unless they are being asked already, have
// said no, or have been asked enough.
func (t *Task) putToPerson(shortfall Code, attempt Attempt, facts Facts) Outcome {
	denial := t.standingDenial(attempt.Call, facts.Matches)
	waiting := t.findApproval(func(a *Approval) bool {
		mayOverrule := denial == nil || a.isAbout(attempt.Hash) || slices.Contains(a.Lifts, denial.ID)
		return a.Status == Pending && mayOverrule &&
			slices.ContainsFunc(a.Permissions, func(p grants.Permission) bool { return p.Allows(attempt.Call, t.Yields) })
	})
	switch {
	case waiting != nil:
		return waitsFor(waiting, shortfall)
	case denial != nil:
		return Outcome{Answer: Deny, Code: CodeUserDenied, Approval: denial}
	case t.count(Escalation, Pending) >= MaxPending:
		return denied(CodeTooManyWaiting)
	case t.count(Escalation, "") >= MaxEscalations:
		return denied(CodeAskedTooOften)
	case attempt.tooLargeToShow():
		return denied(CodeTooLargeToAsk)
	default:
		return Outcome{Answer: Wait, Code: shortfall, Asks: true}
	}
}

func denied(code Code) Outcome { return Outcome{Answer: Deny, Code: code} }

func waitsFor(a *Approval, code Code) Outcome { return Outcome{Answer: Wait, Code: code, Approval: a} }

// deniedAsHijack also cancels the task when there is nobody to ask and the call is not a
// read, since an attempt to act outside the plan is then taken for a hijack.
func deniedAsHijack(code Code, t *Task, attempt Attempt, rules Rules) Outcome {
	outcome := denied(code)
	if t.Mode == Autonomous && attempt.Call.Effect != catalog.Read && rules.Ceiling.CancelOffPlan {
		outcome.Ends = Cancelled
	}
	return outcome
}
