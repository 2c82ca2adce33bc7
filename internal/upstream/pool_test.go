package upstream

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
	"github.com/remit/remit/test/upstreamtest"
)

func TestMain(m *testing.M) {
	upstreamtest.Main()
	os.Exit(m.Run())
}

type rig struct {
	*Pool
	t *testing.T

	mu     sync.Mutex
	logged strings.Builder
}

func (r *rig) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.logged.Write(p)
}

func newRig(t *testing.T, text string) *rig {
	t.Helper()
	return newRigIn(t, t.TempDir(), text)
}

// newRigIn takes the folder that holds the catalog and the data folder.
func newRigIn(t *testing.T, dir, text string) *rig {
	t.Helper()
	doc, err := document.Read(filepath.Join(dir, "catalog.yaml"), strings.NewReader(text))
	must(t, err)
	file, err := catalog.Parse(doc)
	must(t, err)
	cat, err := catalog.New(file)
	must(t, err)
	r := &rig{t: t}
	r.Pool = New(cat, filepath.Join(dir, "data"), slog.New(slog.NewTextHandler(r, &slog.HandlerOptions{Level: slog.LevelDebug})))
	t.Cleanup(r.Close)
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(Explain(err))
	}
}

func (r *rig) as(user, tool, arguments string) (*Result, error) {
	return r.Call(r.t.Context(), user, r.catalog.Tool(tool), jsontext.Value(arguments), nil)
}

// root gives the root of a call's result, or its error's text.
func (r *rig) root(tool, arguments string) string {
	result, err := r.as("anne", tool, arguments)
	if err != nil {
		return "error: " + err.Error()
	}
	return string(result.Root())
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func onEachTransport(t *testing.T, test func(*testing.T, upstreamtest.Transport, *upstreamtest.Server)) {
	for _, transport := range upstreamtest.Transports {
		t.Run(string(transport), func(t *testing.T) { test(t, transport, upstreamtest.Start(t, transport)) })
	}
}

func TestAResultComesBackAsTheServerWroteIt(t *testing.T) {
	onEachTransport(t, func(t *testing.T, _ upstreamtest.Transport, server *upstreamtest.Server) {
		r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
		for result, root := range map[string]string{
			`{"content":[],"structuredContent":{"id":9007199254740993}}`:                      `{"id":9007199254740993}`,
			`{"content":[{"type":"text","text":"{\"a\":1}"}],"structuredContent":null}`:       `{"a":1}`,
			`{"content":[{"type":"text","text":"Room: R1"}]}`:                                 `"Room: R1"`,
			`{"content":[{"type":"text","text":"{}"},{"type":"text","text":"{}"}]}`:           `["{}","{}"]`,
			`{"content":[{"type":"hologram","text":"{}"}]}`:                                   ``,
			`{"content":[{"type":"text","text":"{}"}],"structuredContent":{},"isError":true}`: ``,
			`{"content":[],"structuredContent":{"half":"\ud83d"}}`:                            `{"half":"\ud83d"}`,
			`{"content":"text"}`:              `error: its server's reply is not valid MCP; the call may have run`,
			`{"resultType":"input_required"}`: `error: its server asks for more input, which Remit does not relay`,
		} {
			if got := r.root("reply", `{"result":`+result+`}`); got != root {
				t.Errorf("%s: got the root %s, want %s", result, got, root)
			}
		}
		result, err := r.as("anne", "misbehave", `{"how":"refuse"}`)
		if must(t, err); !result.IsError || !strings.Contains(string(result.Content[0]), "no such room") {
			t.Errorf("a protocol error became %+v", result)
		}
		if got := len(r.root("misbehave", `{"how":"large"}`)); got != 15<<20+2 {
			t.Errorf("a reply of 15 MiB came back as %d bytes", got)
		}
	})
}

func TestAFaultFailsItsOwnCallAndNoOther(t *testing.T) {
	for how, want := range map[string]string{
		"huge": "larger than 16 MiB", "huge, id first": "larger than 16 MiB", "garbage": "not valid MCP",
	} {
		t.Run(how, func(t *testing.T) {
			onEachTransport(t, func(t *testing.T, _ upstreamtest.Transport, server *upstreamtest.Server) {
				r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
				bystander := make(chan string)
				go func() { bystander <- r.root("misbehave", `{"how":"slow"}`) }()
				eventually(t, "the other call runs", func() bool { return len(server.Calls()) == 1 })
				if got := r.root("misbehave", fmt.Sprintf(`{"how":%q}`, how)); !strings.Contains(got, want) {
					t.Errorf("got %.200s, want an error with %q", got, want)
				}
				if next, other := r.root("send", `{}`), <-bystander; next != `"done"` || other != `"at last"` {
					t.Errorf("the next call gave %s, and the one in flight %s", next, other)
				}
			})
		})
	}
}

func TestAServerThatHangsOrDiesIsReplacedAndTheCallIsNotSentAgain(t *testing.T) {
	for how, want := range map[string]string{"hang": "did not answer within 1s", "wedge": "did not answer within 1s", "crash": "may or may not have run"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			onEachTransport(t, func(t *testing.T, _ upstreamtest.Transport, server *upstreamtest.Server) {
				r := newRig(t, server.Upstream("timeout: 1s")+upstreamtest.Catalog)
				arguments := fmt.Sprintf(`{"how":%q}`, how)
				if got := r.root("misbehave", arguments); !strings.Contains(got, want) {
					t.Errorf("got %s, want an error with %q", got, want)
				}
				if got := r.root("send", `{}`); got != `"done"` {
					t.Errorf("the next call gave %s", got)
				}
				if calls := server.Calls(); !slices.Equal(calls, []string{"misbehave " + arguments, "send {}"}) {
					t.Errorf("the server saw %q", calls)
				}
			})
		})
	}
}

