package upstream

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/singleflight"

	"github.com/remit/remit/grants/catalog"
)

// listLimit is how long a connected server has to list its tools.
const listLimit = 10 * time.Second

var errStopping = &Failure{Reason: "the service is stopping"}

// link keeps a session with one server open, for one user or for all users.
type link struct {
	key    linkKey
	server endpoint
	log    *slog.Logger
	life   context.Context
	end    context.CancelFunc
	fleet  *fleet
	// digest is that of the server's variables when the link was made.
	digest [sha256.Size]byte
	// superseded is set, under the fleet's lock, once those variables have changed.
	superseded bool

	session atomic.Pointer[session]
	// file is the latest version of the catalog.
	file     atomic.Pointer[catalog.File]
	listed   atomic.Pointer[listed]
	starting atomic.Bool
	// relistsAsked counts the requests to list the tools again, and relistsDone counts those
	// that a listing has met. New calls wait while the two differ.
	relistsAsked, relistsDone atomic.Int64
	// calls counts the calls under way. lastUse is a time in Unix nanoseconds.
	calls, lastUse atomic.Int64
	// tasks holds each [Task] that has used the link and is not known to have ended, by id.
	tasks sync.Map

	flight singleflight.Group
	// mu is held while connecting or listing, and guards the fields below it.
	mu      sync.Mutex
	pause   backoff.ExponentialBackOff
	retryAt time.Time
	failure error
}

func newLink(ctx context.Context, key linkKey, server endpoint, log *slog.Logger, f *fleet) *link {
	l := &link{key: key, server: server, log: log, fleet: f, digest: server.digest(),
		pause: backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, Multiplier: 2, MaxInterval: 5 * time.Second}}
	l.life, l.end = context.WithCancel(ctx)
	return l
}

func (l *link) close() {
	l.end()
	l.mu.Lock()
	defer l.mu.Unlock()
	if s := l.session.Load(); s != nil {
		s.close()
	}
}

func (l *link) touch() { l.lastUse.Store(time.Now().UnixNano()) }

// use keeps the link from counting as idle until done is called.
func (l *link) use() (done func()) {
	l.calls.Add(1)
	return func() {
		l.touch()
		l.calls.Add(-1)
	}
}

// idleFor is 0 while the server starts, so that a long download is not given up for another user's.
func (l *link) idleFor() time.Duration {
	if l.starting.Load() {
		return 0
	}
	return l.uncalledFor()
}

func (l *link) uncalledFor() time.Duration {
	if l.calls.Load() > 0 {
		return 0
	}
	return time.Since(time.Unix(0, l.lastUse.Load()))
}

// currentSession gives the session if it is alive and no listing is due, and otherwise nil.
func (l *link) currentSession() *session {
	if s := l.session.Load(); s != nil && s.transport.alive() && l.relistsAsked.Load() == l.relistsDone.Load() {
		return s
	}
	return nil
}

// relist has the server list its tools again, and holds new calls until it has.
func (l *link) relist() {
	l.relistsAsked.Add(1)
	l.flight.DoChan("", l.listOrReconnect)
}

// doubt tests a session with a listing, and so replaces it if it has failed. One that has already been replaced is left.
func (l *link) doubt(s *session) {
	if l.session.Load() == s {
		l.relist()
	}
}

// readySession gives a session on which the tool may be called. It connects or lists first if that is due.
func (l *link) readySession(ctx context.Context, f *catalog.File, tool string) (*session, error) {
	for range 3 {
		if s := l.currentSession(); s != nil {
			if reason := l.blockReason(f, tool); reason != "" {
				return nil, &Failure{Reason: reason}
			}
			return s, nil
		}
		if err := l.refresh(ctx); err != nil {
			return nil, err
		}
	}
	return nil, &Failure{Reason: "its server keeps stopping or changing its tools"}
}

