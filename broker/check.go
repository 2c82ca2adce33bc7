package broker

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
)

// Check decides a call, and returns once the decision is in the audit log. A
// call that is pending waits that long for its verdict. Nothing is spent for a
// caller that has gone.
func (b *Broker) Check(ctx context.Context, p auth.Principal, id string, req task.CheckRequest, wait time.Duration) (task.Decision, error) {
	return b.check(ctx, p, id, req, wait, func() error { return nil })
}

// check fails with runnable's error, and spends nothing, where it would allow a new call.
func (b *Broker) check(ctx context.Context, p auth.Principal, id string, req task.CheckRequest, wait time.Duration,
	runnable func() error) (task.Decision, error) {
	t, err := b.open(ctx, p, toCheck, id)
	if err != nil {
		return task.Decision{}, err
	}
	check, err := b.examine(t, req)
	if err != nil {
		return task.Decision{}, err
	}
	check.Actor = p.ID()
	recall := req.CallID // A fresh id has no record to look up.
	until := time.Now().Add(min(wait, MaxWait))
	for {
		d, err := b.decide(ctx, t, check, recall, runnable)
		switch {
		case errors.Is(err, task.ErrStale):
			t, err = b.current(ctx, id)
		case err != nil || d.Decision != task.Wait || !time.Now().Before(until):
			return d, err
		default:
			recall = check.CallID
			waits := func(t *task.Task) bool { return t.Awaits(d.ApprovalID) }
			if t, err = b.await(ctx, id, time.Until(until), waits); err == nil && waits(t) {
				return d, nil
			}
		}
		if err != nil {
			return task.Decision{}, err
		}
	}
}

// examine works out all that depends on the call alone.
func (b *Broker) examine(t *task.Task, req task.CheckRequest) (task.Check, error) {
	arguments, err := parseArguments(req)
	if err != nil {
		return task.Check{}, err
	}
	check := task.Check{CallID: req.CallID, Tool: req.Tool, NewID: newApprovalID}
	if check.CallID == "" {
		check.CallID = newID("c_")
	}
	check.Ceiling, _ = b.parts.Ceilings.For(t.Agent)
	call, err := grants.NewCall(b.parts.Catalog, req.Tool, arguments)
	if err != nil {
		check.Fault, check.Arguments = err.Error(), canon.Encode(arguments)
		check.Hash = grants.Hash(req.Tool, check.Arguments)
		return check, nil //nolint:nilerr // A malformed call is denied, and that is audited.
	}
	check.Arguments, check.Hash = call.Arguments, call.Hash
	if check.Fault = b.parts.Upstreams.Drift(call.Tool); check.Fault == "" {
		check.Call, check.Forbidden = call, check.Ceiling.Forbids(call)
	}
	return check, nil
}

func parseArguments(req task.CheckRequest) (map[string]any, error) {
	if req.Tool == "" {
		return nil, problem.Invalid("tool: is required")
	}
	if len(req.Tool) > task.MaxName {
		return nil, problem.Invalid("tool: is longer than %d bytes", task.MaxName)
	}
	var parsed any
	var err error
	if len(req.Arguments) > 0 {
		parsed, err = canon.Parse(req.Arguments)
	}
	if err != nil {
		return nil, problem.Invalid("%v", canon.Within(err, "arguments"))
	}
	arguments, isObject := parsed.(map[string]any)
	if !isObject && parsed != nil {
		return nil, problem.Invalid("arguments: must be an object")
	}
	return arguments, validName("call_id", req.CallID)
}

// decide matches the call and asks OpenFGA, then in one transaction confirms
// that the task is live, spends the budget and writes the audit entry.
func (b *Broker) decide(ctx context.Context, t *task.Task, check task.Check, recall string, runnable func() error) (task.Decision, error) {
	check.Revision = t.Revision()
	if check.Call != nil && check.Forbidden == "" && !t.Status.Ended() {
		if err := b.confirm(ctx, t, &check); err != nil {
			return task.Decision{}, cmp.Or(callerGone(ctx), openFGADown(err))
		}
	}
	c, err := b.parts.Store.Update(ctx, t.ID, recall, func(t *task.Task, prior *task.CallRecord) (*task.Change, error) {
		if err := callerGone(ctx); err != nil {
			return nil, err
		}
		check.Prior = prior
		c, err := task.Step(t, check, b.now())
		if err == nil && c.Decision.Decision == task.Allow && !c.Decision.Repeat {
			err = runnable()
		}
		return c, err
	})
	if err != nil {
		return task.Decision{}, err
	}
	return c.Decision, nil
}

// confirm asks OpenFGA about each grant that the call lies within.
func (b *Broker) confirm(ctx context.Context, t *task.Task, check *task.Check) (err error) {
	if check.Ceiling.Stands(check.Tool) {
		check.Standing, err = b.canCall(ctx, t.ID, []string{grants.ToolObject(check.Tool)})
		return err
	}
	for _, m := range t.Matches(check.Call) {
		permission := &t.Grants[m.Grant].Permission
		if m.Confirmed, err = b.canCall(ctx, t.ID, permission.ObjectsFor(t.ID, check.Call)); err != nil {
			return err
		}
		if check.Matches = append(check.Matches, m); m.Confirmed && permission.MaxCalls == 0 {
			break // Nothing can use this one up.
		}
	}
	return nil
}

func (b *Broker) canCall(ctx context.Context, taskID string, objects []string) (bool, error) {
	for _, object := range objects {
		if allowed, err := b.parts.Tuples.Check(ctx, taskID, object, b.now()); !allowed {
			return false, err
		}
	}
	return true, nil
}
