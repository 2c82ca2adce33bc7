package slack

import (
	"context"
	"encoding/json/v2"
	"errors"
	"slices"

	"github.com/slack-go/slack"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
)

// Send brings Slack up to date with an event's approval. It goes by the approval as it is
// now, so an event that comes late or twice asks nobody about what is settled.
func (c *Channel) Send(ctx context.Context, event store.Event) error {
	var about struct {
		Data struct {
			ID string `json:"id"`
		} `json:"data"`
	}
	if err := json.Unmarshal(event.Body, &about); err != nil {
		return err
	}
	a, err := c.Broker.Approval(ctx, reader, about.Data.ID)
	switch {
	case fault.Is(err, fault.NotFound): // Retention has taken its task.
		return nil
	case err != nil:
		return err
	case a.Status == task.Pending:
		err = c.ask(ctx, a)
	}
	return asBusy(errors.Join(err, c.refresh(ctx, a.ID)))
}

// ask sends a message to each recipient who has none yet.
func (c *Channel) ask(ctx context.Context, a task.ApprovalView) error {
	if a.AskedInHost && a.Review == nil {
		return nil
	}
	sent, err := c.Store.Messages(ctx, c.Name(), a.ID)
	if err != nil {
		return err
	}
	people, missing, err := c.recipients(ctx, a)
	if len(missing) > 0 {
		c.Log.Warn("not asked in Slack, as they map to no approver with a member id of their own; see slack.users", "people", missing, "approval", a.ID)
	}
	for _, person := range people {
		if !slices.ContainsFunc(sent, func(m store.Message) bool { return person.Is(m.Person) }) {
			err = errors.Join(err, c.post(ctx, a, person))
		}
	}
	return err
}

func (c *Channel) post(ctx context.Context, a task.ApprovalView, to recipient) error {
	q, err := c.question(ctx, a, to.Name)
	if err != nil {
		return err
	}
	m := store.Message{Person: to.Name}
	err = q.deliver(func(content slack.MsgOption) (err error) {
		m.Conversation, m.ID, err = c.api.PostMessageContext(ctx, to.memberID, content)
		return err
	})
	if err != nil {
		return err
	}
	return c.Store.SaveMessage(c.Name(), a.ID, m)
}

// refresh writes what has become of an approval into its messages. Another replica may be
// doing the same, so it ends only once what it wrote still holds.
func (c *Channel) refresh(ctx context.Context, approvalID string) error {
	messages, err := c.Store.Messages(ctx, c.Name(), approvalID)
	if err != nil || len(messages) == 0 {
		return err
	}
	for written := ""; ; {
		a, err := c.Broker.Approval(ctx, reader, approvalID)
		if err != nil || outcome(a) == written {
			return err
		}
		for _, m := range messages {
			err = errors.Join(err, c.update(ctx, a, m))
		}
		if err != nil {
			return err
		}
		written = outcome(a)
	}
}

// lostMessage holds Slack's codes for a message that can never be written to again.
var lostMessage = []string{"message_not_found", "channel_not_found", "cant_update_message", "edit_window_closed"}

func (c *Channel) update(ctx context.Context, a task.ApprovalView, m store.Message) error {
	q, err := c.question(ctx, a, m.Person)
	if err != nil {
		return err
	}
	err = q.deliver(func(content slack.MsgOption) error {
		_, _, _, err := c.api.UpdateMessageContext(ctx, m.Conversation, m.ID, content)
		return err
	})
	if err == nil && a.Status != task.Pending || slices.Contains(lostMessage, refusal(err)) {
		return c.Store.ForgetMessage(c.Name(), a.ID, m)
	}
	return err
}

// question readies an approval to be shown to a person.
func (c *Channel) question(ctx context.Context, a task.ApprovalView, person string) (question, error) {
	t, err := c.Broker.Task(ctx, reader, a.TaskID, 0)
	_, _, mayClick := c.approver(person)
	return question{ApprovalView: a, viewer: auth.Principal{Name: person}, mayClick: mayClick,
		addition: a.Status == task.Pending && t.Status == task.Active, link: c.BaseURL + "/console/approvals/" + a.ID}, err
}
