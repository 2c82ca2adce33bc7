package broker

import (
	"cmp"
	"context"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// Runner describes whoever runs a call once it is allowed. The zero value is a caller
// that is always ready, and runs the arguments that the check gives back.
type Runner struct {
	// Ready, unless nil, reports without I/O whether the runner could run the call now, under some rules.
	Ready func(*Rules) bool
	// Prepare readies the runner for a call that is about to be allowed. When it fails,
	// the check fails with its error and spends nothing.
	Prepare func(context.Context, *Rules) error
	// Verbatim is set for a proxy that can only pass a call on as it was sent.
	Verbatim bool
	// AnswerOnly is set for a caller whose protocol has only a yes or a no, and that may never look at the checked arguments.
	AnswerOnly bool
	// AsksUser is set for a host that puts a pending call to its user itself.
	AsksUser bool
}

// checking is one request for a check while it is served.
type checking struct {
	task.CheckRequest
	actor     string
	arguments map[string]any
	runner    Runner
	// knownID is the call's id if the store may have a record of it, and is empty for an id that Remit has just made.
	knownID string
	// rules are those by which the call was last judged.
	rules *Rules
}

// Checked is a decision, with the rules that it was made by. The call must be run under those.
type Checked struct {
	task.Decision
	Rules *Rules
}

// Check decides a call, and returns once the decision is in the audit log. A
// call that is pending waits that long for its verdict. Nothing is spent for a
// caller that has gone.
func (b *Broker) Check(ctx context.Context, p auth.Principal, id string, req task.CheckRequest, wait time.Duration) (task.Decision, error) {
	checked, err := b.check(ctx, p, id, req, wait, Runner{})
	return checked.Decision, err
}

// Evaluate is [Broker.Check] for a caller that may run the call as it was sent. It does not wait.
func (b *Broker) Evaluate(ctx context.Context, p auth.Principal, id string, req task.CheckRequest) (task.Decision, error) {
	checked, err := b.check(ctx, p, id, req, 0, Runner{AnswerOnly: true})
	return checked.Decision, err
}

func (b *Broker) check(ctx context.Context, p auth.Principal, id string, req task.CheckRequest, wait time.Duration, runner Runner) (Checked, error) {
	c := &checking{CheckRequest: req, actor: p.ID(), runner: runner, knownID: req.CallID, rules: b.Rules()}
	t, err := b.openCached(ctx, p, toCheck, id)
	if err == nil {
		c.arguments, err = parseArguments(req)
	}
	if err == nil {
		err = b.checks.admit(t.RootID(), "checks for one task")
	}
	if err != nil {
		return Checked{Rules: c.rules}, err
	}
	if c.CallID == "" {
		c.CallID = newID("c_")
	}
	d, err := b.decideOrWait(ctx, t, c, time.Now().Add(min(wait, MaxWait)))
	return Checked{d, c.rules}, err
}

// decideOrWait decides a pending call again once its verdict has come.
func (b *Broker) decideOrWait(ctx context.Context, t *task.Task, c *checking, until time.Time) (task.Decision, error) {
	for {
		d, err := b.decide(ctx, t, c)
		if err != nil || d.Decision != task.Wait || !time.Now().Before(until) {
			return d, err
		}
		c.knownID = c.CallID
		waits := func(t *task.Task) bool { return t.Awaits(d.ApprovalID) }
		t, err = b.await(ctx, t.ID, time.Until(until), waits)
		if err != nil {
			return task.Decision{}, err
		}
		if waits(t) {
			return d, nil
		}
	}
}

// decide records a decision on the call. It tries again, on the task as it is then, only when
// something changed the task between the check's preparation and its transaction.
func (b *Broker) decide(ctx context.Context, t *task.Task, c *checking) (task.Decision, error) {
	began := time.Now()
	change, err := b.prepareAndRecord(ctx, t, c)
	for err == nil && change.Unprepared {
		change, err = b.prepareAndRecord(ctx, change.Task, c)
	}
	if err != nil {
		if fault.Is(err, fault.Unavailable) && ctx.Err() == nil {
			observe(b.metrics.checks, "", began, err)
		}
		return task.Decision{}, err
	}
	observe(b.metrics.checks, cmp.Or(string(change.Outcome.Category()), "waiting"), began, nil)
	return change.Decision, nil
}

// prepareAndRecord does all of a check's I/O first. One transaction then judges the call on the
// task as it is stored, so that a revocation or a spent budget is never missed.
func (b *Broker) prepareAndRecord(ctx context.Context, t *task.Task, c *checking) (*task.Change, error) {
	check, outage := b.gather(ctx, t, c)
	var unready error
	check.Runnable = c.runner.Ready == nil || c.runner.Ready(c.rules)
	if outage == nil && !check.Runnable && check.Outcome(t).Answer == task.Allow {
		// A refused call starts no server. A start can take minutes, so the facts are gathered again after it.
		unready = c.runner.Prepare(ctx, c.rules)
		check, outage = b.gather(ctx, t, c)
		check.Runnable = unready == nil
	}
	if outage == nil && check.Outcome(t).Asks {
		check.Question, outage = b.question(ctx, t.Root(), check)
	}
	if check.Question != nil {
		check.Question.Call.AskedInHost = c.runner.AsksUser
	}
	change, err := b.update(ctx, t.ID, c.knownID, func(t *task.Task, prior *task.CallRecord) (*task.Change, error) {
		// Another replica may have ended the task, and the denial of its call needs nothing else.
		if err := cmp.Or(callerGone(ctx), outage); err != nil && !t.IsOver() {
			return nil, err
		}
		check.Facts.Prior = prior
		return task.Step(t, check, b.now())
	})
	if err == nil && change.Unprepared && change.Outcome.Answer == task.Allow && unready != nil {
		return nil, unready
	}
	return change, err
}

// question prepares what a person is asked, with where each of the call's targets came from. The task is a root.
func (b *Broker) question(ctx context.Context, t *task.Task, check task.Check) (*task.Approval, error) {
	trace := grants.NewTrace(t.ID, check.Attempt.Call, t.Said(), t.Context)
	err := b.parts.Store.Sightings(ctx, t.ID, trace.See)
	return t.Question(newApprovalID(), check.Attempt.Call, check.Rules, trace, b.Rules().environment(ctx, t).Lookups), err
}

func parseArguments(req task.CheckRequest) (map[string]any, error) {
	if req.Tool == "" {
		return nil, fault.New(fault.Invalid, "tool: is required")
	}
	if len(req.Tool) > task.MaxName {
		return nil, fault.New(fault.Invalid, "tool: is longer than %d bytes", task.MaxName)
	}
	var parsed any
	var err error
	if len(req.Arguments) > 0 {
		parsed, err = canon.Parse(req.Arguments)
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "%v", located.Within(err, "arguments"))
	}
	arguments, isObject := parsed.(map[string]any)
	if !isObject && parsed != nil {
		return nil, fault.New(fault.Invalid, "arguments: must be an object")
	}
	return arguments, validName("call_id", req.CallID)
}
