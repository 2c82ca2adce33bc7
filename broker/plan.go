package broker

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/intent"
)

// AddMessage plans the user's next message. Only what it adds is granted or put
// to the user; budgets, yields and denials stay.
func (b *Broker) AddMessage(ctx context.Context, p auth.Principal, id string, req task.MessageRequest) (task.View, error) {
	t, err := b.open(ctx, p, toCreate, id)
	if err != nil {
		return task.View{}, err
	}
	if err := cmp.Or(task.ValidPrompt(req.Prompt), t.TakesMessage()); err != nil {
		return task.View{}, err
	}
	message, err := b.plan(ctx, p, t, req.Prompt, nil)
	if err == nil {
		_, err = b.step(ctx, id, message)
	}
	if errors.Is(err, task.ErrStale) {
		err = problem.Conflict("another message reached the task first; send this one again")
	}
	if err == nil {
		t, err = b.writeOwed(ctx, id)
	}
	if err != nil {
		return task.View{}, err
	}
	return t.View(), nil
}

// plan works out what a message adds to a task, from a saved plan unless that is nil.
func (b *Broker) plan(ctx context.Context, p auth.Principal, t *task.Task, text string, saved []grants.Permission) (task.Message, error) {
	rules := b.Rules()
	ceiling, _ := rules.Ceilings.For(t.Agent)
	proposal := intent.Proposal{Permissions: saved}
	if saved == nil {
		began, err := time.Now(), b.plans.admit(t.User, "plans for one user")
		if err != nil {
			return task.Message{}, err
		}
		proposal, err = rules.Planner.Plan(ctx, intent.Request{Prompt: text, Earlier: t.Messages, Context: t.Context, Offered: ceiling.Offers})
		if observe(b.metrics.plans, "planned", began, err); err != nil {
			return task.Message{}, plannerFault(err)
		}
	}
	held := t.Held()
	denials, denialIDs := t.Denials(rules.Catalog)
	plan, refused := grants.Admit(proposal.Permissions, grants.Terms{
		Catalog: rules.Catalog, Ceiling: ceiling, Attended: t.Mode == task.Interactive, Held: held,
		Environment: Environment(ctx, rules.Upstreams, t.User, t.Context), Denials: denials, Declined: t.Declined(),
	})
	plan = slices.DeleteFunc(plan, func(added grants.Permission) bool {
		return slices.ContainsFunc(held, func(h grants.Permission) bool {
			// What the user has denied under a held permission can only be lifted by approving it again.
			return h.Tool == added.Tool && h.Exact == "" && h.Effect == added.Effect && t.HasBudget(&h) &&
				!slices.ContainsFunc(denials, func(d grants.Denial) bool { return added.MayAllow(d.Call) }) &&
				reflect.DeepEqual(constraints(h), constraints(added))
		})
	})
	message := task.Message{Actor: p.ID(), Text: text, Permissions: plan, Refused: append(proposal.Refused, refused...),
		After: len(t.Messages), Shadow: ceiling.Shadow}
	if t.Mode == task.Interactive && !ceiling.AutoApproves(plan) {
		message.Ask = &task.Ask{ID: newApprovalID(), Timeout: ceiling.ApprovalTimeout, Lifts: denialIDs}
	}
	return message, callerGone(ctx)
}

// constraints gives what a permission's arguments admit, however it was worded.
func constraints(p grants.Permission) map[string]grants.Constraint {
	out := map[string]grants.Constraint{}
	for path, c := range p.Arguments {
		c.Name, c.Resolved = nil, nil
		out[path] = c
	}
	return out
}

func plannerFault(err error) error {
	status := http.StatusBadGateway
	switch {
	case errors.Is(err, intent.ErrTooLong):
		status = http.StatusUnprocessableEntity
	case errors.Is(err, intent.ErrTimeout):
		status = http.StatusGatewayTimeout
	}
	fault := problem.New(status, "nothing was granted: %v", err)
	fault.Cause = err
	return fault
}
