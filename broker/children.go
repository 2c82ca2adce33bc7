package broker

import (
	"cmp"
	"context"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// unprompted stands in the record of a child that was given only permissions.
const unprompted = "(A child task with no prompt.)"

// CreateChild starts a task that can do nothing that its parent cannot, so nobody is asked to approve
// its plan. A request that repeats an idempotency key under the same parent gets the first one's child and tokens.
func (b *Broker) CreateChild(ctx context.Context, p auth.Principal, parentID string, req task.ChildRequest, key string) (task.Created, error) {
	parent, err := b.open(ctx, p, toDelegate, parentID)
	if err != nil {
		return task.Created{}, err
	}
	if req.Prompt == "" && req.Permissions == nil {
		return task.Created{}, fault.New(fault.Invalid, "give permissions, a prompt or both")
	}
	req.Prompt = cmp.Or(req.Prompt, unprompted)
	if err := cmp.Or(task.ValidPrompt(req.Prompt), validPlan(req.Permissions, b.Rules().Catalog), validName("Idempotency-Key", key)); err != nil {
		return task.Created{}, err
	}
	if err := b.creations.admit(parent.Owner, "tasks"); err != nil {
		return task.Created{}, err
	}
	t := parent.Child(newID("t_"), p.ID(), req.TTL)
	if key != "" {
		// No caller's key holds a line break, so an agent cannot take up one of its orchestrator's.
		t.IdempotencyKey = parent.ID + "\n" + key
	}
	return b.create(ctx, p, t, req, func() (task.Message, error) { return b.planChild(ctx, p, parent, t, req) })
}

// planChild works out a new child's plan. The planner reads the user's words beside the child's prompt, for the values in them.
func (b *Broker) planChild(ctx context.Context, p auth.Principal, parent, child *task.Task, req task.ChildRequest) (task.Message, error) {
	if err := parent.TakesChild(); err != nil {
		return task.Message{}, err
	}
	planned := *child
	planned.Context, planned.Earlier = parent.Root().Context, parent.Root().Said()
	return b.plan(ctx, p, &planned, req.Prompt, req.Permissions)
}

// mint makes a new task's tokens. A caller who may not report results gets no enforcer's token, and none will be recognised.
func mint(p auth.Principal, t *task.Task) (tokens task.Tokens) {
	tokens, t.Keys = p.Mint(t.ID)
	if toReport.require(p) != nil {
		tokens.EnforcerToken, t.Keys.EnforcerHash = "", nil
	}
	return tokens
}

// isDescendant reports whether a task is known to descend from the caller's.
func (b *Broker) isDescendant(ctx context.Context, p auth.Principal, id string) bool {
	t, err := b.parts.Store.Peek(ctx, id)
	return err == nil && isAncestor(p, t)
}

// confirmLine is [Broker.confirmPlan] for a task and each of its ancestors.
func (b *Broker) confirmLine(ctx context.Context, call *grants.Call, t *task.Task, rules task.Rules) (task.Facts, error) {
	var line []task.Facts
	for _, member := range t.Line() {
		facts, err := b.confirmPlan(ctx, call, member.Alone(t.Root()), rules)
		if err != nil {
			return task.Facts{}, err
		}
		line = append(line, facts)
	}
	own := line[len(t.Ancestors)]
	own.Ancestors, own.Revision = line[:len(t.Ancestors)], t.Revision()
	return own, nil
}

// endOrphans records the end of the tasks whose parent has ended: those of one parent, or all of them when that is "".
// No check waits for this, since each reads the task's ancestors.
func (b *Broker) endOrphans(ctx context.Context, parent string) error {
	// Few share a commit, because each is rewritten whole while other tasks' checks wait.
	const atOnce = 32
	for {
		orphans, err := b.parts.Store.Orphans(ctx, parent, atOnce)
		if err != nil || len(orphans) == 0 {
			return err
		}
		err = together(ctx, orphans, func(id string) error {
			_, err := b.step(ctx, id, task.Tick{})
			return err
		})
		if err != nil {
			return err
		}
	}
}
