package task

import (
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// MaxMarks bounds the reads that a task lists. One more mark stands for all the rest.
const MaxMarks = 50

// guardReads keeps what the request did not ask to read from reaching anyone else. It takes the outcome
// of a call that would be allowed: a way out waits once the task is marked, and looking around marks it.
func (t *Task) guardReads(allowed Outcome, attempt Attempt, rules Rules, facts Facts) Outcome {
	call := attempt.Call
	allowed.LooksAround = allowed.Code == CodeLookingAround || allowed.Permission != nil && allowed.Permission.Explore ||
		allowed.Code == CodeStanding && call.Tool.ReadsPrivately(call.Effect)
	sweeps := call.SweepsCredential && (allowed.Permission == nil || allowed.Permission.Exact == "")
	allowed.Marks = allowed.LooksAround && call.Tool.ReadsPrivately(call.Effect) || sweeps || t.previewsUnasked(call, allowed.Permission, rules)
	heldBack := t.holdsBack(call, allowed.Permission)
	switch {
	case facts.repeats():
		return allowed
	case heldBack && t.Mode == Interactive:
		question := t.putToPerson(CodeMarked, attempt, facts)
		question.held = new(allowed)
		return question
	case heldBack:
		return denied(CodeMarked)
	case allowed.Marks && t.Mode == Autonomous && t.hasWayOut(rules.Catalog):
		// Nobody could be asked at the way out, so the read would cost the task its job.
		return denied(CodeWouldMark)
	default:
		return allowed
	}
}

// previewsUnasked keeps an edit from being a way to read anything: a tool with a dry run shows what it changes.
func (t *Task) previewsUnasked(call *grants.Call, p *grants.Permission, rules Rules) bool {
	showsContents := call.Tool.HasDryRun() && call.Tool.SeenBy() != catalog.Public
	return showsContents && p != nil && p.ReachesUnread(call, t.granted(), rules.Catalog, t.Yields)
}

// holdsBack reports whether a call could carry out something that was read unasked, and that no person has
// let go there. The permission is the one that allows the call, or nil.
func (t *Task) holdsBack(call *grants.Call, p *grants.Permission) bool {
	if len(t.Marks) == 0 || p != nil && p.Spares(call) {
		return false
	}
	return len(call.Leaving(t.Marks[t.marksCleared(call, p):])) > 0
}

// marksCleared counts the task's first marks that a person has seen and let go: with this
// very call, or for the task, which covers the permissions that it had then or got by that answer.
func (t *Task) marksCleared(call *grants.Call, p *grants.Permission) (cleared int) {
	grant := slices.IndexFunc(t.Grants, func(g Grant) bool { return g.Permission == p })
	for i := range t.Approvals {
		a := &t.Approvals[i]
		if a.Call == nil || a.Status != Approved {
			continue
		}
		forTask := a.Verdict.Scope != ScopeOnce && (grant < a.Call.GrantsBefore || a.granted(p))
		if forTask || a.isAbout(call.Hash) {
			cleared = max(cleared, a.Call.MarksShown)
		}
	}
	return cleared
}

// hasWayOut reports whether the task may still hand something to others.
func (t *Task) hasWayOut(cat *catalog.Catalog) bool {
	return slices.ContainsFunc(t.Grants, func(g Grant) bool {
		tool := cat.Tool(g.Permission.Tool)
		return tool != nil && g.Permission.IsWayOut(tool) && t.HasBudget(g.Permission)
	})
}

// mayLookAround reports whether the policy lets a call read outside the plan. That never overrides the user's no.
func (t *Task) mayLookAround(call *grants.Call, rules Rules, facts Facts) bool {
	if call.Effect != catalog.Read || len(facts.Matches) > 0 || !rules.Ceiling.LetsLookAround(call.Tool.Name) {
		return false
	}
	return !call.NamesCredential() && t.standingDenial(call, nil) == nil && !slices.Contains(t.Declined(), call.Tool.Name)
}

// mark notes a read. Past the limit it notes only that there were more, and that again once a person has seen it.
func (c *Change) mark(m grants.Mark) {
	marks := c.Task.Marks
	if slices.ContainsFunc(marks, func(earlier grants.Mark) bool { return earlier.Call == m.Call }) {
		return
	}
	if len(marks) >= MaxMarks {
		m = grants.Mark{}
	}
	lastWasShown := c.Task.findApproval(func(a *Approval) bool { return a.Call != nil && a.Call.MarksShown == len(marks) }) != nil
	if len(marks) <= MaxMarks || lastWasShown {
		c.edit().Marks = append(slices.Clip(marks), m)
	}
}
