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
	// DefaultMaxProcesses is the default of [Pool.MaxProcesses].
	DefaultMaxProcesses = 64
	// defaultMaxSessions is the default of max_users for a URL. A command's is bounded by the processes in all.
	defaultMaxSessions = 1000
	// roomPause is the time between two looks for a process that has turned idle.
	roomPause = 100 * time.Millisecond
)

var (
	errFull         = errors.New("raise upstream.max_users, or set upstream.shared if the server keeps nothing between calls")
	errNoProcessYet = errors.New("raise max_processes, or set upstream.shared on servers that keep nothing between calls")
)

// maxUsers is 0 when the upstream has no limit of its own.
func maxUsers(u *catalog.Upstream) int {
	if u.URL != "" {
		return cmp.Or(u.MaxUsers, defaultMaxSessions)
	}
	return u.MaxUsers
}

// checkRoom fails when one more link would pass a limit. The caller holds the lock.
func (p *Pool) checkRoom(f *catalog.File, key linkKey) error {
	users, processes := 0, p.stopping
	for other := range p.links {
		if other.file == key.file && other.user != "" {
			users++
		}
		if other.isProcess() {
			processes++
		}
	}
	if limit := maxUsers(f.Upstream); key.user != "" && limit > 0 && users >= limit {
		return &Failure{"its server has as many users as it may have; try again later", errFull}
	}
	if key.isProcess() && processes >= p.MaxProcesses {
		return &Failure{"Remit runs as many servers as it may, and all are in use; try again later", errNoProcessYet}
	}
	return nil
}

// makeRoom closes a link that counts towards the limit that an error of checkRoom names.
func (p *Pool) makeRoom(key linkKey, lack error) (made bool) {
	switch {
	case errors.Is(lack, errFull):
		return p.closeOne(func(l *link) bool { return l.key.file == key.file && l.key.user != "" })
	case errors.Is(lack, errNoProcessYet):
		return p.closeReplaced() > 0 || p.closeOne(func(l *link) bool { return l.key.isProcess() })
	default:
		return false
	}
}

// closeOne closes the longest idle of the links that count. Those of users with no live task go first,
// and Remit's own last. A server with a limit of its own spares a live task's link for idleLimit.
func (p *Pool) closeOne(counts func(*link) bool) (closed bool) {
	links := slices.DeleteFunc(p.allLinks(), func(l *link) bool { return !counts(l) || l.idleFor() <= handoverGrace })
	slices.SortFunc(links, func(a, b *link) int { return cmp.Compare(a.lastUse.Load(), b.lastUse.Load()) })
	for _, l := range links {
		l.forgetEndedTasks()
		if l.key.user != "" && !l.hasTasks() && p.closeIfIdle(l, handoverGrace) {
			return true
		}
	}
	for _, l := range links {
		spared := handoverGrace
		if maxUsers(l.file.Load().Upstream) > 0 {
			spared = idleLimit
		}
		if l.key.user != "" && p.closeIfIdle(l, spared) {
			l.log.Warn("closed an idle connection of a live task, to stay within max_processes or upstream.max_users")
			return true
		}
	}
	return slices.ContainsFunc(links, func(l *link) bool { return l.key.user == "" && p.closeIfIdle(l, handoverGrace) })
}

// awaitLink is [Pool.link], but while every process is in use it waits for one to turn idle.
func (p *Pool) awaitLink(ctx context.Context, f *catalog.File, user string) (*link, error) {
	giveUp := time.After(readyLimit)
	for {
		l, err := p.link(f, user)
		if errors.Is(err, errNoProcessYet) {
			select {
			case <-time.After(roomPause):
				continue
			case <-giveUp:
			case <-ctx.Done():
			}
		}
		if errors.Is(err, errNoProcessYet) || errors.Is(err, errFull) {
			p.log.Warn("a user gets no connection", "catalog", f.Name, "user", user, "error", Explain(err))
		}
		return l, err
	}
}
