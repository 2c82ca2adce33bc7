package broker

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// Task gives a task, after waiting that long for the verdict on its plan.
func (b *Broker) Task(ctx context.Context, p auth.Principal, id string, wait time.Duration) (task.View, error) {
	t, err := b.open(ctx, p, toRead, id)
	if err == nil && wait > 0 {
		t, err = b.await(ctx, id, wait, func(t *task.Task) bool { return t.View().ApprovalID != "" || t.OwesWrite() })
	}
	if err != nil {
		return task.View{}, err
	}
	return t.ViewUnder(b.Rules().forTask(t).Ceiling), nil
}

// Complete ends a task whose work is done.
func (b *Broker) Complete(ctx context.Context, p auth.Principal, id string) (task.View, error) {
	return b.end(ctx, p, toComplete, id, task.End{Status: task.Completed, Actor: p.ID(), Reason: "its work is done"})
}

// revoker names a caller in a task's reason. A task's token can revoke only its descendants.
func revoker(p auth.Principal) string {
	if p.TaskID != "" {
		return "its ancestor " + p.TaskID
	}
	return p.Name
}

// Revoke ends a task and its descendants. No check that starts after it returns is allowed; the
// sweeper then deletes the tuples.
func (b *Broker) Revoke(ctx context.Context, p auth.Principal, id string) (task.View, error) {
	return b.end(ctx, p, toRevoke, id, task.End{Status: task.Revoked, Actor: p.ID(), Reason: revoker(p) + " revoked it"})
}

func (b *Broker) end(ctx context.Context, p auth.Principal, r right, id string, end task.End) (task.View, error) {
	// A caller that hangs up has still asked for the end.
	ctx = context.WithoutCancel(ctx)
	if p.TaskID != "" && b.isDescendant(ctx, p, id) {
		r = toDelegate
	}
	t, err := b.openCached(ctx, p, r, id)
	if err == nil {
		t, err = b.step(ctx, id, end)
	}
	if err != nil {
		return task.View{}, err
	}
	return t.View(), nil
}

// Tuples gives a task's tuples as OpenFGA has them now.
func (b *Broker) Tuples(ctx context.Context, p auth.Principal, id string) (task.Page[grants.Tuple], error) {
	var page task.Page[grants.Tuple]
	t, err := b.open(ctx, p, toAudit, id)
	if err != nil {
		return page, err
	}
	var patterns []grants.Tuple
	for _, form := range []grants.Form{grants.WholeTool, grants.PerValue, grants.Opaque} {
		patterns = append(patterns, grants.CallTuple(id, string(form)+":"))
	}
	for _, tuple := range t.Tuples() {
		objectType, _, _ := strings.Cut(tuple.Object, ":")
		if like := (grants.Tuple{User: tuple.User, Relation: tuple.Relation, Object: objectType + ":"}); !slices.Contains(patterns, like) {
			patterns = append(patterns, like)
		}
	}
	for _, like := range patterns {
		stored, err := b.parts.Tuples.Read(ctx, like)
		if err != nil {
			return page, openFGADown(err)
		}
		page.Items = append(page.Items, stored...)
	}
	return page, nil
}
