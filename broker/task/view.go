package task

import (
	"encoding/json/jsontext"
	"time"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// View is a task as callers see it.
type View struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	User   string `json:"user"`
	Agent  string `json:"agent,omitempty"`
	Mode   Mode   `json:"mode"`
	Prompt string `json:"prompt"`
	// ParentID and RootID are set for a child. Its prompt is then Author's, and not the user's.
	ParentID string `json:"parent_id,omitempty"`
	RootID   string `json:"root_id,omitempty"`
	Author   string `json:"author,omitempty"`
	// Descendants counts the tasks that were ever started under this one.
	Descendants int `json:"descendants,omitzero"`
	// Shadow says that the plan is not enforced, or was not when the task last acted. Switched says that the task has been under both modes.
	Shadow   bool `json:"shadow,omitzero"`
	Switched bool `json:"shadow_switched,omitzero"`
	// EndsAtNextCall is set when only shadow mode had granted a live task's plan, and the mode is off.
	EndsAtNextCall bool `json:"ends_at_next_call,omitzero"`
	// Permissions holds those granted, or those proposed while the first plan waits.
	Permissions []grants.PermissionView `json:"permissions"`
	// Marks holds what the task and its family have read without being asked to.
	Marks []MarkView `json:"marks,omitempty"`
	// Spent counts the calls of each permission that has a budget.
	Spent     map[string]int   `json:"spent"`
	Refused   []grants.Refusal `json:"refused"`
	TTL       canon.Duration   `json:"ttl"`
	CreatedAt time.Time        `json:"created_at"`
	ExpiresAt time.Time        `json:"expires_at,omitzero"`
	EndedAt   time.Time        `json:"ended_at,omitzero"`
	// ApprovalID names the latest plan that waits for a verdict.
	ApprovalID string `json:"approval_id,omitempty"`
}

// MarkView is one read that marked a task. One with no tool stands for those that there was no room to list.
type MarkView struct {
	Tool    string         `json:"tool,omitempty"`
	Targets grants.Targets `json:"targets,omitempty"`
}

// View gives the task without its secrets and bookkeeping.
func (t *Task) View() View {
	v := View{ID: t.ID, Status: t.Status, Reason: t.Reason, User: t.User, Agent: t.Agent, Mode: t.Mode,
		Prompt: t.Messages[0], Shadow: t.Shadow, Switched: t.Switched, Spent: t.Spent, Refused: t.Refused, TTL: t.TTL,
		CreatedAt: t.CreatedAt, ExpiresAt: t.ExpiresAt, EndedAt: t.EndedAt}
	v.Permissions, v.Descendants = grants.Views(t.granted()), t.Descendants
	if t.IsChild() {
		v.ParentID, v.RootID, v.Author = t.ParentID(), t.RootID(), t.Author
	}
	waiting := t.findApproval(func(a *Approval) bool { return a.Kind == Plan && a.Status == Pending })
	if waiting != nil {
		v.ApprovalID = waiting.ID
	}
	if waiting != nil && t.Status == PendingApproval {
		v.Permissions = grants.Views(waiting.Permissions)
	}
	for _, m := range t.Root().Marks {
		v.Marks = append(v.Marks, MarkView{m.Tool, m.Targets})
	}
	return v
}

// ApprovalView is all that an approval UI shows.
type ApprovalView struct {
	ID     string         `json:"id"`
	TaskID string         `json:"task_id"`
	Kind   Kind           `json:"kind"`
	Status ApprovalStatus `json:"status"`
	User   string         `json:"user"`
	Agent  string         `json:"agent,omitempty"`
	// Prompt is the user's latest message when the approval was raised.
	Prompt      string                  `json:"prompt"`
	Permissions []grants.PermissionView `json:"permissions"`
	// Outline is a plan's Permissions as a person reads them.
	Outline   []grants.Line    `json:"outline,omitempty"`
	Refused   []grants.Refusal `json:"refused"`
	TTL       canon.Duration   `json:"ttl"`
	CreatedAt time.Time        `json:"created_at"`
	Deadline  time.Time        `json:"deadline"`

	// Earlier holds what the user said before Prompt, oldest first. EarlierOmitted counts the messages left out after its first.
	Earlier        []string `json:"earlier,omitempty"`
	EarlierOmitted int      `json:"earlier_omitted,omitzero"`

	// An escalation shows the exact call, and what the scope "task" would grant.
	Tool      string                    `json:"tool,omitempty"`
	Effect    catalog.Effect            `json:"effect,omitempty"`
	Arguments jsontext.Value            `json:"arguments,omitzero"`
	Targets   map[string][]canon.Scalar `json:"targets,omitempty"`
	Why       string                    `json:"why,omitempty"`
	Origins   []grants.Origin           `json:"origins,omitempty"`
	Wider     *grants.PermissionView    `json:"task_scope,omitzero"`
	// Child is set when the call is a child's.
	Child *AskerView `json:"child,omitzero"`
	// AskedInHost tells a channel that the user has the question in front of them already.
	AskedInHost bool `json:"-"`
	// Offers holds what the scopes "value" and "place" would grant.
	Offers []OfferView `json:"offers,omitempty"`
	// Read says what the task has read unasked, when the call is a way out.
	Read []string `json:"read,omitempty"`
	// Review is set when the call waits for reviewers, and not for the task's user. The approval stays pending until enough have agreed.
	Review *ReviewView `json:"review,omitzero"`

	DecidedBy string    `json:"decided_by,omitempty"`
	DecidedAt time.Time `json:"decided_at,omitzero"`
	Reason    string    `json:"reason,omitempty"`
	Verdict   *Verdict  `json:"verdict,omitzero"`
}

