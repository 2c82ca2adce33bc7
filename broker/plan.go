package broker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/intent"
)

// AddMessage plans the user's next message. Only what it adds is granted or put
// to the user; budgets, yields and denials stay.
func (b *Broker) AddMessage(ctx context.Context, p auth.Principal, id string, req task.MessageRequest) (task.View, error) {
	t, err := b.open(ctx, p, toCreate, id)
	if err != nil {
		return task.View{}, err
	}
	if err := cmp.Or(task.ValidPrompt(req.Prompt), validPlan(req.Permissions, b.Rules().Catalog), t.TakesMessage()); err != nil {
		return task.View{}, err
	}
	message, err := b.plan(ctx, p, t, req.Prompt, req.Permissions)
	if err == nil {
		_, err = b.step(ctx, id, message)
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
func (b *Broker) plan(ctx context.Context, p auth.Principal, t *task.Task, text string, saved []grants.Proposed) (task.Message, error) {
	rules := b.Rules()
	message := task.Message{Actor: p.ID(), Text: text, Rules: rules.forTask(t), After: len(t.Messages), ApprovalID: newApprovalID()}
	proposal := intent.Proposal{Permissions: saved}
	if saved == nil {
		var err error
		proposal, err = b.propose(ctx, rules, t, text)
		if err != nil {
			return task.Message{}, err
		}
	}
	terms := t.Terms(message.Rules)
	terms.Environment = rules.environment(ctx, t)
	plan, refused := grants.Admit(proposal.Permissions, terms)
	message.Permissions = slices.DeleteFunc(plan, func(added grants.Permission) bool { return addsNothing(&added, terms) })
	message.Refused = slices.Concat(proposal.Refused, refused)
	_, message.Lifts = t.Denials(rules.Catalog)
	return message, callerGone(ctx)
}

// propose asks the planner.
func (b *Broker) propose(ctx context.Context, rules *Rules, t *task.Task, text string) (intent.Proposal, error) {
	if err := b.plans.admit(canon.User(t.User), "plans for one user"); err != nil {
		return intent.Proposal{}, err
	}
	began := time.Now()
	request := intent.Request{Prompt: text, Earlier: t.Said(), Context: t.Context, User: t.User, Held: t.Held(), Unattended: t.Mode == task.Autonomous,
		Offered: rules.offers(t)}
	proposal, err := rules.Planner.Plan(ctx, request)
	observe(b.metrics.plans, "planned", began, err)
	if err != nil {
		return intent.Proposal{}, plannerFault(err)
	}
	return proposal, nil
}

// addsNothing reports whether the task already holds a permission with no limit; a budget adds to those before it. One that
// has room for a denied call does add something: approving it again lifts the denial.
func addsNothing(added *grants.Permission, terms grants.Terms) bool {
	if slices.ContainsFunc(terms.Denials, func(d grants.Denial) bool { return added.MayAllow(d.Call) }) {
		return false
	}
	return slices.ContainsFunc(terms.Held, func(held grants.Permission) bool { return held.AdmitsSameAs(added) && held.MaxCalls == 0 })
}

func plannerFault(err error) error {
	kind := fault.ModelFailed
	switch {
	case errors.Is(err, intent.ErrTooLong):
		kind = fault.Invalid
	case errors.Is(err, intent.ErrTimeout):
		kind = fault.ModelTimedOut
	}
	return &fault.Fault{Kind: kind, Detail: "nothing was granted: " + err.Error(), Cause: err}
}
