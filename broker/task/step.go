package task

import (
	"cmp"
	"encoding/json/jsontext"
	"slices"
	"time"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
)

// Event is something that happens to a task.
type Event interface{ apply(c *Change) error }

// Change is one step's outcome. All of it is stored together, or none.
type Change struct {
	// Task is the next state, and Edited says whether its record differs.
	Task   *Task
	Edited bool
	Now    time.Time
	// Ancestors holds what the step does to a child's ancestors, from the root down.
	Ancestors []*Change
	// journal is the child's change, when this is an ancestor's. It takes all the step's entries and notices, so that they stay in order.
	journal *Change

	Entries []Entry
	Notices []Notice
	// Approvals holds the ids of those that were raised or concluded.
	Approvals []string
	// Arguments belongs to the escalation that was raised.
	Arguments jsontext.Value
	// Spend is the permission whose count went up.
	Spend     string
	Call      *CallRecord
	Yields    []grants.Yielded
	Sightings grants.Sightings
	// Aliases holds more keys by which a search finds the call that was checked.
	Aliases []string

	// Outcome is that of a [Check]. When Unprepared is set it was not recorded, and the check must be prepared anew.
	Outcome    Outcome
	Unprepared bool
	// Decision answers a [Check], and Receipt a [Result].
	Decision Decision
	Receipt  Receipt
}

// Entry is one row of the audit log. It holds targets, and content only where the policy records.
type Entry struct {
	Seq int64 `json:"seq,omitzero"`
	// TaskID, User and Agent are filled in when the entry is read. Before that, TaskID is set only on an
	// entry that belongs to another member of the family than the task that took the step.
	TaskID string `json:"task_id,omitempty"`
	User   string `json:"user,omitempty"`
	Agent  string `json:"agent,omitempty"`

	At   time.Time `json:"at"`
	Type string    `json:"type"`
	// Actor is the principal that caused it, or empty for the broker itself.
	Actor       string                    `json:"actor,omitempty"`
	Status      string                    `json:"status,omitempty"`
	Tool        string                    `json:"tool,omitempty"`
	CallID      string                    `json:"call_id,omitempty"`
	Targets     map[string][]canon.Scalar `json:"targets,omitempty"`
	Decision    Answer                    `json:"decision,omitempty"`
	Would       Answer                    `json:"would,omitempty"`
	Code        Code                      `json:"code,omitempty"`
	Repeat      bool                      `json:"repeat,omitzero"`
	Reason      string                    `json:"reason,omitempty"`
	Permissions []string                  `json:"permissions,omitempty"`
	ApprovalID  string                    `json:"approval_id,omitempty"`
	// Message numbers a follow-up among its task's, from 1.
	Message int `json:"message,omitzero"`
	// Remedy is set when a change of the rules would have spared what enforcing would have stopped.
	Remedy *grants.Remedy `json:"remedy,omitzero"`
	// Content is a new task's context, an allowed call's arguments or a reported result.
	Content jsontext.Value `json:"content,omitzero"`
}

// Notice is an event to publish. Its data is a [View] or an [ApprovalView].
type Notice struct {
	Type string
	Data any
}

// The types of notices, which audit entries share.
const (
	TaskCreated       = "task.created"
	TaskActivated     = "task.activated"
	TaskUpdated       = "task.updated"
	TaskEnded         = "task.ended"
	ApprovalRequested = "approval.requested"
	ApprovalDecided   = "approval.decided"
	// ApprovalUpdated is for a review that still waits: someone has agreed, or its rules have changed.
	ApprovalUpdated = "approval.updated"
)

// The types that only audit entries have.
const (
	MessageAdded  = "task.message"
	CallChecked   = "call.checked"
	CallReported  = "call.reported"
	TuplesDeleted = "tuples.deleted"
)

// Step applies the passing of time and then an event. On an error nothing changes.
func Step(t *Task, event Event, now time.Time) (*Change, error) {
	c := &Change{Task: t, Now: now}
	c.beginAncestors()
	c.catchUp()
	c.relink()
	if err := event.apply(c); err != nil {
		return nil, err
	}
	c.followAncestors()
	c.relink()
	return c, nil
}