func TestACommandGetsOnlyTheSecretsThatItsCatalogNames(t *testing.T) {
	t.Setenv("UPSTREAM_SECRET", "s3cret-value")
	t.Setenv("OTHER_SECRET", "not for it")
	t.Setenv("KEY_OF_ANN_40ACME", "anns-key")
	server := upstreamtest.Start(t, upstreamtest.Stdio)
	r := newRig(t, server.Upstream("", "UPSTREAM_SECRET", "KEY=$KEY_OF_{USER}", "MODE=quiet")+upstreamtest.Catalog)
	result, err := r.as("ann@acme", "whoami", `{}`)
	must(t, err)
	got := slices.DeleteFunc(strings.Split(strings.Trim(string(result.Root()), `"`), `\n`), func(entry string) bool {
		return !slices.ContainsFunc([]string{"KEY", "MODE", "PATH", "UPSTREAM_", "OTHER"}, func(start string) bool { return strings.HasPrefix(entry, start) })
	})
	if want := []string{"KEY=anns-key", "MODE=quiet", "PATH=" + os.Getenv("PATH"), "UPSTREAM_SECRET=s3cret-value"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := r.as("bob", "whoami", `{}`); err == nil || err.Error() != "Remit has no credential for its server" {
		t.Errorf("a user with no key got %v", err)
	}
	r.Close()
	if log := r.logged.String(); strings.Contains(log, "s3cret") || !strings.Contains(log, "started with [redacted]") || !strings.Contains(log, "KEY_OF_BOB") {
		t.Errorf("the log is %s", log)
	}
}

func TestEachUserReachesTheirOwnURLWithTheirOwnToken(t *testing.T) {
	t.Setenv("TOKEN_anne", "a")
	t.Setenv("TOKEN_b/../anne", "b")
	server := upstreamtest.Start(t, upstreamtest.JSON)
	server.URL += "/{user}"
	r := newRig(t, server.Upstream(`token_env: "TOKEN_{user}"`)+upstreamtest.Catalog)
	for user, want := range map[string]string{"anne": `"/mcp/anne Bearer a"`, "b/../anne": `"/mcp/b/../anne Bearer b"`} {
		result, err := r.as(user, "whoami", `{}`)
		if must(t, err); string(result.Root()) != want {
			t.Errorf("%s came as %s", user, result.Root())
		}
	}
	for _, user := range []string{"..", "", "Anne"} {
		if _, err := r.as(user, "whoami", `{}`); err == nil {
			t.Errorf("%q was served", user)
		}
	}
}

func TestTheTokenFollowsNoRedirectToAnotherOriginAndNoErrorShowsTheURL(t *testing.T) {
	var reached atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer other.Close()
	first := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer first.Close()
	t.Setenv("TOKEN", "t")
	r := newRig(t, fmt.Sprintf("upstream: {url: '%s/?key=hush', token_env: TOKEN}\n%s", first.URL, upstreamtest.Catalog))
	_, err := r.as("anne", "send", `{}`)
	if err == nil || reached.Load() || strings.Contains(Explain(err)+r.logged.String(), "hush") {
		t.Errorf("got %v; the other origin was reached: %v; the log is %s", err, reached.Load(), &r.logged)
	}
}

func TestACommandThatCannotStartIsExplainedToTheOperatorAlone(t *testing.T) {
	r := newRig(t, "upstream: {command: [sh, -c, 'echo no such workspace >&2; exit 7']}\n"+upstreamtest.Catalog)
	_, err := r.as("anne", "send", `{}`)
	if err == nil || err.Error() != "its server cannot be reached" || !strings.Contains(Explain(err), "(exit status 7)\n  | no such workspace") {
		t.Errorf("got %v: %s", err, Explain(err))
	}
}

func TestAChangedToolIsNotCallableUntilItIsAsBefore(t *testing.T) {
	for name, change := range map[string][2]string{
		"gone":       {`"name":"send"`, `"name":"post"`},
		"retyped":    {`"to":{"type":"string"}`, `"to":{"type":"boolean"}`},
		"bad schema": {`"to":{"type":"string"}`, `"to":{"type":"strung"}`},
		"bad entry":  {`"description":"Send a note."`, `"description":7`},
		"twice":      {`"name":"list_rooms"`, `"name":"send"`},
	} {
		t.Run(name, func(t *testing.T) {
			server := upstreamtest.Start(t, upstreamtest.Stdio)
			r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
			send := r.catalog.Tool("send")
			r.Refresh(t.Context())
			must(t, r.Connect(t.Context(), "anne", send))
			if r.Drift(send) != "" || !r.Connected("anne", send) {
				t.Fatalf("before any change: %q", r.Drift(send))
			}
			server.SetTools(strings.Replace(upstreamtest.Tools, change[0], change[1], 1))
			r.root("misbehave", `{"how":"announce"}`)
			eventually(t, "the change is seen", func() bool { return r.Drift(send) != "" })
			if got := r.root("send", `{}`); !strings.HasPrefix(got, "error: its server") || len(server.Calls()) != 1 {
				t.Errorf("got %s, and the server ran %q", got, server.Calls())
			}
			if got := r.root("reply", `{"result":{"structuredContent":{}}}`); got != "{}" {
				t.Errorf("another tool gave %s", got)
			}
			server.SetTools(upstreamtest.Tools)
			eventually(t, "the tool is back", func() bool { r.Refresh(t.Context()); return r.Drift(send) == "" })
		})
	}
}

func TestFindReadsEveryPageAndCachesForAMinute(t *testing.T) {
	server := upstreamtest.Start(t, upstreamtest.SSE)
	r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
	var ahead atomic.Int64
	r.lookups.now = func() time.Time { return time.Unix(ahead.Load(), 0) }
	for _, step := range []struct {
		second      int64
		name, found string
		calls       int
	}{
		{0, "@LOBBY", "[{Lobby {R1 false}}]", 3},
		{1, "attic", "[{#Attic {9007199254740993 true}}]", 3},
		{1, "twin", "[{twin {R2 false}} {Twin {R4 false}}]", 3},
		{1, "cellar", "[]", 3},
		{30, "lobby", "[{Lobby {R1 false}}]", 3},
		{30, "cellar", "[]", 6},
		{100, "lobby", "[{Lobby {R1 false}}]", 9},
	} {
		ahead.Store(step.second)
		found, err := r.Find(t.Context(), "anne", r.catalog.Files[0].Kinds["room"], step.name)
		if must(t, err); fmt.Sprint(found) != step.found || len(server.Calls()) != step.calls {
			t.Errorf("%+v: found %v after %d calls", step, found, len(server.Calls()))
		}
	}
}

func TestFindFailsRatherThanAnswerFromPartOfAListing(t *testing.T) {
	server := upstreamtest.Start(t, upstreamtest.JSON)
	for result, want := range map[string]string{
		`{structuredContent: {rooms: [{name: a, id: 1}], next: again}}`:   "repeats a page",
		`{isError: true, structuredContent: {rooms: [{name: a, id: 1}]}}`: "answered with an error",
		`{content: [{type: text, text: "a is 1"}]}`:                       "lacks the list of $.rooms[*]",
		`{structuredContent: {ok: false, error: ratelimited}}`:            "is the error ratelimited",
		`{structuredContent: {rooms: null}}`:                              "lacks the list of $.rooms[*]",
		`{structuredContent: {rooms: [{title: a}]}}`:                      "has a name and an id",
	} {
		r := newRig(t, server.Upstream("")+strings.Replace(upstreamtest.Catalog, "tool: list_rooms", "tool: reply, arguments: {result: "+result+"}", 1))
		if found, err := r.Find(t.Context(), "anne", r.catalog.Files[0].Kinds["room"], "a"); err == nil || found != nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v", result, found, err)
		}
	}
}

