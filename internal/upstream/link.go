package upstream

import (
	"context"
	"errors"
	"log/slog"
	"slices"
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
	// drifted is called when a listing newly blocks a tool.
	drifted func()

	session atomic.Pointer[session]
	changes atomic.Pointer[[]catalog.Change]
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

func newLink(ctx context.Context, key linkKey, server endpoint, log *slog.Logger, drifted func()) *link {
	l := &link{key: key, server: server, log: log, drifted: drifted,
		pause: backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, Multiplier: 2, MaxInterval: 5 * time.Second}}
	l.life, l.end = context.WithCancel(ctx)
	l.changes.Store(new([]catalog.Change))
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

func (l *link) idleFor() time.Duration {
	if l.calls.Load() > 0 {
		return 0
	}
	return time.Since(time.Unix(0, l.lastUse.Load()))
}

// blockReason says why a changed tool may not be called, or gives "".
func (l *link) blockReason(tool string) string {
	for _, c := range *l.changes.Load() {
		if c.Tool == tool {
			return c.Blocks()
		}
	}
	return ""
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

// readySession gives a session on which the tool may be called. It connects or lists first if that is due.
func (l *link) readySession(ctx context.Context, tool string) (*session, error) {
	for range 3 {
		if s := l.currentSession(); s != nil {
			if reason := l.blockReason(tool); reason != "" {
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

// confirmedSession is readySession for a session that the server is known to still have. A call
// must never be sent twice, so a quiet session is first tested with a ping, which is safe to lose.
func (l *link) confirmedSession(ctx context.Context, tool string) (*session, error) {
	s, err := l.readySession(ctx, tool)
	if err != nil || !s.mayHaveExpired() {
		return s, err
	}
	if err := s.ping(ctx); err == nil {
		return s, nil
	}
	l.relist()
	return l.readySession(ctx, tool)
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

// recordListing notes how a listing differs from the catalog. Asked is the value that
// relistsAsked had when the listing began.
func (l *link) recordListing(listing *catalog.Listing, asked int64) {
	changes := l.key.file.Compare(listing)
	before := *l.changes.Swap(&changes)
	l.relistsDone.Store(asked)
	blocksMore := false
	for _, c := range changes {
		if c.Blocks() != "" && !slices.Contains(before, c) {
			l.log.Warn("a tool is not callable; see `remit catalog check`", "tool", c.Tool, "drift", c.Drift, "detail", c.Detail)
			blocksMore = true
		}
	}
	if blocksMore {
		l.drifted()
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
	s, err := l.confirmedSession(ctx, call.tool)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	detach := context.AfterFunc(l.life, func() { cancel(errStopping) })
	defer detach()
	return s.call(ctx, call)
}
