package slack

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/remit/remit/approvals/wording"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
)

var (
	errNotAsked = fault.New(fault.Forbidden, "this request is not yours to answer in Slack")
	errNotSeen  = fault.New(fault.Forbidden, "this is too long to show whole in Slack; read it in the console")
)

// answer handles a click. Only an answer's button does anything: ticks are read when that is pressed.
func (c *Channel) answer(ctx context.Context, click slack.InteractionCallback) {
	for _, button := range click.ActionCallback.BlockActions {
		if button.ActionID != denyAction && !strings.HasPrefix(button.ActionID, approveAction) {
			continue
		}
		err := c.decide(ctx, click, button)
		if err == nil {
			continue
		}
		c.Log.Warn("a click in Slack gave no verdict", "member", click.User.ID, "team", click.Team.ID, "error", err)
		var l layout
		l.say("Your click did not count. " + wording.Sentence(fault.Of(err).Detail))
		if _, err := c.api.PostEphemeralContext(ctx, click.Container.ChannelID, click.User.ID, l.content("Your click did not count.")); err != nil {
			c.Log.Warn("could not say in Slack why a click did not count", "error", err)
		}
	}
}

// decide gives a button's verdict as the person who pressed it. It needs nothing but the click
// and the record, so any replica can take it, and a repeat changes nothing.
func (c *Channel) decide(ctx context.Context, click slack.InteractionCallback, button *slack.BlockAction) error {
	a, err := c.Broker.Approval(ctx, reader, button.Value)
	if err != nil {
		return err
	}
	person, err := c.clicker(ctx, click, a)
	if err != nil {
		return err
	}
	// The message is not yet known if a replica died just after sending it.
	message := store.Message{Conversation: click.Container.ChannelID, ID: click.Container.MessageTs, Person: person.Name}
	if err := c.Store.SaveMessage(c.Name(), a.ID, message); err != nil {
		return err
	}
	verdict, err := c.verdict(ctx, a, person, button.ActionID, click.BlockActionState)
	if err == nil {
		_, err = c.Broker.Decide(ctx, person.Principal, a.ID, verdict)
	}
	if unwritten := c.refresh(ctx, a.ID); unwritten != nil {
		c.Log.Warn("could not write an outcome to Slack after a click", "approval", a.ID, "error", unwritten)
	}
	return err
}

// clicker gives the person who clicked, if the approval is put to them. It goes by the config and the workspace as they are now.
func (c *Channel) clicker(ctx context.Context, click slack.InteractionCallback, a task.ApprovalView) (recipient, error) {
	team, noTeam := c.team(ctx)
	people, _, noPeople := c.recipients(ctx, a)
	if err := errors.Join(noTeam, noPeople); err != nil {
		return recipient{}, fault.Outage("Slack", err)
	}
	i := slices.IndexFunc(people, func(r recipient) bool { return r.memberID == click.User.ID && r.mayClick })
	if i < 0 || click.Team.ID != team {
		return recipient{}, errNotAsked
	}
	return people[i], nil
}

func (c *Channel) verdict(ctx context.Context, a task.ApprovalView, person recipient, action string, state *slack.BlockActionStates) (task.Verdict, error) {
	scope, approves := strings.CutPrefix(action, approveAction)
	if !approves {
		return task.Verdict{Decision: task.Reject}, nil
	}
	q, err := c.question(ctx, a, person.Name)
	switch {
	case err != nil:
		return task.Verdict{}, err
	case !q.whole().fits():
		return task.Verdict{}, errNotSeen
	case a.Kind == task.Plan:
		return planVerdict(a, state)
	}
	return task.Verdict{Decision: task.Approve, Scope: scope}, nil
}
