// Package channeltest holds stand-ins for Slack and for a webhook's receiver, on loopback.
package channeltest

import (
	"encoding/base64"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// URLToken is in each receiver's URL, and must reach no log.
const URLToken = "token-in-the-url"

// Secret signs what a receiver gets.
var Secret = "whsec_" + base64.StdEncoding.EncodeToString([]byte("a secret of thirty-two bytes...."))

// Attempt is one request to a receiver, and the status that it got.
type Attempt struct {
	task.CloudEvent
	Status int
}

// Receiver takes webhooks, and fails the test on one that is not signed as Standard Webhooks.
type Receiver struct {
	URL string

	mu       sync.Mutex
	attempts []Attempt
	answer   func(task.CloudEvent, http.Header) int
}

// NewReceiver starts a receiver that accepts everything, and sets the variable of its secret.
func NewReceiver(t *testing.T) *Receiver {
	t.Setenv("HOOK_SECRET", Secret)
	verifier, err := standardwebhooks.NewWebhook(Secret)
	rt.Must(t, err)
	r := &Receiver{}
	r.AnswerWith(http.StatusNoContent)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil || request.Method == http.MethodHead {
			return
		}
		var a Attempt
		if verifier.Verify(body, request.Header) != nil || json.Unmarshal(body, &a.CloudEvent) != nil || a.ID != request.Header.Get("webhook-id") {
			t.Errorf("a webhook is not signed, or has another id than its event: %v %s", request.Header, body)
		}
		r.mu.Lock()
		answer := r.answer
		r.mu.Unlock()
		a.Status = answer(a.CloudEvent, w.Header())
		r.mu.Lock()
		r.attempts = append(r.attempts, a)
		r.mu.Unlock()
		w.WriteHeader(a.Status)
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL + "/" + URLToken
	return r
}

// Entry is the receiver as an item of the config's webhooks, with more keys.
func (r *Receiver) Entry(more string) string {
	return fmt.Sprintf("{url: %q, secret_env: HOOK_SECRET, %s}", r.URL, more)
}

// Answer has a function give each later request's status, and set its reply's headers.
func (r *Receiver) Answer(answer func(task.CloudEvent, http.Header) int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// AnswerWith gives every later request one status.
func (r *Receiver) AnswerWith(status int) {
	r.Answer(func(task.CloudEvent, http.Header) int { return status })
}

// Attempts gives every request so far.
func (r *Receiver) Attempts() []Attempt {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.attempts)
}

// Accepted counts the accepted events of a type about a task.
func (r *Receiver) Accepted(eventType, taskID string) (n int) {
	for _, a := range r.Attempts() {
		if a.Status/100 == 2 && a.Type == eventType && a.Subject == taskID {
			n++
		}
	}
	return n
}
