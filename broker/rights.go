package broker

import (
	"context"
	"slices"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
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
	toDelegate = may("start child tasks", auth.Orchestrator, auth.Agent, auth.Enforcer)
	toComplete = may("complete tasks", auth.Orchestrator, auth.Enforcer)
	toRevoke   = may("revoke tasks", auth.Orchestrator, auth.Approver)
	toAudit    = may("read the audit log or tuples", auth.Orchestrator, auth.Approver)
	toSignIn   = may("use the console", auth.Approver)
	toObserve  = may("read figures about all tasks", auth.Observer)
	toExport   = may("export the audit log")
	toDecide   = may("give verdicts", auth.Approver)

	toConverse = right{"speak for a coding agent's host", []auth.Role{auth.Hook}}
)

func (r right) require(p auth.Principal) error {
	if !slices.Contains(r.roles, p.Role) {
		return fault.New(fault.Forbidden, "the role %s may not %s", p.Role, r.action)
	}
	return nil
}

// Decides reports whether a caller can give verdicts at all.
func Decides(p auth.Principal) bool { return toDecide.require(p) == nil }

// RequireHook refuses any caller but a coding agent's hook.
func RequireHook(p auth.Principal) error { return toConverse.require(p) }

// sees reports whether a task exists, as far as a caller can tell.
func sees(p auth.Principal, taskID, owner, user string) bool {
	switch p.Role {
	case auth.Admin, auth.Observer:
		return true
	case auth.Orchestrator:
		return owner == p.ID()
	case auth.Approver:
		return p.Is(user)
	default:
		return p.TaskID != "" && taskID == p.TaskID
	}
}

// isAncestor reports whether a caller holds a token of one of a task's ancestors. It may
// do to the task what it may do to its own, and may also end it.
func isAncestor(p auth.Principal, t *task.Task) bool { return slices.Contains(t.Lineage, p.TaskID) }

// within narrows a filter to the tasks that a caller can see, if there are any.
func within(p auth.Principal, f store.Filter) (_ store.Filter, some bool) {
	some = p.Role != auth.Approver || f.User == "" || p.Is(f.User)
	switch p.Role {
	case auth.Orchestrator:
		f.Owner = p.ID()
	case auth.Approver:
		if f.User == "" {
			f.Reviewer = new(asPerson(p))
		}
		f.User = p.Name
	}
	return f, some
}

// open gives a task, as time has left it, to a caller that has a right to it.
func (b *Broker) open(ctx context.Context, p auth.Principal, r right, id string) (*task.Task, error) {
	return visible(ctx, p, r, id, b.current)
}

// openCached is [Broker.open] without asking the database whether another replica has changed the
// task. It is for a caller that goes on to a transaction, which finds that out.
func (b *Broker) openCached(ctx context.Context, p auth.Principal, r right, id string) (*task.Task, error) {
	return visible(ctx, p, r, id, b.parts.Store.Peek)
}

func visible(ctx context.Context, p auth.Principal, r right, id string, read func(context.Context, string) (*task.Task, error)) (*task.Task, error) {
	if err := r.require(p); err != nil {
		return nil, err
	}
	t, err := read(ctx, id)
	if err == nil && !sees(p, t.ID, t.Owner, t.User) && !isAncestor(p, t) {
		return nil, fault.Missing("task", id)
	}
	return t, err
}
