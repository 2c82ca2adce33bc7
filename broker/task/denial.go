package task

import (
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// deniesCall reports whether the approval is a question to the user about a call, and was refused.
func (a *Approval) deniesCall() bool { return a.Call != nil && a.Review == nil && a.isRefused() }

// isRefused reports whether the approval got a no, or silence.
func (a *Approval) isRefused() bool { return a.Status == Rejected || a.Status == TimedOut }

func (a *Approval) denial(tool *catalog.Tool) grants.Denial {
	return grants.NewDenial(tool, a.Call.Effect, a.Call.Targets, a.Call.Unplanned)
}

// isAbout reports whether the approval is a question about the very call with that hash.
func (a *Approval) isAbout(hash string) bool { return a.Call != nil && a.Permissions[0].Exact == hash }

// HasAsked reports whether the task has put a call of a tool to its user.
func (t *Task) HasAsked(tool string) bool {
	return t.findApproval(func(a *Approval) bool { return a.Call != nil && a.Call.Tool == tool }) != nil
}

// Denials gives the calls that the user has denied, and the ids of their approvals.
func (t *Task) Denials(cat *catalog.Catalog) (denials []grants.Denial, ids []string) {
	for i := range t.Approvals {
		a := &t.Approvals[i]
		if a.deniesCall() && cat.Tool(a.Call.Tool) != nil {
			denials = append(denials, a.denial(cat.Tool(a.Call.Tool)))
			ids = append(ids, a.ID)
		}
	}
	return denials, ids
}

// Declined lists the tools of the permissions that the user was shown in a plan and has not approved.
func (t *Task) Declined() (tools []string) {
	for _, a := range t.Approvals {
		for _, p := range a.Permissions {
			approved := a.Status == Approved && slices.Contains(a.Verdict.Permissions, p.ID)
			if a.Kind == Plan && a.Status != Pending && !approved {
				tools = append(tools, p.Tool)
			}
		}
	}
	return tools
}

// approvalOf gives the approval by which a person granted a permission, or nil when nobody was asked.
func (t *Task) approvalOf(p *grants.Permission) *Approval {
	return t.findApproval(func(a *Approval) bool { return a.granted(p) })
}

// granted reports whether the approval's verdict granted a permission.
func (a *Approval) granted(p *grants.Permission) bool {
	if a.Status != Approved {
		return false
	}
	if a.Call != nil && a.Call.offer(a.Verdict.Scope) != nil {
		return slices.Contains(ids(a.Call.offer(a.Verdict.Scope).Permissions), p.ID)
	}
	return slices.Contains(a.Verdict.Permissions, p.ID)
}

// bars reports whether a denial keeps one of the task's grants from allowing a call that lies within it.
func (t *Task) bars(grant int, call *grants.Call) bool {
	p := t.Grants[grant].Permission
	return t.findApproval(func(denied *Approval) bool {
		if !denied.deniesCall() || denied.Call.Tool != call.Tool.Name {
			return false
		}
		denial := denied.denial(call.Tool)
		// "No" to paying Bob 500 says nothing against the plan's own payment of up to 100 to Bob.
		unaffected := grant < denied.Call.GrantsBefore && !p.Allows(denial.Call, t.Yields)
		return denial.Covers(call) && !unaffected && !t.lifts(p, denied, call)
	}) != nil
}

// lifts reports whether a person granted a permission for this very call, or knowing of the denial.
func (t *Task) lifts(p *grants.Permission, denied *Approval, call *grants.Call) bool {
	approval := t.approvalOf(p)
	return approval != nil && (approval.isAbout(call.Hash) || p.Exact == "" && slices.Contains(approval.Lifts, denied.ID))
}

// standingDenial gives the denial that answers a call, so that it is not asked about again, or nil.
// A denial is no answer once it is lifted. Nor is it one for a different call that the same
// person also granted: those two verdicts disagree, so they are asked.
func (t *Task) standingDenial(call *grants.Call, matches []Match) *Approval {
	return t.findApproval(func(denied *Approval) bool {
		if !denied.deniesCall() || denied.Call.Tool != call.Tool.Name || !denied.denial(call.Tool).Covers(call) {
			return false
		}
		return !slices.ContainsFunc(matches, func(m Match) bool {
			p := t.Grants[m.Grant].Permission
			approval := t.approvalOf(p)
			disagrees := approval != nil && approval.Kind == Escalation && m.Grant >= denied.Call.GrantsBefore && !denied.isAbout(call.Hash)
			return p.Exact == "" && (disagrees || t.lifts(p, denied, call))
		})
	})
}

// withdrawQuestion closes the question about a call that has just been allowed in another way.
// Left open, it would invite a denial of something that has already run.
func (c *Change) withdrawQuestion(hash, why string) {
	root := c.root()
	waiting := root.Task.findApproval(func(a *Approval) bool {
		return a.Status == Pending && a.Review == nil && a.isAbout(hash) && a.isAskedBy(c.Task)
	})
	if waiting != nil {
		root.conclude(root.edit().Approval(waiting.ID), Withdrawn, "", why)
	}
}
