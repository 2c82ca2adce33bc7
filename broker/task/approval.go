package task

import (
	"slices"
	"time"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Limits on a task's escalations, which keep an agent from wearing a person down.
const (
	MaxPending     = 5
	MaxEscalations = 20
)

// Kind says what an approval is about.
type Kind string

// The kinds of approval.
const (
	Plan       Kind = "plan"
	Escalation Kind = "escalation"
)

// ApprovalStatus is where an approval stands.
type ApprovalStatus string

// The statuses of an approval. All but the first are final.
const (
	Pending   ApprovalStatus = "pending"
	Approved  ApprovalStatus = "approved"
	Rejected  ApprovalStatus = "denied"
	TimedOut  ApprovalStatus = "expired"
	Withdrawn ApprovalStatus = "cancelled"
)

// ApprovalStatuses lists every status of an approval.
var ApprovalStatuses = []ApprovalStatus{Pending, Approved, Rejected, TimedOut, Withdrawn}

// Approval is a question to a person, about a plan or about one call.
type Approval struct {
	ID     string
	Kind   Kind
	Status ApprovalStatus
	// Message is the index of the message that the approval belongs to.
	Message int
	// Permissions is what approving grants.
	Permissions []grants.Permission
	Refused     []grants.Refusal
	Call        *AskedCall
	// Review is set when the call is put to reviewers, and not to the task's user.
	Review *Review
	// Lifts holds the ids of the denials that the person was told an approval would lift.
	Lifts     []string
	CreatedAt time.Time
	Deadline  time.Time

	DecidedBy string
	DecidedAt time.Time
	Reason    string
	Verdict   *Verdict
}

// AskedCall is the call that an escalation is about, less its arguments, which
// are stored apart.
type AskedCall struct {
	Tool    string
	Effect  catalog.Effect
	Targets map[string][]canon.Scalar
	// Why says what kept the call from being allowed.
	Why     string
	Origins []grants.Origin
	// Wider is what the scope "task" grants, or nil when that is not on offer.
	Wider *grants.Permission
	// Unplanned holds the targets that no permission admitted, and GrantsBefore counts
	// the task's grants at that time. They say what a denial of the call is about.
	Unplanned    grants.Targets
	GrantsBefore int
	// Offers holds what the scopes beyond "task" grant.
	Offers []Offer
	// Read says what the call could carry out of all that the task read unasked, and
	// MarksShown counts the task's marks at that time.
	Read       []string
	MarksShown int
	// OnlyMarks is set when the plan allows the call, and only those reads hold it back. A yes then grants nothing new.
	OnlyMarks bool
	// AskedInHost is set when a coding agent's host puts the call to its user too.
	AskedInHost bool
	// Asker is the child that made the call, or nil when the root did.
	Asker *Asker
}

// Offer is a wider answer to a question than the call that was asked about.
type Offer struct {
	Scope       string
	Permissions []grants.Permission
}

// offer gives the offer of a scope, or nil.
func (c *AskedCall) offer(scope string) *Offer {
	i := slices.IndexFunc(c.Offers, func(o Offer) bool { return o.Scope == scope })
	if i < 0 {
		return nil
	}
	return &c.Offers[i]
}

// Approval gives the approval with that id, or nil.
func (t *Task) Approval(id string) *Approval {
	return t.findApproval(func(a *Approval) bool { return a.ID == id })
}

// findApproval gives the latest approval that fits, or nil.
func (t *Task) findApproval(fits func(*Approval) bool) *Approval {
	for i := range slices.Backward(t.Approvals) {
		if fits(&t.Approvals[i]) {
			return &t.Approvals[i]
		}
	}
	return nil
}

// count counts approvals of a kind, with a status unless that is empty. Reviews have limits of their own.
func (t *Task) count(kind Kind, status ApprovalStatus) (n int) {
	for _, a := range t.Approvals {
		if a.Kind == kind && a.Review == nil && (status == "" || a.Status == status) {
			n++
		}
	}
	return n
}

// Awaits reports whether an approval is undecided, or its tuples are not written
// yet. With no such approval, it reports whether any tuples are owed.
func (t *Task) Awaits(id string) bool {
	a := t.Root().Approval(id)
	return a != nil && a.Status == Pending || (a == nil || a.Status == Approved) && slices.ContainsFunc(t.Line(), (*Task).OwesWrite)
}

// raise adds an approval that waits that long for its verdict, or until the task expires.
func (c *Change) raise(a Approval, timeout time.Duration) *Approval {
	t := c.edit()
	a.Status, a.Message = Pending, len(t.Messages)-1
	a.CreatedAt, a.Deadline = c.Now, c.Now.Add(timeout)
	if !t.ExpiresAt.IsZero() && t.ExpiresAt.Before(a.Deadline) {
		a.Deadline = t.ExpiresAt
	}
	t.Approvals = append(t.Approvals, a)
	return &t.Approvals[len(t.Approvals)-1]
}

// request logs a raised approval and publishes all that a UI shows.
func (c *Change) request(a *Approval) {
	c.note(a, ApprovalRequested, a.Permissions)
}

// conclude gives an approval of the edited task its final status. A task whose first plan is not approved ends.
func (c *Change) conclude(a *Approval, status ApprovalStatus, actor, reason string, granted ...grants.Permission) {
	a.Status, a.DecidedBy, a.DecidedAt, a.Reason = status, actor, c.Now, reason
	c.note(a, ApprovalDecided, granted)
	if status != Approved && c.Task.Status == PendingApproval {
		c.end(Denied, actor, refusal("the plan", a))
	}
}

// note logs a change of an approval and publishes it.
func (c *Change) note(a *Approval, what string, permissions []grants.Permission) {
	c.report(a, Entry{Type: what, Actor: a.DecidedBy, Reason: a.Reason, Permissions: ids(permissions)})
}

// report completes an entry about an approval, logs it and publishes the approval.
func (c *Change) report(a *Approval, entry Entry) {
	entry.TaskID, entry.Status, entry.ApprovalID = a.AskerID(), string(a.Status), a.ID
	if a.Call != nil {
		entry.Tool, entry.Targets = a.Call.Tool, a.Call.Targets
	}
	c.log(entry)
	c.Approvals = append(c.Approvals, a.ID)
	c.publish(Notice{entry.Type, c.Task.ApprovalView(a, c.Arguments)})
}

// refusal words an approval that was denied or went unanswered.
func refusal(what string, a *Approval) string {
	switch {
	case a.Status == TimedOut:
		return "nobody approved " + what + " before the deadline"
	case a.Reason == "":
		return a.DecidedBy + " denied " + what
	default:
		return a.DecidedBy + " denied " + what + ": " + a.Reason
	}
}
