package broker

import (
	"context"
	"encoding/json/jsontext"
	"slices"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// Mediation is one task as the gateway may use it. The gateway runs the calls
// itself, so it may report their results, which the agent's token alone may not.
type Mediation struct {
	TaskID, User string
	// Traces is set when every result matters, to tell a person where a target came from or to record it.
	Traces bool

	broker *Broker
	caller auth.Principal
}

// Mediate opens the task that a token belongs to.
func (b *Broker) Mediate(ctx context.Context, token string) (*Mediation, error) {
	p, err := b.Authenticate(ctx, token)
	if err != nil {
		return nil, err
	}
	if p.TaskID == "" {
		return nil, fault.New(fault.Forbidden, "the gateway takes a task's token, not that of the role %s", p.Role)
	}
	t, err := b.openCached(ctx, p, toCheck, p.TaskID)
	if err != nil {
		return nil, err
	}
	traces := t.Mode == task.Interactive || b.Rules().forTask(t).Ceiling.Records()
	return &Mediation{TaskID: t.ID, User: t.User, Traces: traces, broker: b, caller: p}, nil
}

// Live is an error once the task has ended.
func (m *Mediation) Live(ctx context.Context) error {
	t, err := m.broker.current(ctx, m.TaskID)
	if err == nil && t.Status.Ended() {
		err = fault.New(fault.Forbidden, "the task is %s", t.Status)
	}
	return err
}

// Tools lists what the task can hope to call: all that the ceiling allows when a
// person can be asked or in shadow mode, and otherwise its plan's tools and those that need no plan.
// A child was given its plan in order to be narrow, so its list keeps to that even when a person can be asked.
func (m *Mediation) Tools(ctx context.Context) ([]*catalog.Tool, error) {
	rules := m.broker.Rules()
	t, err := m.broker.open(ctx, m.caller, toRead, m.TaskID)
	if err != nil || t.Status.Ended() {
		return nil, err
	}
	ceiling, _ := rules.Ceilings.For(t.Agent)
	offered := rules.offers(t)
	var plans [][]grants.Permission
	switch {
	case ceiling.Shadow:
	case t.Mode != task.Interactive:
		for _, member := range t.Line() {
			plans = append(plans, member.Held())
		}
	case t.IsChild():
		plans = append(plans, t.Held())
	}
	return slices.DeleteFunc(slices.Clone(rules.Catalog.Tools), func(tool *catalog.Tool) bool {
		unplanned := slices.ContainsFunc(plans, func(plan []grants.Permission) bool {
			return !slices.ContainsFunc(plan, func(p grants.Permission) bool { return p.Tool == tool.Name })
		})
		needsNoPlan := ceiling.IsStanding(tool.Name) || tool.Effect == catalog.Read && ceiling.LetsLookAround(tool.Name)
		return !offered(tool) || rules.Upstreams.Drift(tool) != "" || unplanned && !needsNoPlan
	}), nil
}

// Check is [Broker.Check] for a call that a runner of the caller's will run.
func (m *Mediation) Check(ctx context.Context, req task.CheckRequest, wait time.Duration, runner Runner) (Checked, error) {
	return m.broker.check(ctx, m.caller, m.TaskID, req, wait, runner)
}

// Report is [Broker.Report], for a result that came from an upstream.
func (m *Mediation) Report(ctx context.Context, callID string, result jsontext.Value) (task.Receipt, error) {
	return m.broker.Report(ctx, enforcerOf(m.TaskID, m.caller), m.TaskID, task.ResultRequest{CallID: callID, Result: result})
}

// enforcerOf gives the principal by which the gateway or a hook acts on one task for its caller.
func enforcerOf(taskID string, caller auth.Principal) auth.Principal {
	return auth.Principal{Name: caller.Name, Role: auth.Enforcer, TaskID: taskID}
}
