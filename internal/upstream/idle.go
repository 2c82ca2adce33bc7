package upstream

import (
	"context"
	"time"

	"github.com/remit/remit/grants/catalog"
)

const (
	// idleLimit is how long a user's connection outlives its last call, unless a live task has used it.
	idleLimit = 15 * time.Minute
	// handoverGrace keeps a connection open in the moment between being handed out and being called.
	handoverGrace = time.Second
)

// Task is a task that has used a connection. Its state on the server should last until it ends.
type Task interface {
	// Ended reports whether the task has ended. It is false when that cannot be found out.
	Ended(context.Context) bool
}

// Keep holds a user's connection to the tool's server open until the task has ended.
func (p *Pool) Keep(user string, tool *catalog.Tool, taskID string, task Task) {
	if l := p.existing(tool.File, user); l != nil && l.key.user != "" {
		l.tasks.Store(taskID, task)
	}
}

func (l *link) forgetEndedTasks() {
	for id, task := range l.tasks.Range {
		if task.(Task).Ended(l.life) {
			l.tasks.Delete(id)
		}
	}
}

func (l *link) hasTasks() bool {
	for range l.tasks.Range {
		return true
	}
	return false
}

// closeUnused closes the users' connections that have long been idle and serve no live task.
func (f *fleet) closeUnused() {
	for _, l := range f.allLinks() {
		l.forgetEndedTasks()
		if l.key.user != "" && !l.hasTasks() {
			f.closeIfIdle(l, idleLimit)
		}
	}
}

// closeIfIdle closes a link that has been idle for longer than limit.
func (f *fleet) closeIfIdle(l *link, limit time.Duration) (closed bool) {
	return f.closeLinks(func(candidate *link) bool { return candidate == l && l.idleFor() > limit }) > 0
}
