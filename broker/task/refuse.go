package task

import (
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// ErrUntraced says that the call is to be put to a person, who must be told where
// its targets came from. The caller traces them and retries.
var ErrUntraced = errors.New("the call's targets have not been traced")

// refuse handles a call that no grant allows now.
func (e Check) refuse(c *Change) (Decision, error) {
	t := c.Task
	if slices.ContainsFunc(e.Matches, func(m Match) bool { return !m.Confirmed }) {
		return deny("OpenFGA does not confirm the permission for this call"), nil
	}
	if slices.ContainsFunc(t.Grants, func(g Grant) bool { return !g.Written && g.Permission.Allows(e.Call, t.Yields) }) {
		return e.wait(c, t.findApproval(func(a *Approval) bool { return a.Status == Approved }), "its permission is being written"), nil
	}
	why := "this call of " + e.Tool + " is outside the task's plan"
	onPlan := len(e.Matches) > 0 || e.Ceiling.AlwaysAsks(e.Tool)
	if e.Ceiling.AlwaysAsks(e.Tool) {
		why = "the operator's policy asks a person about every call of " + e.Tool
	} else if slices.ContainsFunc(e.Matches, func(m Match) bool { return t.bars(m.Grant, e.Call) }) {
		why = "one such call of " + e.Tool + " was allowed and another denied"
	} else if onPlan {
		why = "the task has used up its calls of " + e.Tool
	}
	switch {
	case t.Mode == Interactive:
		return e.escalate(c, why)
	case e.Ceiling.Shadow && !onPlan && e.cancels(t):
		return e.spare(c, Deny, why+", so the task would be cancelled"), nil
	case e.Ceiling.Shadow:
		return e.spare(c, Deny, why), nil
	case onPlan:
		return deny(why), nil
	default:
		return e.offPlan(c, why), nil
	}
}

// cancels is true when there is nobody to ask, and an attempt to act is taken for a hijack.
func (e Check) cancels(t *Task) bool {
	return t.Mode == Autonomous && e.Call.Effect != catalog.Read && e.Ceiling.CancelOffPlan
}

func (e Check) offPlan(c *Change, why string) Decision {
	if !e.cancels(c.Task) || e.Ceiling.Shadow {
		return deny(why)
	}
	c.end(Cancelled, "", why)
	return deny(why + ", so the task is cancelled")
}

// spare lets a call through in shadow mode.
func (e Check) spare(c *Change, would Answer, why string) Decision {
	c.Stop = Stop{e.Tool, why}
	return Decision{Decision: Allow, Would: would, Reason: "shadow mode lets it through, although " + why, Repeat: e.repeats()}
}

// wait answers pending, for an approval unless that is nil.
func (e Check) wait(c *Change, a *Approval, why string) Decision {
	if e.Ceiling.Shadow {
		return e.spare(c, Wait, why)
	}
	d := Decision{Decision: Wait, Reason: why}
	if a != nil {
		d.ApprovalID = a.ID
	}
	return d
}

func (e Check) escalate(c *Change, why string) (Decision, error) {
	t := c.Task
	denied := t.standingDenial(e.Call, e.Matches)
	waiting := t.findApproval(func(a *Approval) bool {
		mayOverrule := denied == nil || a.isAbout(e.Hash) || slices.Contains(a.Lifts, denied.ID)
		return a.Status == Pending && mayOverrule &&
			slices.ContainsFunc(a.Permissions, func(p grants.Permission) bool { return p.Allows(e.Call, t.Yields) })
	})
	once := e.Call.Once(t.Context)
	switch {
	case e.Ceiling.Shadow && waiting == nil && denied != nil:
		return e.spare(c, Deny, why), nil
	case e.Ceiling.Shadow:
		return e.spare(c, Wait, why), nil
	case waiting != nil:
		return e.wait(c, waiting, why+"; it waits for approval"), nil
	case denied != nil:
		return Decision{Decision: Deny, Reason: refusal("this call", denied), ApprovalID: denied.ID}, nil
	case t.count(Escalation, Pending) >= MaxPending:
		return deny(fmt.Sprintf("%s, and %d calls already wait for approval", why, MaxPending)), nil
	case t.count(Escalation, "") >= MaxEscalations:
		return deny(fmt.Sprintf("%s, and the task has asked %d times already", why, MaxEscalations)), nil
	case len(once.Summary) > maxShownTargets || len(e.Arguments) > 2*MaxBody:
		return deny(why + ", and it is too large to put to a person"), nil
	case e.Origins == nil:
		return Decision{}, ErrUntraced
	}
	once.ID = e.NewID()
	denials, denialIDs := t.Denials(e.Catalog)
	terms := grants.Terms{Catalog: e.Catalog, Ceiling: e.Ceiling, Held: t.Held(), Denials: denials}
	once.Warnings = append(terms.Warnings(once), e.Call.Links()...)
	asked := &AskedCall{Tool: e.Tool, Effect: e.Call.Effect, Targets: e.Call.Targets(), Why: why, Origins: e.Origins,
		Unplanned: e.Call.Unplanned(terms.Held, t.Yields), GrantsBefore: len(t.Grants)}
	if wider, ok := e.Call.Widened(t.Context); ok && !e.Ceiling.AlwaysAsks(e.Tool) {
		wider.ID, wider.Warnings = once.ID, terms.Warnings(wider)
		asked.Wider = &wider
	}
	a := c.raise(Approval{Kind: Escalation, Permissions: []grants.Permission{once}, Call: asked}, Ask{once.ID, e.Ceiling.ApprovalTimeout, denialIDs})
	c.Arguments, c.Stop = e.Arguments, Stop{e.Tool, why}
	c.request(a)
	return e.wait(c, a, why+"; it waits for approval"), nil
}
