package upstream

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/remit/remit/grants/catalog"
)

const (
	// idleLimit is how long a user's connection outlives its last call, unless a live task has used it.
	idleLimit = 15 * time.Minute
	// handoverGrace keeps a connection open in the moment between being handed out and being called.
	handoverGrace = time.Second

	// The defaults of max_users. A process costs far more than an HTTP session.
	defaultMaxProcesses = 32
	defaultMaxSessions  = 1000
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
func (p *Pool) closeUnused() {
	for _, l := range p.allLinks() {
		l.forgetEndedTasks()
		if l.key.user != "" && !l.hasTasks() {
			p.closeIfIdle(l, idleLimit)
		}
	}
}

// closeIfIdle closes a link that has been idle for longer than limit. It decides under the pool's
// lock, so that no caller is handed the link meanwhile.
func (p *Pool) closeIfIdle(l *link, limit time.Duration) (closed bool) {
	p.closeLinks(func(candidate *link) bool {
		chosen := candidate == l && l.idleFor() > limit
		closed = closed || chosen
		return chosen
	})
	return closed
}

// makeRoom closes the longest idle of the users' connections to a catalog's server. It closes a
// connection that serves a live task only when there is no other, and only after idleLimit.
func (p *Pool) makeRoom(f *catalog.File) (made bool) {
	links := slices.DeleteFunc(p.allLinks(), func(l *link) bool { return !l.key.isUserOf(f) })
	slices.SortFunc(links, func(a, b *link) int { return cmp.Compare(a.lastUse.Load(), b.lastUse.Load()) })
	for _, l := range links {
		l.forgetEndedTasks()
		if l.hasTasks() {
			continue
		}
		closed := p.closeIfIdle(l, handoverGrace)
		if closed {
			return true
		}
	}
	for _, l := range links {
		closed := p.closeIfIdle(l, idleLimit)
		if closed {
			l.log.Warn("closed an idle connection of a live task, to stay within upstream.max_users")
			return true
		}
	}
	return false
}

func maxUsers(u *catalog.Upstream) int {
	if u.URL != "" {
		return cmp.Or(u.MaxUsers, defaultMaxSessions)
	}
	return cmp.Or(u.MaxUsers, defaultMaxProcesses)
}

var errFull = errors.New("raise upstream.max_users, or set upstream.shared if the server keeps nothing between calls")

// checkRoom fails when a catalog's server has all the users that it may. The caller holds the pool's lock.
func (p *Pool) checkRoom(f *catalog.File) error {
	users := 0
	for key := range p.links {
		if key.isUserOf(f) {
			users++
		}
	}
	if users >= maxUsers(f.Upstream) {
		return &Failure{"its server has as many users as it may have; try again later", errFull}
	}
	return nil
}