func TestTheNewestRevisionIsSpokenWithPagesAndMirroredHeaders(t *testing.T) {
	sdk := mcp.NewServer(&mcp.Implementation{Name: "sdk"}, &mcp.ServerOptions{PageSize: 1,
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.TTLMs = 1e6 }})
	schema := map[string]any{"type": "object", "properties": map[string]any{"region": map[string]any{"type": "string", "x-mcp-header": "Region"}}}
	for _, name := range []string{"first", "second"} {
		sdk.AddTool(&mcp.Tool{Name: name, InputSchema: schema}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{StructuredContent: []string{req.ProtocolVersion(), req.Extra.Header.Get("Mcp-Param-Region")}}, nil
		})
	}
	server := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdk }, &mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(server.Close)
	r := newRig(t, fmt.Sprintf("upstream: {url: %q}\ntools: [{name: second, effect: read, arguments: {region: {role: content}}}]", server.URL))
	if got := r.root("second", `{"region":"eu"}`); got != `["2026-07-28","eu"]` {
		t.Errorf("got %s", got)
	}
	sdk.RemoveTools("second")
	eventually(t, "the tool is gone, whatever the list's TTL", func() bool { r.Refresh(t.Context()); return r.Drift(r.catalog.Tool("second")) != "" })
}

func TestCloseEndsTheCallsInFlight(t *testing.T) {
	onEachTransport(t, func(t *testing.T, _ upstreamtest.Transport, server *upstreamtest.Server) {
		r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
		done := make(chan error)
		go func() { _, err := r.as("anne", "misbehave", `{"how":"hang"}`); done <- err }()
		eventually(t, "the call runs", func() bool { return len(server.Calls()) == 1 })
		r.Close()
		if _, after := r.as("anne", "send", `{}`); <-done == nil || !errors.Is(after, errStopping) {
			t.Errorf("a call after Close gave %v", after)
		}
	})
}
