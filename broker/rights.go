package broker

import (
	"context"
	"slices"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
)

// A right names something that callers do, and the roles that may do it to the
// tasks that they can see.
type right struct {
	action string
	roles  []auth.Role
}

func may(action string, roles ...auth.Role) right { return right{action, append(roles, auth.Admin)} }

var (
	toCreate   = may("create tasks or add messages", auth.Orchestrator)
	toRead     = may("read tasks", auth.Orchestrator, auth.Approver, auth.Observer, auth.Agent, auth.Enforcer)
	toList     = may("read lists, approvals or events", auth.Orchestrator, auth.Approver, auth.Observer)
	toCheck    = may("check calls", auth.Orchestrator, auth.Agent, auth.Enforcer)
	toReport   = may("report results", auth.Orchestrator, auth.Enforcer)
	toComplete = may("complete tasks", auth.Orchestrator, auth.Enforcer)
	toRevoke   = may("revoke tasks", auth.Orchestrator, auth.Approver)
	toAudit    = may("read the audit log or tuples", auth.Orchestrator, auth.Approver)
	toDecide   = may("give verdicts", auth.Approver)
)

func (r right) require(p auth.Principal) error {
	if !slices.Contains(r.roles, p.Role) {
		return problem.Forbidden("the role %s may not %s", p.Role, r.action)
	}
	return nil
}

// Decides reports whether a caller can give verdicts at all.
func Decides(p auth.Principal) bool { return toDecide.require(p) == nil }

// sees reports whether a task exists, as far as a caller can tell.
func sees(p auth.Principal, taskID, owner, user string) bool {
	switch p.Role {
	case auth.Admin, auth.Observer:
		return true
	case auth.Orchestrator:
		return owner == p.ID()
	case auth.Approver:
		return user == p.Name
	default:
		return p.TaskID != "" && taskID == p.TaskID
	}
}

// open gives a task to a caller that has a right to it.
func (b *Broker) open(ctx context.Context, p auth.Principal, r right, id string) (*task.Task, error) {
	if err := r.require(p); err != nil {
		return nil, err
	}
	t, err := b.current(ctx, id)
	if err == nil && !sees(p, t.ID, t.Owner, t.User) {
		return nil, problem.NotFound("task", id)
	}
	return t, err
}
