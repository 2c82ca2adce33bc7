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

// probeLimit is how long a connected server has to list its tools.
const probeLimit = 10 * time.Second

var errStopping = &Failure{Reason: "the service is stopping"}

// link is the standing connection to one server, for one user or for all.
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
	// doubts counts the reasons to list the tools again before the next call, and
	// settled those that a listing has answered.
	doubts, settled atomic.Int64
	// calls counts those under way, and lastUse is in Unix nanoseconds.
	calls, lastUse atomic.Int64
	// tasks holds each [Task] that has used the link and is not known to have ended, by id.
	tasks sync.Map

	flight singleflight.Group
	// mu is held while connecting or listing, and guards the rest.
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

func (l *link) blocks(tool string) string {
	for _, c := range *l.changes.Load() {
		if c.Tool == tool {
			return c.Blocks()
		}
	}
	return ""
}

// current gives the session when it is alive and nothing has put it in doubt.
func (l *link) current() *session {
	if s := l.session.Load(); s != nil && !s.dead.Load() && l.doubts.Load() == l.settled.Load() {
		return s
	}
	return nil
}

// doubt has the server list its tools again, and holds new calls until it has.
func (l *link) doubt() {
	l.doubts.Add(1)
	l.flight.DoChan("", l.survey)
}

func (l *link) ready(ctx context.Context, tool string) (*session, error) {
	for range 3 {
		if s := l.current(); s != nil {
			if reason := l.blocks(tool); reason != "" {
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

// confirmed is ready, with a session that the server is known to have still. A call cannot
// be sent again, so a session that has been quiet is first tried with a ping, which can.
func (l *link) confirmed(ctx context.Context, tool string) (*session, error) {
	s, err := l.ready(ctx, tool)
	if err != nil || !s.mayHaveExpired() || !s.seemsLost(ctx) {
		return s, err
	}
	l.doubt()
	return l.ready(ctx, tool)
}

func (l *link) refresh(ctx context.Context) error {
	select {
	case done := <-l.flight.DoChan("", l.survey):
		return done.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// survey lists the server's tools, on a new session when the old one has died
// or no longer answers.
func (l *link) survey() (any, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	doubts := l.doubts.Load()
	if s := l.session.Load(); s != nil && !s.dead.Load() {
		ctx, cancel := context.WithTimeout(l.life, min(probeLimit, l.server.timeout()))
		defer cancel()
		listing, err := s.list(ctx)
		if err == nil {
			l.compare(listing, doubts)
			return nil, nil
		}
		if doubts == l.settled.Load() && l.calls.Load() > 0 && !errors.Is(err, errMaybeExpired) {
			return nil, nil // A server with one thread may only be busy.
		}
		l.log.Warn("the upstream does not list its tools; connecting again", "error", Explain(err))
	}
	return nil, l.reconnect()
}

func (l *link) reconnect() error {
	if old := l.session.Swap(nil); old != nil {
		old.retire()
	}
	if l.life.Err() != nil {
		return errStopping
	}
	if time.Now().Before(l.retryAt) {
		return l.failure
	}
	doubts := l.doubts.Load()
	s, listing, err := open(l.life, l.server, l.log, l.doubt)
	if err != nil {
		l.retryAt, l.failure = time.Now().Add(l.pause.NextBackOff()), err
		if l.life.Err() == nil {
			l.log.Warn("the upstream is unavailable", "error", Explain(err))
		}
		return err
	}
	l.pause.Reset()
	l.compare(listing, doubts)
	l.session.Store(s)
	return nil
}

func (l *link) compare(listing *catalog.Listing, doubts int64) {
	changes := l.key.file.Compare(listing)
	before := *l.changes.Swap(&changes)
	l.settled.Store(doubts)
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

func (l *link) call(ctx context.Context, req request) (*Result, error) {
	defer l.use()()
	result, err := l.send(ctx, req)
	// A listing tells whether the session is still of use. The call itself is never sent
	// again, since a server may act on it and then answer 400 or 404.
	timedOut := errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
	if timedOut || errors.Is(err, errMaybeExpired) {
		l.doubt()
	}
	if err != nil && ctx.Err() == nil {
		l.log.Warn("an upstream call failed", "tool", req.tool, "error", Explain(err))
	}
	return result, err
}

func (l *link) send(ctx context.Context, req request) (*Result, error) {
	s, err := l.confirmed(ctx, req.tool)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(l.life, func() { cancel(errStopping) })()
	return s.call(ctx, req)
}
