package task

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// The words of a verdict.
const (
	Approve   = "approve"
	Reject    = "deny"
	ScopeOnce = "once"
	ScopeTask = "task"
	// ScopeValue also lets the plan's other tools use the call's values, and ScopePlace takes in their folder or site.
	ScopeValue = "value"
	ScopePlace = "place"
)

// MaxReason bounds a verdict's reason, in bytes.
const MaxReason = 4096

// Verdict is a person's answer to an approval.
type Verdict struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason,omitempty"`
	// Permissions holds the ids to keep. Nil keeps them all, and empty none.
	Permissions []string `json:"permissions,omitzero"`
	Scope       string   `json:"scope,omitempty"`
	// Choices says what ambiguous names mean: it holds ids by argument, by permission.
	Choices map[string]map[string]canon.List[canon.Scalar] `json:"choices,omitempty"`
}

// Choose adds the choice of an id for a permission's ambiguous name.
func (v *Verdict) Choose(permission, argument string, id canon.Scalar) {
	if v.Choices == nil {
		v.Choices = map[string]map[string]canon.List[canon.Scalar]{}
	}
	if v.Choices[permission] == nil {
		v.Choices[permission] = map[string]canon.List[canon.Scalar]{}
	}
	v.Choices[permission][argument] = append(v.Choices[permission][argument], id)
}

// Decide gives a verdict. Repeating the verdict that stands changes nothing.
// A child's question is decided in a step of that child.
type Decide struct {
	ApprovalID, Actor string
	// Groups are the actor's, by which a review may ask them.
	Groups  []string
	Verdict Verdict
	Rules   Rules
}

func (e Decide) apply(asker *Change) error {
	c := asker.root()
	a := c.Task.Approval(e.ApprovalID)
	if a.Review != nil {
		return e.answerReview(c)
	}
	verdict, err := e.Verdict.normalize(a)
	switch {
	case err != nil:
		return err
	case a.Verdict != nil && reflect.DeepEqual(*a.Verdict, verdict):
		return nil
	case a.Verdict != nil:
		return fault.New(fault.Conflict, "%s has already given a different verdict: %s", a.DecidedBy, a.Status)
	case a.Status != Pending:
		return fault.New(fault.Conflict, "it is too late: %s", a.Reason)
	}
	a = c.edit().Approval(e.ApprovalID)
	a.Verdict = &verdict
	if verdict.Decision == Reject {
		c.conclude(a, Rejected, e.Actor, e.Verdict.Reason)
		return nil
	}
	granted, err := e.kept(c.Task, a)
	if err != nil {
		return err
	}
	c.conclude(a, Approved, e.Actor, e.Verdict.Reason, granted...)
	for _, member := range asker.Line() {
		if slices.Contains(a.grantees(c.Task), member.Task.ID) {
			member.grant(e.Rules, granted...)
		}
	}
	if a.Call != nil && verdict.Scope != ScopeOnce {
		c.settle(a, granted, e.Rules)
	}
	return nil
}

// normalize checks a verdict, and gives the form in which two are the same.
func (v Verdict) normalize(a *Approval) (Verdict, error) {
	shown := ids(a.Permissions)
	switch {
	case v.Decision != Approve && v.Decision != Reject:
		return v, fault.New(fault.Invalid, "decision: must be approve or deny")
	case !slices.Contains([]string{"", ScopeOnce, ScopeTask, ScopeValue, ScopePlace}, v.Scope):
		return v, fault.New(fault.Invalid, "scope: must be once, task, value or place")
	case len(v.Reason) > MaxReason:
		return v, fault.New(fault.Invalid, "reason: longer than %d bytes", MaxReason)
	case v.Decision == Reject:
		return Verdict{Decision: Reject}, nil
	}
	for _, id := range v.Permissions {
		if !slices.Contains(shown, id) {
			return v, fault.New(fault.Invalid, "permissions: %.80q is not one that this approval shows", id)
		}
	}
	for id := range v.Choices {
		if !slices.Contains(shown, id) {
			return v, fault.New(fault.Invalid, "choices: %.80q is not a permission that this approval shows", id)
		}
	}
	out := Verdict{Decision: Approve, Permissions: slices.DeleteFunc(shown, func(id string) bool {
		return v.Permissions != nil && !slices.Contains(v.Permissions, id)
	})}
	if len(v.Choices) > 0 {
		out.Choices = v.Choices
	}
	if a.Call == nil {
		return out, nil
	}
	if len(out.Permissions) == 0 {
		return v, fault.New(fault.Invalid, "permissions: an escalation cannot be approved in part; deny it")
	}
	// A scope that was not on offer grants the one call that was.
	out.Scope = cmp.Or(v.Scope, ScopeOnce)
	if a.Call.Wider == nil || out.Scope != ScopeTask && a.Call.offer(out.Scope) == nil {
		out.Scope = ScopeOnce
	}
	return out, nil
}

// kept gives what an approving verdict grants, and notes the rest as refused.
func (e Decide) kept(t *Task, a *Approval) ([]grants.Permission, error) {
	switch {
	case a.Call == nil:
	case a.Call.OnlyMarks:
		return nil, nil
	case a.Verdict.Scope == ScopeTask:
		return []grants.Permission{*a.Call.Wider}, nil
	case a.Verdict.Scope != ScopeOnce:
		return a.Call.offer(a.Verdict.Scope).Permissions, nil
	}
	var granted []grants.Permission
	terms := t.Terms(e.Rules)
	for _, shown := range a.Permissions {
		p, chosen, err := terms.Choose(shown, a.Verdict.Choices[shown.ID])
		switch {
		case err != nil:
			return nil, fault.New(fault.Invalid, "%v", located.Within(err, "choices", shown.ID))
		case !slices.Contains(a.Verdict.Permissions, p.ID):
			t.Refused = append(t.Refused, grants.Refusal{Tool: p.Tool, Serves: p.Serves, Reason: e.Actor + " did not approve it"})
		case !chosen:
			t.Refused = append(t.Refused, grants.Refusal{Tool: p.Tool, Serves: p.Serves, Reason: e.Actor + " chose none of its name's matches"})
		default:
			granted = append(granted, p)
		}
	}
	return granted, nil
}
