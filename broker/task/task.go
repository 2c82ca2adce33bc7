// Package task is the life of a task as a pure state machine. [Step] gives the
// next state, and the work still owed is derived from stored state, so recovery
// after a crash is the normal path. It keeps these laws:
//
//   - An ended task never revives, and expiry needs no sweeper.
//   - Each person's first verdict wins, it grants no more than was shown, and silence denies.
//   - A child can do nothing that its parent cannot, and does not outlive it.
//   - Every transition and decision comes with its audit entry.
package task

import (
	"slices"
	"time"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
)

// Mode says whether a person is there to ask.
type Mode string

// The modes.
const (
	Interactive Mode = "interactive"
	Autonomous  Mode = "autonomous"
)

// Status is where a task is in its life.
type Status string

// The statuses. All but the first two are final.
const (
	PendingApproval Status = "pending_approval"
	Active          Status = "active"
	Completed       Status = "completed"
	Denied          Status = "denied"
	Cancelled       Status = "cancelled"
	Revoked         Status = "revoked"
	Expired         Status = "expired"
	Failed          Status = "failed"
)

// Statuses lists every status.
var Statuses = []Status{PendingApproval, Active, Completed, Denied, Cancelled, Revoked, Expired, Failed}

// Ended reports whether a status is final.
func (s Status) Ended() bool { return s != PendingApproval && s != Active }

// Task is a task's record. A stored one is never changed: [Step] makes a copy.
type Task struct {
	ID string
	// Owner is the principal that created the task.
	Owner  string
	User   string
	Agent  string
	Mode   Mode
	Status Status
	// Reason says why the task ended.
	Reason string
	// Messages holds the prompt and the user's follow-ups.
	Messages []string
	// Conversation is set when the task is one prompt of a conversation with a coding agent. Earlier then
	// holds the latest of the prompts before it.
	Conversation string
	Earlier      []string
	// EarlierDeclines holds the [Task.DeclineNotes] of the conversation's task before this one.
	EarlierDeclines map[string]string
	Context         grants.Context
	TTL             canon.Duration

	// Lineage holds the ids of a child's ancestors, from the root down. Author is the
	// principal that started the child, and so wrote its only message.
	Lineage []string
	Author  string
	// Descendants counts the tasks that were ever started under this one.
	Descendants int

	CreatedAt time.Time
	// ExpiresAt is set when the plan is granted.
	ExpiresAt time.Time
	EndedAt   time.Time

	Grants    []Grant
	Refused   []grants.Refusal
	Approvals []Approval
	// Marks holds what the task has read without being asked to, in order. None is ever taken out.
	Marks []grants.Mark
	// Shadow is set when the task's latest message or call came in shadow mode, and Switched when an earlier one came in the other.
	// Unapproved is set when shadow mode spared it an approval. Such a task gets nothing once the mode is off.
	Shadow     bool
	Switched   bool
	Unapproved bool
	Rehearsal  Rehearsal
	// Cleaned is set once an ended task's tuples are deleted, and its children's records show their end.
	Cleaned bool

	Keys Keys
	// IdempotencyKey and RequestHash recognise a repeat of the creating request.
	IdempotencyKey string
	RequestHash    string

	// Version counts the stored changes.
	Version int64
	// Spent and Yields are stored as rows, so a call does not rewrite the record.
	Spent  map[string]int
	Yields []grants.Yielded
	// Ancestors holds the tasks of Lineage, as they were read with this one. They have no Ancestors of their own.
	Ancestors []*Task
}

// Keys is what is kept of a task's tokens: enough to recognise them, never
// enough to make them.
type Keys struct {
	Salt         []byte
	AgentHash    []byte
	EnforcerHash []byte
}

// Grant is a permission that the task has been given.
type Grant struct {
	Permission *grants.Permission
	// Written is set once OpenFGA has confirmed its tuples. Until then it allows nothing.
	Written bool
}

// granted lists the permissions that the task has.
func (t *Task) granted() (permissions []grants.Permission) {
	for _, g := range t.Grants {
		permissions = append(permissions, *g.Permission)
	}
	return permissions
}

// Held lists the permissions that the task has or waits for.
func (t *Task) Held() []grants.Permission {
	held := t.granted()
	for _, a := range t.Approvals {
		if a.Kind == Plan && a.Status == Pending {
			held = append(held, a.Permissions...)
		}
	}
	return held
}

// Said lists all that the user has typed, oldest first.
// A child's prompt is not among that.
func (t *Task) Said() []string {
	if t.IsChild() {
		return t.Earlier
	}
	return slices.Concat(t.Earlier, t.Messages)
}

// HasBudget reports whether a permission has calls left.
func (t *Task) HasBudget(p *grants.Permission) bool {
	return p.MaxCalls == 0 || t.Spent[p.ID] < int(p.MaxCalls)
}

// tuples lists the tuples of the written or the unwritten grants, less those
// already seen.
func (t *Task) tuples(written bool, seen map[grants.Tuple]bool) (tuples []grants.Tuple) {
	for _, g := range t.Grants {
		if g.Written != written {
			continue
		}
		for _, tuple := range g.Permission.Tuples(t.ID, t.ExpiresAt) {
			if !seen[tuple] {
				seen[tuple], tuples = true, append(tuples, tuple)
			}
		}
	}
	return tuples
}

// Tuples lists every tuple that the task may have.
func (t *Task) Tuples() []grants.Tuple {
	seen := map[grants.Tuple]bool{}
	return append(t.tuples(true, seen), t.tuples(false, seen)...)
}

// OwesWrite reports whether tuples must be written and confirmed.
func (t *Task) OwesWrite() bool {
	activating := t.Status == PendingApproval && !t.ExpiresAt.IsZero()
	return activating || t.Status == Active && slices.ContainsFunc(t.Grants, func(g Grant) bool { return !g.Written })
}

// Unwritten lists the tuples still to write. A confirmed tuple is not among
// them: someone may have deleted it on purpose.
func (t *Task) Unwritten() []grants.Tuple {
	seen := map[grants.Tuple]bool{}
	t.tuples(true, seen)
	return t.tuples(false, seen)
}

// OwesDelete reports whether tuples must be deleted.
func (t *Task) OwesDelete() bool { return t.Status.Ended() && !t.Cleaned }

// Deadline is when time alone next changes the task, or zero.
func (t *Task) Deadline() time.Time {
	if t.Status.Ended() {
		return time.Time{}
	}
	next := t.ExpiresAt
	for _, a := range t.Approvals {
		if a.Status == Pending && (next.IsZero() || a.Deadline.Before(next)) {
			next = a.Deadline
		}
	}
	return next
}

// Expired reports whether the task's time has run out, whether or not the record shows it yet.
func (t *Task) Expired(now time.Time) bool { return !t.ExpiresAt.IsZero() && !now.Before(t.ExpiresAt) }

// Overdue reports whether a deadline has passed, or an ancestor has ended, and the record does not show that yet.
func (t *Task) Overdue(now time.Time) bool { return t.pastDeadline(now) || t.lagsAncestors(now) }

func (t *Task) pastDeadline(now time.Time) bool {
	deadline := t.Deadline()
	return !deadline.IsZero() && !now.Before(deadline)
}
