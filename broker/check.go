package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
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
	return b.check(ctx, p, id, req, wait, false, func() error { return nil })
}

// check fails with runnable's error, and spends nothing, where it would allow a new call.
// Verbatim is set when the call will run as it was sent, and not as Remit gives it back.
func (b *Broker) check(ctx context.Context, p auth.Principal, id string, req task.CheckRequest, wait time.Duration,
	verbatim bool, runnable func() error) (task.Decision, error) {
	t, err := b.glance(ctx, p, toCheck, id)
	if err != nil {
		return task.Decision{}, err
	}
	arguments, err := parseArguments(req)
	if err := cmp.Or(err, b.checks.admit(id, "checks for one task")); err != nil {
		return task.Decision{}, err
	}
	recall := req.CallID // A fresh id has no record to look up.
	if req.CallID == "" {
		req.CallID = newID("c_")
	}
	for until := time.Now().Add(min(wait, MaxWait)); ; {
		began := time.Now()
		check := b.examine(ctx, t, req, arguments, verbatim)
		check.Actor = p.ID()
		c, err := b.decide(ctx, t, check, recall, runnable)
		if errors.Is(err, task.ErrStale) {
			if t, err = b.current(ctx, id); err == nil {
				continue
			}
		}
		if err != nil {
			if problem.Is(err, http.StatusServiceUnavailable) && ctx.Err() == nil {
				observe(b.metrics.checks, "", began, err)
			}
			return task.Decision{}, err
		}
		b.parts.Store.Tally(c)
		observe(b.metrics.checks, cmp.Or(string(c.Outcome()), "waiting"), began, nil)
		d := c.Decision
		if d.Decision != task.Wait || !time.Now().Before(until) {
			return d, nil
		}
		recall = req.CallID
		waits := func(t *task.Task) bool { return t.Awaits(d.ApprovalID) }
		if t, err = b.await(ctx, id, time.Until(until), waits); err != nil {
			return task.Decision{}, err
		} else if waits(t) {
			return d, nil
		}
	}
}

// examine works out all that depends on the call and the rules in force.
func (b *Broker) examine(ctx context.Context, t *task.Task, req task.CheckRequest, arguments map[string]any, verbatim bool) task.Check {
	rules := b.Rules()
	check := task.Check{CallID: req.CallID, Tool: req.Tool, Catalog: rules.Catalog, NewID: newApprovalID}
	check.Ceiling, _ = rules.Ceilings.For(t.Agent)
	call, err := grants.NewCall(rules.Catalog, req.Tool, arguments)
	if err != nil {
		check.Fault, check.Arguments = err.Error(), canon.Encode(arguments)
		check.Hash = grants.Hash(req.Tool, check.Arguments)
		return check
	}
	check.Arguments, check.Hash = call.Arguments, call.Hash
	check.Fault = rules.Upstreams.Drift(call.Tool)
	if verbatim && call.Rewritten != "" {
		check.Fault = fmt.Sprintf("the server could read %s differently from Remit; send it as %s",
			call.Rewritten, canon.Clip(fmt.Sprintf("%q", call.Values(call.Rewritten)[0].Text), 200))
	}
	if check.Fault != "" {
		return check
	}
	check.Call = call
	if t.Status.Ended() {
		return check // Its token may no longer cause a look-up or a read of the disk.
	}
	env := Environment(ctx, rules.Upstreams, t.User, t.Context)
	call.FollowLinks(env.Disk)
	if check.Forbidden, err = check.Ceiling.Forbids(call, env); err != nil {
		check.Barred = err.Error()
	}
	return check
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
func (b *Broker) decide(ctx context.Context, t *task.Task, check task.Check, recall string, runnable func() error) (*task.Change, error) {
	check.Revision = t.Revision()
	var outage error
	if check.Call != nil && check.Forbidden == "" && check.Barred == "" && !t.Status.Ended() && (t.ExpiresAt.IsZero() || b.now().Before(t.ExpiresAt)) {
		outage = openFGADown(b.confirm(ctx, t, &check))
	}
	step := func(t *task.Task, prior *task.CallRecord) (*task.Change, error) {
		// Another replica may have ended the task, and then OpenFGA does not matter.
		if err := cmp.Or(callerGone(ctx), outage); err != nil && !t.Status.Ended() {
			return nil, err
		}
		check.Prior = prior
		c, err := task.Step(t, check, b.now())
		if err == nil && c.Decision.Decision == task.Allow && !c.Decision.Repeat {
			err = runnable()
		}
		return c, err
	}
	c, err := b.update(ctx, t.ID, recall, step)
	if !errors.Is(err, task.ErrUntraced) {
		return c, err
	}
	trace := grants.NewTrace(t.ID, check.Call, t.Messages, t.Context)
	if err := b.parts.Store.Sightings(ctx, t.ID, trace.See); err != nil {
		return nil, err
	}
	check.Origins = append([]grants.Origin{}, trace...)
	return b.update(ctx, t.ID, recall, step)
}

// confirm asks OpenFGA about the task's user, and about each grant that the call lies within.
func (b *Broker) confirm(ctx context.Context, t *task.Task, check *task.Check) error {
	needs, fault := check.Call.UserNeeds(b.parts.UserType, t.User)
	lacked, err := b.lacking(ctx, needs...)
	switch {
	case fault != nil:
		check.Barred = fault.Error()
		return nil //nolint:nilerr // The call is denied, and that is audited.
	case err != nil:
		return err
	case lacked != nil:
		check.Barred = fmt.Sprintf("%s does not have %s on %s", t.User, lacked.Relation, lacked.Object)
		return nil
	case check.Ceiling.Stands(check.Tool):
		lacked, err = b.lacking(ctx, grants.CallTuple(t.ID, grants.ToolObject(check.Tool)))
		check.Standing = lacked == nil
		return err
	}
	for _, m := range t.Matches(check.Call, check.Catalog, check.Ceiling) {
		if lacked, err := b.lacking(ctx, m.Inherited...); err != nil {
			return err
		} else if lacked != nil {
			continue
		}
		permission := t.Grants[m.Grant].Permission
		var own []grants.Tuple
		for _, object := range permission.ObjectsFor(t.ID, check.Call) {
			own = append(own, grants.CallTuple(t.ID, object))
		}
		if lacked, err = b.lacking(ctx, own...); err != nil {
			return err
		}
		m.Confirmed = lacked == nil
		check.Matches = append(check.Matches, m)
		if m.Confirmed && permission.MaxCalls == 0 && !t.HasAsked(check.Tool) {
			break // Nothing can use this one up, or bar it.
		}
	}
	return nil
}

// lacking gives the first of the tuples that OpenFGA does not confirm, or nil.
func (b *Broker) lacking(ctx context.Context, tuples ...grants.Tuple) (*grants.Tuple, error) {
	for i := range tuples {
		if holds, err := b.parts.Tuples.Check(ctx, tuples[i], b.now()); !holds {
			return &tuples[i], err
		}
	}
	return nil, nil
}
