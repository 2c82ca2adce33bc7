package task

import (
	"encoding/json/v2"
	"slices"
	"time"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants"
)

// MaxMessages bounds the prompt and follow-ups of one task.
const MaxMessages = 200

// Message gives a task the admitted plan for a message: a new task its prompt,
// or an active one a follow-up.
type Message struct {
	Actor, Text string
	Permissions []grants.Permission
	// Unasked holds permissions that are granted at once, even while the others wait for a verdict.
	Unasked []grants.Permission
	Refused []grants.Refusal
	Rules   Rules
	// After is how many messages the task had when the plan was admitted.
	After int
	// ApprovalID is the id for the approval, if the plan needs one.
	ApprovalID string
	// Lifts holds the ids of the denials that the plan's warnings speak of.
	Lifts []string
	// Unapprovable says why nobody could approve a new task, which only shadow mode lets start, or is empty.
	Unapprovable string
}

// TakesMessage says why a task cannot take a follow-up now.
func (t *Task) TakesMessage() error {
	switch {
	case t.IsChild():
		return fault.New(fault.Conflict, "a child takes no messages; send the user's to its root, %s", t.RootID())
	case t.Status == PendingApproval:
		return fault.New(fault.Conflict, "the task's plan still waits for approval")
	case t.Status.Ended():
		return fault.New(fault.Conflict, "the task is %s", t.Status)
	case len(t.Messages) >= MaxMessages:
		return fault.New(fault.Conflict, "the task has had %d messages; start a new one", MaxMessages)
	case t.count(Plan, Pending) >= MaxPending:
		return fault.New(fault.Conflict, "%d plans of this task already wait for approval", MaxPending)
	}
	return nil
}

func (e Message) apply(c *Change) error {
	first := len(c.Task.Messages) == 0
	if err := c.Task.TakesMessage(); err != nil && !first {
		return err
	}
	if e.After != len(c.Task.Messages) {
		return fault.New(fault.Conflict, "another message reached the task first; send this one again")
	}
	all := slices.Concat(c.Task.Held(), e.Unasked, e.Permissions)
	if len(all) > grants.MaxPermissions || grants.Listed(all) > grants.MaxListed {
		return fault.New(fault.Invalid, "a task holds at most %d permissions, which list at most %d values in all", grants.MaxPermissions, grants.MaxListed)
	}
	if c.Task.IsChild() {
		if err := c.join(); err != nil {
			return err
		}
	}
	c.noteMode(e.Rules.Ceiling.Shadow)
	t, ceiling := c.edit(), e.Rules.Ceiling
	t.Messages = append(t.Messages, e.Text)
	t.Refused = append(t.Refused, e.Refused...)
	needsApproval := t.Mode == Interactive && !t.IsChild() && !ceiling.AutoApproves(e.Permissions)
	if ceiling.Shadow {
		t.Unapproved = t.Unapproved || needsApproval
	}
	if len(e.Unasked) > 0 {
		c.grant(e.Rules, e.Unasked...)
	}
	var asked *Approval
	if needsApproval && !ceiling.Shadow {
		asked = c.raise(Approval{ID: e.ApprovalID, Kind: Plan, Permissions: e.Permissions, Refused: e.Refused, Lifts: e.Lifts}, ceiling.ApprovalTimeout)
	} else {
		c.grant(e.Rules, e.Permissions...)
	}
	entry := Entry{Type: MessageAdded, Actor: e.Actor, Message: e.After, Permissions: ids(slices.Concat(e.Unasked, e.Permissions))}
	if first {
		t.CreatedAt, entry.Type = c.Now, TaskCreated
		if ceiling.Records() {
			entry.Content, _ = json.Marshal(t.Context) // It was read from JSON.
		}
		c.announce(entry)
	} else {
		c.log(entry)
	}
	if ceiling.Shadow {
		e.rehearse(c, needsApproval)
	}
	if asked != nil {
		c.request(asked)
	}
	return nil
}

// grant records permissions whose tuples are then owed. The TTL runs from the
// first grant, since each tuple carries its end.
func (c *Change) grant(rules Rules, permissions ...grants.Permission) {
	t := c.edit()
	if t.ExpiresAt.IsZero() {
		t.ExpiresAt = c.Now.Add(time.Duration(t.TTL))
	}
	for _, p := range permissions {
		t.Grants = append(t.Grants, Grant{Permission: &p})
	}
	// A new read can widen what a held or waiting `from` admits, and neither may go on showing the narrower words.
	terms := grants.Terms{Catalog: rules.Catalog, Ceiling: rules.Ceiling, Held: t.granted()}
	for i, g := range t.Grants {
		t.Grants[i].Permission = terms.Reword(g.Permission)
	}
	terms.Held = t.Held()
	for i, a := range t.Approvals {
		if a.Kind != Plan || a.Status != Pending {
			continue
		}
		reworded := make([]grants.Permission, len(a.Permissions))
		for j := range a.Permissions {
			reworded[j] = *terms.Reword(&a.Permissions[j])
		}
		t.Approvals[i].Permissions = reworded
	}
}

func ids(permissions []grants.Permission) []string {
	out := make([]string, len(permissions))
	for i, p := range permissions {
		out[i] = p.ID
	}
	return out
}
