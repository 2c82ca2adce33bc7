package console_test

import (
	"context"
	"net"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
	"github.com/remit/remit/test/upstreamtest"
)

// startRealProvider runs npm's oidc-provider for a console, and gives the config that trusts it.
func startRealProvider(t *testing.T, publicURL string) string {
	t.Setenv("OIDC_SECRET", "the secret of the client remit")
	address := rt.FreeAddress(t)
	_, port, err := net.SplitHostPort(address)
	rt.Must(t, err)
	provider := rt.Spawn(t, exec.Command(rt.Installed(t, "node"), rt.Program(t, "oidcprovider/provider.js"), port, publicURL+"/console/callback"))
	provider.Await(t, func() bool { return strings.Contains(provider.Log.String(), "listening") })
	return "oidc: {issuer: 'http://" + address + "', client_id: remit, client_secret_env: OIDC_SECRET, admin_groups: [security]}"
}

// signInAtProvider goes from the console's sign-in page through the provider's own.
func signInAtProvider(tab *consoletest.Tab, address string) {
	tab.Click("[href*=oidc]")
	tab.Click("[name=login]")
	tab.Press(address + "\tany password\r")
	tab.Has("[name=prompt][value=consent]")
	tab.Click(".login-submit")
}

// connectAgent gives the official MCP client a task's token, and sends it through the proxy.
func (o office) connectAgent(created task.Created) *mcp.ClientSession {
	client := oauth2.NewClient(context.WithValue(o.t.Context(), oauth2.HTTPClient, o.cluster.Front.Client()),
		oauth2.StaticTokenSource(&oauth2.Token{AccessToken: created.Token}))
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(o.t.Context(),
		&mcp.StreamableClientTransport{Endpoint: o.URL + "/mcp?wait=45s", HTTPClient: client}, nil)
	rt.Must(o.t, err)
	o.t.Cleanup(func() { session.Close() })
	return session
}

func TestPeopleOfARealProviderGovernCallsThroughTheGatewayOfACluster(t *testing.T) {
	server := upstreamtest.Start(t, upstreamtest.JSON)
	o := startCluster(t, func(publicURL string) rt.Options {
		return rt.Options{Catalog: server.Upstream("") + upstreamtest.Catalog, Config: startRealProvider(t, publicURL)}
	})
	created := o.ask(member, "Assistant", "Send Ann a note", `[{tool: send, arguments: {to: {one_of: [ann@acme.example]}}}]`)

	// A sign-in that is called off at the provider keeps the link.
	tab := consoletest.Open(t)
	tab.Visit(o.URL + "/console/approvals/" + created.ApprovalID)
	tab.Click("[href*=oidc]")
	tab.Click("[href$=abort]")
	tab.Shows("access_denied")
	signInAtProvider(tab, member)
	tab.Has(".page-task")
	tab.Click(approve)
	tab.Shows(member + " approved the plan")

	agent := o.connectAgent(created)
	// send starts a call, and gives whether it ran once the gateway has answered.
	send := func(to string) <-chan bool {
		ran := make(chan bool, 1)
		go func() {
			result, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "send", Arguments: map[string]string{"to": to}})
			ran <- err == nil && !result.IsError
		}()
		return ran
	}
	want := func(ran <-chan bool, want bool, what string) {
		t.Helper()
		if got := <-ran; got != want {
			t.Fatalf("%s: ran is %t", what, got)
		}
	}
	want(send("ann@acme.example"), true, "a planned call")
	tab.Visit(o.URL + "/console/")
	tab.Has("body.connected")
	for _, step := range []struct {
		to, button string
		runs       bool
	}{{"lee@acme.example", "[value='approve once']", true}, {"eve@outsider.example", deny, false}} {
		held := send(step.to)
		tab.Until(`document.querySelector(".card")?.textContent.includes("` + step.to + `")`)
		tab.Click(step.button)
		want(held, step.runs, "a held call to "+step.to)
		tab.Shows("Nothing is waiting")
	}

	admin := consoletest.Open(t)
	admin.Visit(o.URL + "/console/revoke?agent=Assistant")
	signInAtProvider(admin, "security@acme.example")
	admin.Shows("This ends 1 live task")
	admin.Click(".danger")
	admin.Shows("Revoked 1 task")
	for range o.cluster.Replicas {
		want(send("ann@acme.example"), false, "a call after the revocation")
	}
	if got := server.Calls(); !slices.Equal(got, []string{`send {"to":"ann@acme.example"}`, `send {"to":"lee@acme.example"}`}) {
		t.Errorf("the server ran %q", got)
	}
}
