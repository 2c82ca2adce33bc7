package task

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/remit/remit/internal/display"
)

// maxAskerPrompt bounds the characters of a child's prompt that a question shows.
const maxAskerPrompt = 2000

// Asker is the child whose call a question is about. The question itself is kept by the root.
type Asker struct {
	ID      string
	Lineage []string
	// Prompt is the child's, and Author wrote it. It is not the user's.
	Prompt, Author string
	ExpiresAt      time.Time
	// Short holds the ids of the tasks in the child's line whose plans did not allow the call. A yes grants to those alone.
	Short []string
}

// asker describes the task for a question, or is nil for a root.
func (t *Task) asker(short []string) *Asker {
	if !t.IsChild() {
		return nil
	}
	return &Asker{ID: t.ID, Lineage: t.Lineage, Prompt: display.Clip(t.Messages[0], maxAskerPrompt), Author: t.Author, ExpiresAt: t.ExpiresAt, Short: short}
}

// AskerID gives the id of the child that the approval is about, or "" when it is about the root.
func (a *Approval) AskerID() string {
	if a.Call == nil || a.Call.Asker == nil {
		return ""
	}
	return a.Call.Asker.ID
}

// isAskedBy reports whether the approval is about that member of its family.
func (a *Approval) isAskedBy(t *Task) bool { return cmp.Or(a.AskerID(), t.RootID()) == t.ID }

// Closes is when the approval stops waiting: at its deadline, or when the child that asks expires, if that is sooner.
func (a *Approval) Closes() time.Time {
	if a.AskerID() != "" && a.Call.Asker.ExpiresAt.Before(a.Deadline) {
		return a.Call.Asker.ExpiresAt
	}
	return a.Deadline
}

// grantees gives the ids of the tasks that get what a yes grants.
func (a *Approval) grantees(root *Task) []string {
	if a.AskerID() == "" {
		return []string{root.ID}
	}
	return a.Call.Asker.Short
}

// reachesAllOf reports whether a yes to the approval grants to every task that another question needs a grant for.
func (a *Approval) reachesAllOf(other *Approval, root *Task) bool {
	return !slices.ContainsFunc(other.grantees(root), func(id string) bool { return !slices.Contains(a.grantees(root), id) })
}

// withdrawQuestionsUnder closes the root's questions from a child that has ended, and from that child's descendants.
func (c *Change) withdrawQuestionsUnder(child string) {
	for i, a := range c.Task.Approvals {
		if a.Status == Pending && a.AskerID() != "" && (a.AskerID() == child || slices.Contains(a.Call.Asker.Lineage, child)) {
			c.conclude(&c.edit().Approvals[i], Withdrawn, "", "the task ended")
		}
	}
}

// AskerView is the child that an escalation is about, on the wire.
type AskerView struct {
	ParentID string `json:"parent_id"`
	RootID   string `json:"root_id"`
	// Prompt is the start of the child's prompt. Author wrote it, and the user did not.
	Prompt string `json:"prompt"`
	Author string `json:"author"`
	// GrantsTo holds the ids of the tasks that get what a yes grants, from the root down.
	GrantsTo []string `json:"grants_to"`
}

// WidensRoot reports whether a yes also grants to the task that the user asked for.
func (v AskerView) WidensRoot() bool { return slices.Contains(v.GrantsTo, v.RootID) }

// WordAuthor names the author of a child's prompt at the start of a sentence. What an
// enforcer passes on is most often its agent's text, so the two are not told apart.
func WordAuthor(author string) string {
	role, name, named := strings.Cut(author, ":")
	if !named {
		return "The agent"
	}
	return "The " + role + " " + strconv.Quote(name)
}

// show puts the child into the view of its question.
func (a *Asker) show(v *ApprovalView) {
	v.TaskID = a.ID
	v.Child = &AskerView{ParentID: a.Lineage[len(a.Lineage)-1], RootID: a.Lineage[0], Prompt: a.Prompt, Author: a.Author, GrantsTo: a.Short}
}
