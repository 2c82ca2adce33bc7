package upstream

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// stallLimit is how long a server with calls to answer may be silent before it is asked whether it still reads.
	stallLimit = 100 * time.Millisecond
	// settleTime lets a call that was just sent reach its tool, where it may block the server.
	settleTime = 10 * time.Millisecond
)

var errStuck = &Failure{Reason: "its server is stuck on an earlier call"}

// workload follows a session's calls, so that none is sent to a server that is stuck on another.
// It would cost its task a call, and be lost when the server is replaced.
type workload struct {
	// turn is held by the call that is next to be sent.
	turn chan struct{}

	mu      sync.Mutex
	running int
	// idle is nil while the server owes no answer, and closes when that is next so. The server may
	// still work on a call that was given up, so that counts until the server is heard again.
	idle chan struct{}
	// abandoned is set when a call was given up since the server was last heard.
	abandoned bool
	// user sent the latest call. due is when the last of the calls times out.
	user             string
	due, silentSince time.Time
	// concurrent is set once the server is known to read on while it runs a call.
	concurrent bool
}

func (w *workload) begin(user string, timeout time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.idle == nil {
		w.idle, w.silentSince = make(chan struct{}), time.Now()
	}
	w.running++
	w.user, w.due = user, time.Now().Add(timeout)
}

func (w *workload) finish(abandoned bool) {
	w.mu.Lock()
	w.running--
	w.abandoned = w.abandoned || abandoned
	w.mu.Unlock()
	if !abandoned {
		w.heard()
	}
}

// heard notes that the server has answered something.
func (w *workload) heard() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.abandoned, w.silentSince = false, time.Now()
	if w.running == 0 && w.idle != nil {
		close(w.idle)
		w.idle = nil
	}
}

// stalled reports whether the server owes an answer and has been silent for a while.
func (w *workload) stalled() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.idle != nil && (w.abandoned || time.Since(w.silentSince) > stallLimit)
}

// wouldQueue reports whether a user's call might wait inside the server behind another user's.
func (w *workload) wouldQueue(user string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.idle != nil && !w.concurrent && w.user != user
}

// admit waits until a user's call may be sent, and then counts it as running.
func (s *session) admit(ctx context.Context, user string, timeout time.Duration) error {
	w := &s.workload
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if w.wouldQueue(user) {
		if err := s.awaitReading(ctx); err != nil {
			return err
		}
		// A server that takes one message at a time has answered its calls before the ping.
		if idle, _ := w.owed(); !closesWithin(idle, settleTime) {
			w.mu.Lock()
			w.concurrent = true
			w.mu.Unlock()
		}
	}
	if !s.transport.alive() {
		return errStuck // It was replaced meanwhile.
	}
	w.begin(user, timeout)
	return nil
}

func (w *workload) owed() (idle <-chan struct{}, due time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.idle, w.due
}

// closesWithin takes a nil channel as closed.
func closesWithin(c <-chan struct{}, limit time.Duration) bool {
	if c == nil {
		return true
	}
	select {
	case <-c:
		return true
	case <-time.After(limit):
		return false
	}
}

// awaitReading waits until the server has answered its calls or a ping. It gives errStuck when
// the calls have timed out first.
func (s *session) awaitReading(ctx context.Context) error {
	idle, due := s.workload.owed()
	if closesWithin(idle, settleTime) {
		return nil
	}
	pinging, cancel := context.WithTimeout(ctx, max(time.Until(due), pingLimit))
	defer cancel()
	answered := make(chan error, 1)
	go func() {
		_, err := s.request(pinging, message{method: "ping"})
		answered <- err
	}()
	select {
	case <-idle:
		return nil
	case err := <-answered:
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if errors.Is(err, context.DeadlineExceeded) {
			return errStuck
		}
		s.workload.heard() // Even a refusal shows that the server reads.
		return nil
	}
}
