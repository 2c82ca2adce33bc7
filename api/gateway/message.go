package gateway

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"sync"
)

// message is what the gateway needs of a JSON-RPC message before the SDK has it.
// It is empty for a batch or a malformed one, which are left to the SDK.
type message struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Params struct {
		// RequestID is the request that a cancellation is for.
		RequestID jsontext.Value `json:"requestId"`
		Arguments span           `json:"arguments"`
		Meta      struct {
			ProgressToken jsontext.Value `json:"progressToken"`
		} `json:"_meta"`
	} `json:"params"`

	// arguments are those of a call, once they are out of its body.
	arguments jsontext.Value
}

// span is where a value stands in the body.
type span struct{ start, end int64 }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (s *span) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	s.start, s.end = dec.InputOffset()-int64(len(value)), dec.InputOffset()
	return err
}

// peek reads a message, and gives the body for the SDK. That lacks a call's
// arguments, which the SDK has no use for and would scan six times.
func peek(body []byte) (message, []byte) {
	var m message
	if json.Unmarshal(body, &m) != nil {
		return message{}, body
	}
	if at := m.Params.Arguments; m.Method == "tools/call" && at.end > 0 {
		m.arguments = body[at.start:at.end]
		body = slices.Concat(body[:at.start], []byte("{}"), body[at.end:])
	}
	return m, body
}

func (m *message) wantsProgress() bool { return len(m.Params.Meta.ProgressToken) > 0 }

// running holds the calls in flight. Before revision 2026-07-28 a client gives
// one up by a notification, on another connection, and leaves this one open.
type running struct {
	mu    sync.Mutex
	calls map[string][]*runningCall
}

type runningCall struct {
	id     jsontext.Value
	cancel context.CancelFunc
}

// track gives a context that also ends when the task's client cancels this
// message. When the message is such a cancellation, it takes effect.
func (r *running) track(ctx context.Context, taskID string, m message) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	this := &runningCall{m.ID, cancel}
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
		if r.calls[taskID] = slices.DeleteFunc(r.calls[taskID], func(call *runningCall) bool { return call == this }); len(r.calls[taskID]) == 0 {
			delete(r.calls, taskID)
		}
	}
}