// OfferView is an [Offer] on the wire.
type OfferView struct {
	Scope       string                  `json:"scope"`
	Permissions []grants.PermissionView `json:"permissions"`
}

// ApprovalView shows one of the task's approvals, with an escalation's arguments.
func (t *Task) ApprovalView(a *Approval, arguments jsontext.Value) ApprovalView {
	v := ApprovalView{ID: a.ID, TaskID: t.ID, Kind: a.Kind, Status: a.Status, User: t.User, Agent: t.Agent,
		Prompt: t.Messages[a.Message], Permissions: grants.Views(a.Permissions), Refused: a.Refused, TTL: t.TTL,
		CreatedAt: a.CreatedAt, Deadline: a.Closes(),
		DecidedBy: a.DecidedBy, DecidedAt: a.DecidedAt, Reason: a.Reason, Verdict: a.Verdict}
	if a.Review != nil {
		v.Review = a.Review.view()
	}
	v.Earlier, v.EarlierOmitted = t.saidBefore(a)
	if c := a.Call; c != nil {
		v.Tool, v.Effect, v.Arguments, v.Targets, v.Why = c.Tool, c.Effect, arguments, c.Targets, c.Why
		v.Origins, v.Wider = c.Origins, (*grants.PermissionView)(c.Wider)
		v.Read = c.Read
		v.AskedInHost = c.AskedInHost
		if c.Asker != nil {
			c.Asker.show(&v)
		}
		for _, o := range c.Offers {
			v.Offers = append(v.Offers, OfferView{o.Scope, grants.Views(o.Permissions)})
		}
	} else {
		v.Outline = grants.Outline(v.Permissions)
	}
	return v
}

// Answer is a check's answer.
type Answer string

// The answers.
const (
	Allow Answer = "allow"
	Deny  Answer = "deny"
	Wait  Answer = "pending"
)

// Decision is the reply to a check.
type Decision struct {
	Decision Answer `json:"decision"`
	// Would is what enforcing would have answered, when shadow mode allowed the call.
	Would Answer `json:"would,omitempty"`
	// Code says why for programs, and Reason for people and agents.
	Code   Code   `json:"code"`
	Reason string `json:"reason"`
	CallID string `json:"call_id"`
	// Arguments is the form that was checked: execute this, and not what was sent.
	Arguments  jsontext.Value `json:"arguments"`
	ApprovalID string         `json:"approval_id,omitempty"`
	// NeedsReview is set on a call that is not allowed, and that its user's yes alone would not allow either.
	NeedsReview bool `json:"needs_review,omitzero"`
	// Permission is the id of the one that allowed the call.
	Permission string `json:"permission,omitempty"`
	// Repeat marks a call that was allowed before, and must not run again.
	Repeat bool `json:"repeat"`
}

// Page is one page of a list. Next is empty on the last.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next"`
}

// CloudEvent is a published notice, in the structured form of CloudEvents 1.0.
type CloudEvent struct {
	SpecVersion string `json:"specversion"`
	ID          string `json:"id"`
	Source      string `json:"source"`
	Type        string `json:"type"`
	// Subject is the task's id.
	Subject     string         `json:"subject"`
	Time        time.Time      `json:"time"`
	ContentType string         `json:"datacontenttype"`
	Data        jsontext.Value `json:"data"`
}
