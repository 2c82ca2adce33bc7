package broker

import (
	"context"
	"errors"
	"slices"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// Report takes the yields out of an allowed call's result. Of the rest it keeps
// only hashes, by which an escalation says where a target came from.
func (b *Broker) Report(ctx context.Context, p auth.Principal, id string, req task.ResultRequest) (task.Receipt, error) {
	t, err := b.open(ctx, p, toReport, id)
	if err != nil {
		return task.Receipt{}, err
	}
	if req.CallID == "" || len(req.Result) == 0 {
		return task.Receipt{}, fault.New(fault.Invalid, "call_id and result are required")
	}
	result, err := canon.Parse(req.Result)
	if err != nil {
		return task.Receipt{}, fault.New(fault.Invalid, "%v", located.Within(err, "result"))
	}
	call, err := b.parts.Store.Call(ctx, id, req.CallID)
	switch {
	case err != nil:
		return task.Receipt{}, err
	case call == nil:
		return task.Receipt{}, fault.Missing("call", req.CallID)
	case !call.Allowed:
		return task.Receipt{}, task.ErrNotAllowed
	}
	rules, content := b.Rules().forTask(t), canon.Encode(result)
	event := task.Result{Actor: p.ID(), Hash: grants.Hash("", content), Content: content, Rules: rules}
	if tool := rules.Catalog.Tool(call.Tool); tool != nil {
		event.Yields, err = grants.Extract(tool, call.Yielding, result)
		drawsOn := func(p grants.Permission) bool { return slices.Contains(p.Sources(), tool.Name) }
		if errors.Is(err, grants.ErrTooManyYields) || err != nil && slices.ContainsFunc(slices.Concat(t.Root().Held(), t.Held()), drawsOn) {
			event.Note = err.Error()
		}
	}
	if t.Mode == task.Interactive {
		event.Sightings = grants.Sight(t.RootID(), call.Tool, result)
	}
	c, err := b.update(ctx, id, req.CallID, func(t *task.Task, prior *task.CallRecord) (*task.Change, error) {
		event.Prior = prior
		return task.Step(t, event, b.now())
	})
	if err != nil {
		return task.Receipt{}, err
	}
	return c.Receipt, nil
}
