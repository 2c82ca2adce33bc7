package upstream

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/test/upstreamtest"
)

// sdkHandlers gives the SDK's own servers, with the one tool send, by the value of upstream.transport.
func sdkHandlers() map[string]http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	server.AddTool(&mcp.Tool{Name: "send", InputSchema: map[string]any{"type": "object"}}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "done"}}}, nil
	})
	get := func(*http.Request) *mcp.Server { return server }
	return map[string]http.Handler{"": mcp.NewStreamableHTTPHandler(get, nil), "sse": mcp.NewSSEHandler(get, nil)}
}

const sendOnly = "tools: [{name: send, effect: write}]\n"

// host serves a handler until the test ends, and gives its host and port.
func host(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.Listener.Addr().String()
}

func TestHeadersAndBasicGoWithEveryRequestEvenAfterASlashRedirect(t *testing.T) {
	t.Setenv("LOGIN", "ann@acme.com")
	t.Setenv("PASSWORD", "p/ss:w#rd %41@")
	t.Setenv("KEY", "k3y-value")
	for transport, sdk := range sdkHandlers() {
		for _, status := range []int{http.StatusMovedPermanently, http.StatusTemporaryRedirect} {
			at := host(t, func(w http.ResponseWriter, r *http.Request) {
				user, password, _ := r.BasicAuth()
				got := fmt.Sprint(user, " ", password, " ", r.Header["X-Api-Key"], r.Header["X-Team"])
				if got != "ann@acme.com p/ss:w#rd %41@ [k3y-value] [acme-${KEY}]" {
					t.Errorf("%s came with %s", r.Method, got)
				}
				if r.URL.Path == "/mcp" { // The server is behind a proxy, and names an origin that is not the catalog's.
					http.Redirect(w, r, "https://"+r.Host+"/mcp/", status)
					return
				}
				sdk.ServeHTTP(w, r)
			})
			r := newRig(t, fmt.Sprintf(`upstream: {url: "http://${LOGIN}:${PASSWORD}@%s/${UNSET:-mcp}", transport: %q,
  headers: ["X-Api-Key=$KEY", "X-Team=${UNSET:-acme}-$${KEY}", "Accept=text/plain"]}`+"\n"+sendOnly, at, transport))
			if got := r.root("send", `{}`); got != `"done"` {
				t.Errorf("%q, %d: got %s; the log is %s", transport, status, got, &r.logged)
			}
		}
	}
}

func TestTheOlderTransportIsFoundAndNoted(t *testing.T) {
	for transport, sdk := range sdkHandlers() {
		u := &catalog.Upstream{URL: "http://" + host(t, sdk.ServeHTTP)}
		listing, err := List(t.Context(), u, ".", "", Notices(io.Discard))
		if must(t, err); listing.Tool("send") == nil || u.Transport != transport {
			t.Errorf("%q was taken for %q", transport, u.Transport)
		}
	}
}

func TestAnOlderServerCannotSendTheHeadersElsewhere(t *testing.T) {
	var reached atomic.Bool
	other := host(t, func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	at := host(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "event: endpoint\ndata: http://%s/messages\n\n", other)
	})
	_, err := List(t.Context(), &catalog.Upstream{URL: "http://" + at, Transport: "sse", Headers: []string{"X-Key=k"}}, ".", "", Notices(io.Discard))
	if err == nil || !strings.Contains(Explain(err), "another origin") || reached.Load() {
		t.Errorf("got %v; the other origin was reached: %v", err, reached.Load())
	}
}

