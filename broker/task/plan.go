package task

import (
	"errors"
	"time"

	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/grants"
)

// MaxMessages bounds the prompt and follow-ups of one task.
const MaxMessages = 200

// ErrStale says that the task changed after the event was worked out from it.
// The caller reads the task again and retries.
var ErrStale = errors.New("the task has changed")

// Ask is what a step needs in case it puts a question to a person.
type Ask struct {
	ID      string
	Timeout time.Duration
	// Lifts holds the ids of the denials that the question warns of.
	Lifts []string
}

// Message gives a task the admitted plan for a message: a new task its prompt,
// or an active one a follow-up.
type Message struct {
	Actor, Text string
	Permissions []grants.Permission
	Refused     []grants.Refusal
	// After is how many messages the task had when the plan was admitted.
	After int
	// Ask is nil when the plan is granted at once.
	Ask *Ask
	// Shadow grants the plan at once, whatever Ask says.
	Shadow bool
}

// TakesMessage says why a task cannot take a follow-up now.
func (t *Task) TakesMessage() error {
	switch {
	case t.Status == PendingApproval:
		return problem.Conflict("the task's plan still waits for approval")
	case t.Status.Ended():
		return problem.Conflict("the task is %s", t.Status)
	case len(t.Messages) >= MaxMessages:
		return problem.Conflict("the task has had %d messages; start a new one", MaxMessages)
	case t.count(Plan, Pending) >= MaxPending:
		return problem.Conflict("%d plans of this task already wait for approval", MaxPending)
	}
	return nil
}

func (e Message) apply(c *Change) error {
	first := len(c.Task.Messages) == 0
	if err := c.Task.TakesMessage(); err != nil && !first {
		return err
	}
	if e.After != len(c.Task.Messages) {
		return ErrStale
	}
	if all := append(c.Task.Held(), e.Permissions...); len(all) > grants.MaxPermissions || grants.Listed(all) > grants.MaxListed {
		return problem.Invalid("a task holds at most %d permissions, which list at most %d values in all", grants.MaxPermissions, grants.MaxListed)
	}
	t := c.edit()
	t.Messages, t.Refused = append(t.Messages, e.Text), append(t.Refused, e.Refused...)
	if first {
		t.CreatedAt = c.Now
	}
	entry := Entry{Type: MessageAdded, Actor: e.Actor, Permissions: ids(e.Permissions)}
	var asked *Approval
	t.Shadow, t.Unapproved = t.Shadow || e.Shadow, t.Unapproved || e.Shadow && e.Ask != nil
	if e.Ask == nil || e.Shadow {
		c.grant(e.Permissions...)
	} else {
		asked = c.raise(Approval{Kind: Plan, Permissions: e.Permissions, Refused: e.Refused}, *e.Ask)
	}
	if first {
		entry.Type = TaskCreated
		c.announce(entry)
	} else {
		c.log(entry)
	}
	if asked != nil {
		c.request(asked)
	}
	return nil
}

// grant records permissions whose tuples are then owed. The TTL runs from the
// first grant, since each tuple carries its end.
func (c *Change) grant(permissions ...grants.Permission) {
	t := c.edit()
	if t.ExpiresAt.IsZero() {
		t.ExpiresAt = c.Now.Add(time.Duration(t.TTL))
	}
	for _, p := range permissions {
		t.Grants = append(t.Grants, Grant{Permission: &p})
	}
}

func ids(permissions []grants.Permission) []string {
	out := make([]string, len(permissions))
	for i, p := range permissions {
		out[i] = p.ID
	}
	return out
}
