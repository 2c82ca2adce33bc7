package gateway

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"slices"
	"sync"
)

// inFlight holds each task's running requests. Before revision 2026-07-28, a client cancels a
// request by sending a notification on another connection, and leaves the first one open.
type inFlight struct {
	mu    sync.Mutex
	calls map[string][]*runningCall
}

type runningCall struct {
	id     jsontext.Value
	cancel context.CancelFunc
	// listens is set for a stream of announcements.
	listens bool
}

// track gives a context that also ends when the task's client cancels this message. If the
// message is itself a cancellation, track cancels the request that it names.
func (r *inFlight) track(ctx context.Context, taskID string, m message) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	this := &runningCall{m.ID, cancel, m.Method == listenMethod}
	r.mu.Lock()
	defer r.mu.Unlock()
	if m.Method == "notifications/cancelled" {
		for _, call := range r.calls[taskID] {
			if len(call.id) > 0 && bytes.Equal(call.id, m.Params.RequestID) {
				call.cancel()
			}
		}
	}
	if r.calls == nil {
		r.calls = map[string][]*runningCall{}
	}
	r.calls[taskID] = append(r.calls[taskID], this)
	return ctx, func() {
		cancel()
		r.mu.Lock()
		defer r.mu.Unlock()
		r.calls[taskID] = slices.DeleteFunc(r.calls[taskID], func(call *runningCall) bool { return call == this })
		if len(r.calls[taskID]) == 0 {
			delete(r.calls, taskID)
		}
	}
}

// streamsOf counts a task's streams of announcements.
func (r *inFlight) streamsOf(taskID string) (streams int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, call := range r.calls[taskID] {
		if call.listens {
			streams++
		}
	}
	return streams
}
