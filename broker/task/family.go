package task

import (
	"slices"
	"time"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants/canon"
)

// A family is a task that a user asked for, its root, with all its descendants. Each member has its own plan,
// budgets and calls. All else that a decision depends on is kept once, by the root: the marks, the yields, and
// the questions with their answers. So no member can shed any of that by making a child.

// Limits on a family.
const (
	// MaxDepth bounds a task's ancestors.
	MaxDepth = 16
	// MaxDescendants bounds the tasks that are ever started under one root.
	MaxDescendants = 10000
)

// IsChild reports whether the task has a parent.
func (t *Task) IsChild() bool { return len(t.Lineage) > 0 }

// ParentID gives the id of the task's parent, or "".
func (t *Task) ParentID() string {
	if !t.IsChild() {
		return ""
	}
	return t.Lineage[len(t.Lineage)-1]
}

// RootID gives the id of the task's root, which may be the task itself.
func (t *Task) RootID() string {
	if !t.IsChild() {
		return t.ID
	}
	return t.Lineage[0]
}

// Root gives the task's root, which may be the task itself.
func (t *Task) Root() *Task {
	if len(t.Ancestors) == 0 {
		return t
	}
	return t.Ancestors[0]
}

// Line lists the task's ancestors from the root down, and then the task.
func (t *Task) Line() []*Task { return append(slices.Clip(t.Ancestors), t) }

// LineIDs lists the ids of [Task.Line].
func (t *Task) LineIDs() []string { return append(slices.Clip(t.Lineage), t.ID) }

// WithAncestors gives a copy of the task that has these ancestors.
func (t *Task) WithAncestors(ancestors []*Task) *Task {
	linked := *t
	linked.Ancestors = ancestors
	return &linked
}

// Alone gives one member of a line as it matches calls: without its ancestors, and with the family's yields.
func (t *Task) Alone(root *Task) *Task {
	alone := t.WithAncestors(nil)
	alone.Yields = root.Yields
	return alone
}

// Child makes a child of the task, which has no message yet. It lives as long as its parent, or for the ttl if that is shorter.
func (t *Task) Child(id, author string, ttl canon.Duration) *Task {
	return &Task{ID: id, Owner: t.Owner, User: t.User, Agent: t.Agent, Mode: t.Mode, Status: PendingApproval,
		Lineage: t.LineIDs(), Author: author, TTL: canon.Duration(ttl.Or(time.Duration(t.TTL)))}
}

// TakesChild says why a task cannot have another child now.
func (t *Task) TakesChild() error {
	switch {
	case t.Conversation != "":
		return fault.New(fault.Conflict, "a task of a coding agent's conversation has no children; its sub-agents share it")
	case t.Status == PendingApproval:
		return fault.New(fault.Conflict, "the task's plan still waits for approval")
	case t.Status.Ended():
		return fault.New(fault.Conflict, "the task is %s", t.Status)
	case len(t.Lineage) >= MaxDepth:
		return fault.New(fault.Conflict, "children go at most %d deep", MaxDepth)
	case t.Root().Descendants >= MaxDescendants:
		return fault.New(fault.Conflict, "a task and its descendants start at most %d children in all", MaxDescendants)
	}
	return nil
}

// IsOver reports whether the task or any of its ancestors has ended.
func (t *Task) IsOver() bool {
	return t.Status.Ended() || slices.ContainsFunc(t.Ancestors, (*Task).IsOver)
}

// lagsAncestors reports whether time or an ending has changed an ancestor in a way that the task does not show yet.
func (t *Task) lagsAncestors(now time.Time) bool {
	return !t.Status.Ended() && slices.ContainsFunc(t.Ancestors, func(a *Task) bool { return a.Status.Ended() || a.Overdue(now) })
}

// root gives the change of the task's root, which may be this one.
func (c *Change) root() *Change {
	if len(c.Ancestors) == 0 {
		return c
	}
	return c.Ancestors[0]
}

// Line lists the changes of the task's ancestors from the root down, and then this one.
func (c *Change) Line() []*Change { return append(slices.Clip(c.Ancestors), c) }

// member gives the change of the task in the line with that id. With no such task it gives this one.
func (c *Change) member(id string) *Change {
	for _, above := range c.Ancestors {
		if above.Task.ID == id {
			return above
		}
	}
	return c
}

// beginAncestors gives each ancestor a change, and brings it up to the present.
func (c *Change) beginAncestors() {
	for _, t := range c.Task.Ancestors {
		above := &Change{Task: t, Now: c.Now, Ancestors: slices.Clip(c.Ancestors), journal: c}
		above.catchUp()
		c.Ancestors = append(c.Ancestors, above)
	}
}

// followAncestors ends the rest of the line below a task that the step has ended.
func (c *Change) followAncestors() {
	for _, above := range c.Ancestors {
		above.followParent()
	}
	c.followParent()
}

// relink points the task at its ancestors as the step has left them so far.
func (c *Change) relink() {
	if len(c.Ancestors) == 0 {
		return
	}
	ancestors := make([]*Task, len(c.Ancestors))
	for i, above := range c.Ancestors {
		ancestors[i] = above.Task
	}
	c.Task = c.Task.WithAncestors(ancestors)
}

// followParent ends a task whose parent has ended, unless the task's own time had run out by then.
func (c *Change) followParent() {
	if len(c.Ancestors) == 0 || len(c.Task.Messages) == 0 {
		return
	}
	parent := c.Ancestors[len(c.Ancestors)-1].Task
	if parent.Status.Ended() && !c.Task.Expired(parent.EndedAt) {
		c.endAt(parent.EndedAt, parent.Status, "", "its parent task is "+string(parent.Status))
	}
}

// join takes a new child into its family, and keeps it from outliving its parent.
func (c *Change) join() error {
	above := len(c.Ancestors) - 1
	parent := c.Task.Ancestors[above].WithAncestors(c.Task.Ancestors[:above])
	if err := parent.TakesChild(); err != nil {
		return err
	}
	for _, ancestor := range c.Ancestors {
		ancestor.edit().Descendants++
	}
	t := c.edit()
	t.ExpiresAt = c.Now.Add(time.Duration(t.TTL))
	if parent.ExpiresAt.Before(t.ExpiresAt) {
		left := parent.ExpiresAt.Sub(c.Now).Truncate(time.Second)
		t.ExpiresAt, t.TTL = parent.ExpiresAt, canon.Duration(max(left, time.Second))
	}
	return nil
}