// Changed reports whether the step changed the task's record, budgets or yields.
func (c *Change) Changed() bool { return c.Edited || c.Spend != "" || len(c.Yields) > 0 }

// catchUp applies what has happened since the task's record was written.
func (c *Change) catchUp() {
	c.followParent()
	if c.Task.pastDeadline(c.Now) {
		c.passTime()
	}
}

// edit gives a copy of the task that this step may change.
func (c *Change) edit() *Task {
	if !c.Edited {
		next := *c.Task
		next.Grants, next.Approvals = slices.Clone(next.Grants), slices.Clone(next.Approvals)
		next.Messages, next.Refused = slices.Clip(next.Messages), slices.Clip(next.Refused)
		c.Task, c.Edited = &next, true
	}
	return c.Task
}

func (c *Change) log(e Entry) {
	e.At = c.Now
	if c.journal != nil {
		e.TaskID = cmp.Or(e.TaskID, c.Task.ID)
	}
	journal := cmp.Or(c.journal, c)
	journal.Entries = append(journal.Entries, e)
}

func (c *Change) publish(n Notice) {
	journal := cmp.Or(c.journal, c)
	journal.Notices = append(journal.Notices, n)
}

// announce logs a transition of the task and publishes it.
func (c *Change) announce(e Entry) {
	e.Status = string(c.Task.Status)
	c.log(e)
	c.publish(Notice{e.Type, c.Task.View()})
}

func (c *Change) passTime() {
	t := c.edit()
	for i := range t.Approvals {
		if a := &t.Approvals[i]; a.Status == Pending && !c.Now.Before(a.Deadline) {
			c.conclude(a, TimedOut, "", "nobody answered before the deadline")
		}
	}
	if t.Expired(c.Now) {
		c.end(Expired, "", "its time ran out")
	}
}

func (c *Change) end(status Status, actor, reason string) { c.endAt(c.Now, status, actor, reason) }

func (c *Change) endAt(at time.Time, status Status, actor, reason string) {
	if c.Task.Status.Ended() {
		return
	}
	t := c.edit()
	t.Status, t.Reason, t.EndedAt, t.Cleaned = status, reason, at, len(t.Grants) == 0 && t.Descendants == 0
	for i := range t.Approvals {
		if a := &t.Approvals[i]; a.Status == Pending {
			c.conclude(a, Withdrawn, "", "the task ended")
		}
	}
	if t.IsChild() {
		c.root().withdrawQuestionsUnder(t.ID)
	}
	c.announce(Entry{Type: TaskEnded, Actor: actor, Reason: reason})
}

// Tick is the passing of time alone.
type Tick struct{}

func (Tick) apply(*Change) error { return nil }

// End ends a task. An ended one stays as it is.
type End struct {
	Status        Status
	Actor, Reason string
}

func (e End) apply(c *Change) error {
	c.end(e.Status, e.Actor, e.Reason)
	return nil
}

// Written confirms the tuples of the task's first Grants grants.
type Written struct{ Grants int }

func (e Written) apply(c *Change) error {
	if !c.Task.OwesWrite() {
		return nil
	}
	t := c.edit()
	entry := Entry{Type: TaskUpdated}
	for i, g := range t.Grants[:e.Grants] {
		if !g.Written {
			t.Grants[i].Written = true
			entry.Permissions = append(entry.Permissions, g.Permission.ID)
		}
	}
	if t.Status == PendingApproval {
		t.Status, entry.Type = Active, TaskActivated
	}
	c.announce(entry)
	return nil
}

// Deleted confirms that an ended task's tuples are gone.
type Deleted struct{}

func (Deleted) apply(c *Change) error {
	if c.Task.OwesDelete() {
		c.edit().Cleaned = true
		c.log(Entry{Type: TuplesDeleted})
	}
	return nil
}
