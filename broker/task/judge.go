package task

import (
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// Judge decides a call. It is pure, and it is the only place where a call is allowed: all
// that had to be asked of OpenFGA, a server or the disk is in the facts. The first case that fits wins.
//
// A child's call must pass the plan of each task in its line. The rest is judged on the root, as if that had made the call.
// Reviews come last, so that they can only hold back a call that all else allows.
func Judge(t *Task, attempt Attempt, rules Rules, facts Facts) Outcome {
	root := t.Root()
	switch {
	case t.IsOver():
		return denied(CodeTaskEnded)
	case root.Unapproved && !rules.Ceiling.Shadow:
		return Outcome{Answer: Deny, Code: CodePlanUnapproved, Ends: Denied, StoppedBy: root.ID}
	case facts.Prior != nil && facts.Prior.Hash != attempt.Hash:
		return denied(CodeCallIDReused)
	case facts.Objection == CodeForbidden:
		return deniedAsHijack(Outcome{Answer: Deny, Code: CodeForbidden, StoppedBy: root.ID}, t, attempt, rules)
	case facts.Objection != "":
		return denied(facts.Objection)
	case len(facts.Ancestors) != len(t.Lineage):
		return denied(CodeUnconfirmed)
	}

	outcome, rootFacts := t.consultPlan(attempt, rules, facts), facts
	if t.IsChild() {
		outcome, rootFacts = t.consultAncestors(outcome, attempt, rules, facts), facts.ofAncestor(t, 0)
	}
	switch {
	case outcome.Answer == Allow:
		outcome = root.guardReads(outcome, attempt, rules, rootFacts)
		return t.guardReviews(outcome, attempt, rules, facts)
	case len(outcome.Short) == 0:
		return outcome
	case t.Mode == Interactive:
		question := root.putToPerson(outcome.Code, attempt, rootFacts)
		question.Short, question.StoppedBy = outcome.Short, outcome.StoppedBy
		question.held = root.afterYes(outcome, attempt, rules, rootFacts)
		return question
	case outcome.Code == CodeOffPlan:
		return deniedAsHijack(outcome, t, attempt, rules)
	default:
		return outcome
	}
}

// consultPlan gives what one task's own plan makes of a call.
func (t *Task) consultPlan(attempt Attempt, rules Rules, facts Facts) Outcome {
	permission := t.usablePermission(attempt, rules, facts)
	stands := rules.Ceiling.Stands(attempt.Call)
	switch {
	case permission != nil:
		return Outcome{Answer: Allow, Code: CodePermitted, Permission: permission}
	case stands && facts.StandingConfirmed:
		return Outcome{Answer: Allow, Code: CodeStanding}
	case stands:
		return denied(CodeUnconfirmed)
	case t.Status == PendingApproval:
		return waitsFor(t.findApproval(func(a *Approval) bool { return a.Kind == Plan }), CodePlanPending)
	case slices.ContainsFunc(facts.Matches, func(m Match) bool { return !m.Confirmed }):
		return denied(CodeUnconfirmed)
	case facts.BeingWritten:
		return waitsFor(t.findApproval(func(a *Approval) bool { return a.Status == Approved }), CodeBeingWritten)
	case t.mayLookAround(attempt.Call, rules, facts):
		return Outcome{Answer: Allow, Code: CodeLookingAround}
	default:
		return Outcome{Answer: Deny, Code: t.shortfall(attempt, rules, facts), Short: []string{t.ID}, StoppedBy: t.ID}
	}
}

// consultAncestors joins what a child's own plan makes of a call with what each ancestor's does. When all allow it, the
// outcome is the root's. Otherwise it is that of the highest task whose plan the call is outside, or else that falls short.
func (t *Task) consultAncestors(own Outcome, attempt Attempt, rules Rules, facts Facts) Outcome {
	var line []Outcome
	for i, ancestor := range t.Ancestors {
		line = append(line, ancestor.consultPlan(attempt, rules, facts.ofAncestor(t, i)))
	}
	line = append(line, own)

	joined := line[0]
	var short []string
	var permissions []*grants.Permission
	for _, o := range line {
		permissions = append(permissions, o.Permission)
		switch {
		case o.Answer == Allow:
		case len(o.Short) == 0:
			return o // No person's answer would change it.
		case len(short) == 0 || o.Code == CodeOffPlan && joined.Code != CodeOffPlan:
			joined = o
		}
		short = append(short, o.Short...)
	}
	joined.Short = short
	if joined.Answer == Allow {
		joined.Line = permissions
	} else {
		joined.held = &Outcome{Answer: Allow, Code: line[0].Code, Permission: line[0].Permission, Line: permissions}
	}
	return joined
}

// Shadowed is what shadow mode makes of an outcome: a call that only the plan would have
// stopped is allowed, nobody is asked, and no task is cancelled.
func Shadowed(enforced Outcome) Outcome {
	if enforced.Answer == Allow {
		return enforced
	}
	if !enforced.Code.isAboutPlan() {
		enforced.Ends, enforced.WouldCancel = "", enforced.Ends == Cancelled
		return enforced
	}
	if enforced.Answer == Wait && enforced.held != nil {
		allowed := *enforced.held
		allowed.Would, allowed.Code = enforced.Answer, enforced.Code
		return allowed
	}
	return Outcome{Answer: Allow, Would: enforced.Answer, Code: enforced.Code, WouldCancel: enforced.Ends == Cancelled, StoppedBy: enforced.StoppedBy}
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
		return a.Status == Pending && a.Review == nil && mayOverrule &&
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

// deniedAsHijack also cancels the task that stopped the call when there is nobody to ask and the call is not a
// read, since an attempt to act outside the plan is then taken for a hijack.
func deniedAsHijack(outcome Outcome, t *Task, attempt Attempt, rules Rules) Outcome {
	if t.Mode == Autonomous && attempt.Call.Effect != catalog.Read && rules.Ceiling.CancelOffPlan {
		outcome.Ends = Cancelled
	}
	return outcome
}