func TestAFailedStartShowsTheServersOwnErrorAndNoSecret(t *testing.T) {
	t.Setenv("KEY", "hush a&b")
	t.Setenv("PEM", "-----BEGIN-----\nhush-second-line")
	echo := host(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "no such key: "+r.Header.Get("X-Key"), http.StatusUnauthorized)
	})
	script := `echo "Error: bad key $1" >&2; seq 200 >&2; printf '%s\nlast\n' "$P" >&2; exit 1`
	for want, u := range map[string]*catalog.Upstream{
		"| Error: bad key [redacted]\n  | 1\n":         {Command: []string{"sh", "-c", script, "sh", "${KEY}"}, Env: []string{"P=${PEM}"}},
		"| 200\n  | [redacted]\n  | [redacted]\n  | l": {Command: []string{"sh", "-c", script}, Env: []string{"P=$PEM"}},
		"| printed to standard output":                 {Command: []string{"echo", "printed to standard output"}},
		`"[redacted]": executable file not found`:      {Command: []string{"${KEY}"}},
		"no such key: [redacted]":                      {URL: "http://" + echo, Headers: []string{"X-Key=$KEY"}},
		"upstream.url must be an http":                 {URL: "${KEY}"},
		"X-Key holds a line break":                     {URL: "http://" + echo, Headers: []string{"X-Key=$PEM"}},
		"the variable NO_WORD is not set":              {Command: []string{"sh", "${NO_WORD}"}},
		"the variable NO_VALUE is not set":             {Command: []string{"sh"}, Env: []string{"A=x${NO_VALUE}"}},
		"the variable NO_PATH is not set":              {URL: "http://" + echo + "/${NO_PATH}"},
	} {
		_, err := List(t.Context(), u, ".", "", Notices(io.Discard))
		if err == nil {
			t.Fatalf("%v started", u)
		}
		if got := Explain(err); !strings.Contains(got, want) || strings.Contains(got, "hush") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACommandGetsTheUsualVariablesAndAUserWithCredentialsTheirOwnHome(t *testing.T) {
	home := t.TempDir()
	must(t, os.Mkdir(filepath.Join(home, ".npm"), 0o700))
	for name, value := range map[string]string{"HOME": home, "https_proxy": "http://u:pass@127.0.0.1:1", "NODE_EXTRA_CA_CERTS": "/ca.pem",
		"UV_INDEX_URL": "https://u:hush@index.example/simple", "NPM_TOKEN": "hush", "npm_config_cache": "", "NPM_CONFIG_CACHE": ""} {
		t.Setenv(name, value)
	}
	must(t, os.Unsetenv("NPM_CONFIG_CACHE"))
	server := upstreamtest.Start(t, upstreamtest.Stdio)
	got := newRig(t, server.Upstream("")+upstreamtest.Catalog).root("whoami", `{}`)
	for _, want := range []string{"HOME=" + home, "https_proxy=http://u:pass@", "NODE_EXTRA_CA_CERTS=/ca.pem", "UV_INDEX_URL=https://index.example/simple"} {
		if !strings.Contains(got, want) || strings.Contains(got, "hush") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	r := newRig(t, server.Upstream("", "WHO={user}")+upstreamtest.Catalog)
	got = r.root("whoami", `{}`)
	if !strings.Contains(got, `\nHOME=`+r.introspect("anne").Folder) || !strings.Contains(got, "NPM_CONFIG_CACHE="+home+"/.npm") {
		t.Errorf("a user with credentials of their own got %s", got)
	}
}

func TestASlowStartGoesOnAfterItsCallerHasGivenUp(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	dir := t.TempDir()
	launcher := fmt.Sprintf(`command: [sh, -c, 'echo >>starts; until [ -e go ]; do sleep 0.01; done; exec "$0"', %q], dir: %q`, self, dir)
	upstream := strings.Replace(upstreamtest.Start(t, upstreamtest.Stdio).Upstream(""), fmt.Sprintf("command: [%q]", self), launcher, 1)
	r := newRig(t, upstream+upstreamtest.Catalog)
	starts := func() int {
		lines, _ := os.ReadFile(filepath.Join(dir, "starts"))
		return len(lines)
	}
	hurried, giveUp := context.WithCancel(t.Context())
	connected := make(chan error)
	go func() { connected <- r.Connect(hurried, "anne", r.catalog.Tool("send")) }()
	eventually(t, "the launcher runs", func() bool { return starts() == 1 })
	giveUp()
	if err := <-connected; err == nil || !strings.Contains(err.Error(), "still starting") {
		t.Errorf("got %v", err)
	}
	r.age("anne", 2*idleLimit)
	r.closeUnused()
	must(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600))
	if got := r.root("send", `{}`); got != `"done"` || starts() != 1 {
		t.Errorf("got %s after %d starts", got, starts())
	}
}

func TestTheOlderTransportUsesTheAuthorizer(t *testing.T) {
	sdk := sdkHandlers()["sse"]
	at := host(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer fresh" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		sdk.ServeHTTP(w, r)
	})
	server := endpoint{Upstream: catalog.Upstream{URL: "http://" + at, Transport: "sse"}, oauth: &signIn{}}
	s, listing, err := open(t.Context(), server, Notices(io.Discard), func() {})
	must(t, err)
	defer s.close()
	if listing.Tool("send") == nil {
		t.Error("the tool is not listed")
	}
}
