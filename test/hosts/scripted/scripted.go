// Package scripted is a model that makes a list of tool calls, for tests only. One
// server speaks Anthropic's Messages, OpenAI's Responses and Gemini's streams.
package scripted

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Call is a call of one of a host's tools.
type Call struct {
	Tool string
	// Namespace holds the tool, for the hosts that group theirs.
	Namespace string
	// Input is an object, or a string for a tool that takes free text.
	Input any
	// Before runs just before the model makes the call, if it is set.
	Before func()
}

// Model makes the calls of its script one at a time, and then says that it is done.
type Model struct {
	// URL is the base URL, without a version.
	URL string

	mu      sync.Mutex
	script  []Call
	results []string
	heard   strings.Builder
	replies int
	// calledAt is the length of the history at which a call was made, or 0 when none awaits its result.
	calledAt int
}

// New starts a model on loopback that stops with the test.
func New(t testing.TB) *Model {
	m := &Model{}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", m.speak(messages))
	mux.Handle("POST /v1/responses", m.speak(responses))
	mux.Handle("POST /v1beta/models/", m.speak(gemini))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// Script sets the calls of the next turn.
func (m *Model) Script(calls ...Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.results, m.calledAt = calls, nil, 0
}

// Results gives, for each call of the script that was answered, the JSON that the host added to the history.
func (m *Model) Results() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.results)
}

// Heard gives the bodies of all requests so far.
func (m *Model) Heard() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard.String()
}

// request holds the history under each format's name for it.
type request struct {
	Tools    []jsontext.Value `json:"tools"`
	Messages []jsontext.Value `json:"messages"`
	Input    []jsontext.Value `json:"input"`
	Contents []jsontext.Value `json:"contents"`
}

func (m *Model) speak(format wire) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A body that is cut short does not parse.
		var req request
		if err := json.Unmarshal(body, &req); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		id, call := m.next(body, req)
		if call != nil && call.Before != nil {
			call.Before()
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range format(id, call) {
			if name, named := event["type"]; named {
				_, _ = fmt.Fprintf(w, "event: %s\n", name)
			}
			_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(event))
		}
	}
}

// next gives the call to make, or nil. A request without tools is the host's own, such as for a title.
func (m *Model) next(body []byte, req request) (id string, call *Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.heard.Write(body)
	m.replies++
	id = fmt.Sprint("reply", m.replies)
	if len(req.Tools) == 0 {
		return id, nil
	}
	history := slices.Concat(req.Messages, req.Input, req.Contents)
	if m.calledAt > 0 {
		m.results = append(m.results, encode(history[min(m.calledAt, len(history)):]))
		m.calledAt = 0
	}
	if len(m.script) > 0 {
		call, m.script, m.calledAt = &m.script[0], m.script[1:], len(history)
	}
	return id, call
}
