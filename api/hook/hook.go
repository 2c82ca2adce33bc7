// Package hook answers the hooks of coding agents. A typed prompt begins a task, each tool call
// is checked under it, and the task ends when the agent is idle.
package hook

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-chi/chi/v5"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/remit/remit/api"
	"github.com/remit/remit/api/hook/hosts"
	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
)

const (
	// Route takes a hook's input as its body. The body of a 200 is what the hook prints, and
	// on any other status the hook must stop what the host is doing.
	Route = "/hooks/{host}"
	// VariablesHeader holds some of the hook's environment, encoded as a query is.
	VariablesHeader = "Remit-Variables"

	// maxInput has room for a call that writes a large file, and for its result.
	maxInput = 32 << 20
	// maxRunning bounds the calls that are remembered until their results come.
	maxRunning = 4096
)

// Handler serves [Route].
type Handler struct {
	broker *broker.Broker
	log    *slog.Logger
	// baseURL is where a person's browser finds the service.
	baseURL string
	// Notify tells the person at this machine of a question, and reports whether it could.
	Notify func(ctx context.Context, text, link string) bool
	// running holds what was decided of each call that may be running.
	running *lru.Cache[string, decided]
}

// New makes a handler that notifies on the desktop.
func New(b *broker.Broker, baseURL string, log *slog.Logger) *Handler {
	running, _ := lru.New[string, decided](maxRunning) // Only a size below 1 is an error.
	return &Handler{broker: b, log: log, baseURL: baseURL, Notify: notifyDesktop, running: running}
}

// ServeHTTP implements [http.Handler].
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	output, err := h.serve(r)
	if err != nil {
		api.Fail(w, h.log, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(output))) // The hook takes no answer that may be cut short.
	_, _ = w.Write(output)
}

func (h *Handler) serve(r *http.Request) ([]byte, error) {
	p, err := h.broker.Authenticate(r.Context(), auth.Bearer(r.Header.Get("Authorization")))
	if err := cmp.Or(err, broker.RequireHook(p)); err != nil {
		return nil, err
	}
	name := chi.URLParam(r, "host")
	host, known := hosts.Named(name)
	if !known {
		return nil, fault.Missing("host", name)
	}
	input, err := io.ReadAll(io.LimitReader(r.Body, maxInput+1))
	if len(input) > maxInput {
		return nil, task.TooLarge(maxInput)
	}
	if err != nil {
		return nil, fault.New(fault.Malformed, "the hook's input: %v", err)
	}
	event, err := host.Read(input, variablesOf(r))
	if err != nil {
		return nil, fault.New(fault.Malformed, "the hook's input: %v", err)
	}
	e := &exchange{Handler: h, Event: event, caller: p, host: name}
	answer, err := e.answer(r.Context())
	if err != nil {
		answer = hosts.Answer{Verdict: hosts.Stop, Reason: "Remit could not check this: " + status.Logged(h.log, err).Detail + "."}
	}
	return host.Write(event, answer), nil
}

func variablesOf(r *http.Request) map[string]string {
	given, _ := url.ParseQuery(r.Header.Get(VariablesHeader)) // A variable that cannot be read is as good as unset.
	variables := map[string]string{}
	for name := range given {
		variables[name] = given.Get(name)
	}
	return variables
}

// exchange is one event while it is answered.
type exchange struct {
	*Handler
	hosts.Event
	caller auth.Principal
	host   string
}

var pass = hosts.Answer{Verdict: hosts.Pass}

// conversation keeps two hosts' ids apart.
func (e *exchange) conversation() string { return e.host + "/" + e.Conversation }

func (e *exchange) answer(ctx context.Context) (hosts.Answer, error) {
	switch e.Kind {
	case hosts.Typed, hosts.Woken:
		return e.begin(ctx)
	case hosts.BeforeCall:
		return e.check(ctx)
	case hosts.Confirming:
		return e.confirm(), nil
	case hosts.AfterCall:
		e.logFailure(e.report(ctx))
	case hosts.Idle, hosts.Closed:
		e.logFailure(e.finish(ctx))
	case hosts.Ignored:
	}
	return pass, nil
}

// logFailure is for the events that have nothing left to stop.
func (e *exchange) logFailure(err error) {
	if err != nil {
		e.log.Warn("a hook's news was not recorded", "event", e.Name, "error", err)
	}
}

func (e *exchange) begin(ctx context.Context) (hosts.Answer, error) {
	turn := broker.Turn{Host: e.host, Conversation: e.conversation(), Folder: e.Workspace, Scratch: e.Scratch}
	if e.Kind == hosts.Typed {
		turn.Prompt = e.Prompt
	}
	unplanned, err := e.broker.BeginTurn(ctx, e.caller, turn)
	answer := pass
	if unplanned != "" {
		answer.Notice = "Remit will ask about all but reading the workspace: " + unplanned
	}
	return answer, err
}

func (e *exchange) finish(ctx context.Context) error {
	turn, err := e.broker.CurrentTurn(ctx, e.caller, e.conversation())
	if turn == nil {
		return err
	}
	return turn.Complete(ctx)
}