// confirmedSession is readySession for a session that the server is known to still have, and to read.
// A call must never be sent twice, so a quiet session is first tested with a ping, which is safe to lose.
func (l *link) confirmedSession(ctx context.Context, f *catalog.File, tool string) (*session, error) {
	s, err := l.readySession(ctx, f, tool)
	if err != nil {
		return nil, err
	}
	if s.workload.stalled() {
		err = s.awaitReading(ctx)
	}
	if err == nil && s.mayHaveExpired() {
		err = s.ping(ctx)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		l.doubt(s)
	}
	return l.readySession(ctx, f, tool)
}

func (l *link) refresh(ctx context.Context) error {
	select {
	case done := <-l.flight.DoChan("", l.listOrReconnect):
		return done.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// listOrReconnect lists the server's tools, on a new session when the old one has died
// or no longer answers.
func (l *link) listOrReconnect() (any, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	asked := l.relistsAsked.Load()
	if s := l.session.Load(); s != nil && s.transport.alive() {
		ctx, cancel := context.WithTimeout(l.life, min(listLimit, l.server.timeout()))
		defer cancel()
		listing, err := s.list(ctx)
		if err == nil {
			s.workload.heard()
			l.recordListing(listing, asked)
			return nil, nil
		}
		if asked == l.relistsDone.Load() && l.calls.Load() > 0 && !errors.Is(err, errMaybeExpired) {
			return nil, nil // The session is kept, because a single-threaded server may only be busy with a call.
		}
		l.log.Warn("the upstream does not list its tools; connecting again", "error", Explain(err))
	}
	return nil, l.reconnect()
}

func (l *link) reconnect() error {
	old := l.session.Swap(nil)
	if old != nil {
		old.retire()
	}
	if l.life.Err() != nil {
		return errStopping
	}
	if time.Now().Before(l.retryAt) {
		return l.failure
	}
	l.starting.Store(true)
	defer l.starting.Store(false)
	if watcher := l.watcher(); watcher != nil && l.key.isProcess() && watcher.starting.Load() {
		_ = watcher.refresh(l.life) // Two launchers that download one package at once can spoil their cache.
	}
	asked := l.relistsAsked.Load()
	s, listing, err := open(l.life, l.server, l.log, l.relist)
	if err != nil {
		l.retryAt = time.Now().Add(l.pause.NextBackOff())
		l.failure = err
		if l.life.Err() == nil {
			l.log.Warn("the upstream is unavailable", "error", Explain(err))
		}
		return err
	}
	l.pause.Reset()
	l.recordListing(listing, asked)
	l.session.Store(s)
	return nil
}

// watcher gives Remit's own link to the server of a user's link, or nil.
func (l *link) watcher() *link {
	if l.key.user == "" {
		return nil
	}
	l.fleet.mu.RLock()
	defer l.fleet.mu.RUnlock()
	return l.fleet.links[linkKey{file: l.key.file}]
}

// drifted passes on that the server's tools have changed. The server may have announced that to one
// user alone, so Remit's own connection lists them again.
func (l *link) drifted() {
	if l.key.user == "" {
		l.fleet.announce()
	} else if watcher := l.watcher(); watcher != nil {
		watcher.relist()
	}
}

func (l *link) call(ctx context.Context, call toolCall) (*Result, error) {
	done := l.use()
	defer done()
	result, err := l.send(ctx, call)
	// A listing tells whether the session is still of use. The call itself is never sent
	// again, since a server may act on it and then answer 400 or 404.
	timedOut := errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
	if timedOut || errors.Is(err, errMaybeExpired) {
		l.relist()
	}
	if err != nil && ctx.Err() == nil {
		l.log.Warn("an upstream call failed", "tool", call.tool, "error", Explain(err))
	}
	return result, err
}

func (l *link) send(ctx context.Context, call toolCall) (*Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	detach := context.AfterFunc(l.life, func() { cancel(errStopping) })
	defer detach()
	f := cmp.Or(call.file, l.file.Load())
	call.timeout = f.Upstream.Timeout
	for range 3 {
		s, err := l.confirmedSession(ctx, f, call.tool)
		if err != nil {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		result, err := s.call(ctx, call)
		if !errors.Is(err, errStuck) {
			return result, err
		}
		l.doubt(s) // The call has not been sent, so it can wait for the next server.
	}
	return nil, errStuck
}
