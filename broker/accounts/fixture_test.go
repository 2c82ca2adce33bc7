package accounts_test

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/oauthtest"
	rt "github.com/remit/remit/test/remittest"
)

const (
	// name is that of the harness's catalog, and so of the account.
	name     = "catalog"
	callback = "http://127.0.0.1:1/callback"
	asAnne   = "anne with read"
)

// rig is a Remit whose one server needs a sign-in.
type rig struct {
	*rt.Remit
	server  *oauthtest.Server
	options rt.Options
	t       *testing.T
}

func start(t *testing.T, options oauthtest.Options, settings, config string) rig {
	server := oauthtest.Start(t, options)
	remit := rt.Options{Catalog: server.Upstream(settings) + oauthtest.Tools, Config: config}
	return rig{rt.Start(t, remit), server, remit, t}
}

// connected gives a rig in which anne has connected her account.
func connected(t *testing.T) rig {
	t.Parallel()
	r := start(t, oauthtest.Options{}, "", "")
	r.connect(r.Anne)
	return r
}

func (r rig) connect(user *client.Client) {
	r.t.Helper()
	link, err := user.BeginSignIn(r.t.Context(), name, callback)
	rt.Must(r.t, err)
	_, err = user.FinishSignIn(r.t.Context(), oauthtest.Approve(r.t, link.URL).Query())
	rt.Must(r.t, err)
}

func (r rig) wantState(user *client.Client, want task.AccountState) {
	r.t.Helper()
	accounts, err := user.Accounts(r.t.Context())
	if err != nil || len(accounts) != 1 || accounts[0].State != want {
		r.t.Fatalf("the accounts are %+v, %v; want one that is %s", accounts, err, want)
	}
}

func (r rig) wantCount(event string, want int) {
	r.t.Helper()
	if got := r.server.Count(event); got != want {
		r.t.Fatalf("%s happened %d times, want %d", event, got, want)
	}
}

func (r rig) wantNoSecretIn(place, text string) {
	r.t.Helper()
	for _, secret := range r.server.Secrets() {
		if strings.Contains(text, secret) {
			r.t.Fatalf("%s holds a secret", place)
		}
	}
}

// agent is the official client, with the token of a task that may call both tools.
type agent struct {
	session *mcp.ClientSession
	taskID  string
	t       *testing.T
}

func (r rig) agent(user string) agent {
	r.t.Helper()
	created, err := r.Orchestrator.Create(r.t.Context(), task.Request{Prompt: "Go.", User: user, Mode: task.Autonomous,
		Permissions: rt.Plan(r.t, "[{tool: whoami, max_calls: 50}, {tool: show_token}]")}, "")
	rt.Must(r.t, err)
	transport := &mcp.StreamableClientTransport{Endpoint: r.URL + "/mcp", HTTPClient: gateway.Bridge{Token: created.Token}.HTTPClient()}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(r.t.Context(), transport, nil)
	rt.Must(r.t, err)
	r.t.Cleanup(func() { session.Close() })
	return agent{session, created.ID, r.t}
}

func (a agent) call(tool string) string {
	result, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool})
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}

// hears asks the server who is signed in.
func (a agent) hears(want string) {
	a.t.Helper()
	if got := a.call("whoami"); !strings.Contains(got, want) {
		a.t.Errorf("the agent is told %q, want %q", got, want)
	}
}

// isCall reports whether a request to the server calls a tool.
func isCall(r *http.Request) bool {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(body, []byte(`"tools/call"`))
}

// idOf gives the id of a request to the server.
func idOf(req *http.Request) jsontext.Value {
	var sent struct {
		ID jsontext.Value `json:"id"`
	}
	_ = json.UnmarshalRead(req.Body, &sent)
	return sent.ID
}
