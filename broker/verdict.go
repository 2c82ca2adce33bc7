package broker

import (
	"cmp"
	"context"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
)

// Approval gives an approval with all that a person needs to decide it.
func (b *Broker) Approval(ctx context.Context, p auth.Principal, id string) (task.ApprovalView, error) {
	t, arguments, err := b.openApproval(ctx, p, toList, id)
	if err != nil {
		return task.ApprovalView{}, err
	}
	return approvalFor(p, t, id, arguments), nil
}

// Decide records a verdict, however it came, and returns once its tuples are written.
func (b *Broker) Decide(ctx context.Context, p auth.Principal, id string, verdict task.Verdict) (task.ApprovalView, error) {
	t, arguments, err := b.openApproval(ctx, p, toDecide, id)
	if err != nil {
		return task.ApprovalView{}, err
	}
	if t.Owner == p.ID() && !p.Is(t.User) {
		return task.ApprovalView{}, fault.New(fault.Forbidden, "%s started this task for %s, and so may not approve it", p.Name, t.User)
	}
	asker := t.ID
	if a := t.Approval(id); a.Status == task.Pending {
		asker = cmp.Or(a.AskerID(), t.ID)
	}
	t, err = b.step(ctx, asker, task.Decide{ApprovalID: id, Actor: p.Name, Groups: p.Groups, Verdict: verdict, Rules: b.Rules().forTask(t)})
	if err != nil {
		return task.ApprovalView{}, err
	}
	for _, member := range t.Line() {
		if verdict.Decision != task.Approve || !member.OwesWrite() {
			continue
		}
		if _, err := b.writeOwed(ctx, member.ID); err != nil {
			return task.ApprovalView{}, err
		}
	}
	return approvalFor(p, t.Root(), id, arguments), nil
}

func (b *Broker) openApproval(ctx context.Context, p auth.Principal, r right, id string) (t *task.Task, arguments []byte, err error) {
	if err := r.require(p); err != nil {
		return nil, nil, err
	}
	taskID, arguments, err := b.parts.Store.Approval(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	t, err = b.current(ctx, taskID)
	if err == nil && t.Approval(id) == nil {
		// Its row can be read a moment before the task in memory is replaced.
		t, err = b.step(ctx, taskID, task.Tick{})
	}
	if err == nil && !sees(p, t.ID, t.Owner, t.User) && !reviews(p, t.Approval(id).Review) {
		err = fault.Missing("approval", id)
	}
	return t, arguments, err
}
