package upstream

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/test/upstreamtest"
)

// serve runs a handler on loopback until the test ends, and gives its URL.
func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// beforeCalls puts a proxy in front of a server. Answer sees each tools/call first, and
// reports whether it has answered it.
func beforeCalls(t *testing.T, server *upstreamtest.Server, answer func(http.ResponseWriter, *http.Request) bool) string {
	target, err := url.Parse(server.URL)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if !bytes.Contains(body, []byte(`"tools/call"`)) || !answer(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
}

func openSession(t *testing.T, address string, oauth auth.OAuthHandler, toolsChanged func()) *session {
	t.Helper()
	s, _, err := open(t.Context(), endpoint{Upstream: catalog.Upstream{URL: address}, oauth: oauth}, slog.New(slog.DiscardHandler), toolsChanged)
	must(t, err)
	t.Cleanup(s.close)
	return s
}

// signIn is an OAuth handler that has a token once it has been challenged.
type signIn struct {
	calls     atomic.Int64
	challenge atomic.Value
}

func (h *signIn) TokenSource(context.Context) (oauth2.TokenSource, error) {
	if h.calls.Load() == 0 {
		return nil, nil
	}
	return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: "fresh"}), nil
}

func (h *signIn) Authorize(_ context.Context, _ *http.Request, resp *http.Response) error {
	h.challenge.Store(resp.Header.Get("WWW-Authenticate"))
	h.calls.Add(1)
	return resp.Body.Close()
}

func TestA401ReachesTheOAuthHandlerAndTheCallThenRunsOnce(t *testing.T) {
	for _, transport := range []upstreamtest.Transport{upstreamtest.JSON, upstreamtest.SSE} {
		server := upstreamtest.Start(t, transport)
		address := beforeCalls(t, server, func(w http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization") == "Bearer fresh" {
				return false
			}
			w.Header().Set("WWW-Authenticate", `Bearer scope="notes"`)
			w.WriteHeader(http.StatusUnauthorized)
			return true
		})
		handler := &signIn{}
		result, err := openSession(t, address, handler, func() {}).call(t.Context(), toolCall{tool: "send", arguments: jsontext.Value(`{}`)})
		must(t, err)
		if string(result.Root()) != `"done"` || !slices.Equal(server.Calls(), []string{"send {}"}) {
			t.Errorf("%s: got %s, and the server ran %q", transport, result.Root(), server.Calls())
		}
		if handler.calls.Load() != 1 || handler.challenge.Load() != `Bearer scope="notes"` {
			t.Errorf("%s: the handler was called %d times, with %v", transport, handler.calls.Load(), handler.challenge.Load())
		}
	}
}

func TestABadHTTPReplyIsExplainedAndItsCallIsNotSentAgain(t *testing.T) {
	t.Setenv("TOKEN", "s3cret")
	for _, c := range []struct {
		status                  int
		contentType, body, want string
	}{
		{401, "text/plain", "", "answered 401 Unauthorized"},
		{403, "text/plain", "", "answered 403 Forbidden"},
		{503, "text/html", "<p>down", "answered 503 Service Unavailable"},
		{500, "application/json", `{"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"no disk"}}`, "MCP error -32603: no disk"},
		{202, "application/json", "", "not valid MCP"},
		{200, "text/html", "<p>sign in", "not valid MCP"},
		{200, "application/json", `{"jsonrpc":"2.0","id":999,"result":{}}`, "not valid MCP"},
		{200, "application/json", `{"jsonrpc":"2.0","method":"notifications/message"}`, "not valid MCP"},
		{200, "text/event-stream", ": no response\n\n", "not valid MCP"},
	} {
		var sent atomic.Int64
		address := beforeCalls(t, upstreamtest.Start(t, upstreamtest.JSON), func(w http.ResponseWriter, _ *http.Request) bool {
			sent.Add(1)
			w.Header().Set("Content-Type", c.contentType)
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
			return true
		})
		r := newRig(t, fmt.Sprintf("upstream: {url: '%s/?key=s3cret', token_env: TOKEN}\n%s", address, upstreamtest.Catalog))
		result, err := r.as("anne", "send", `{}`)
		r.Close()
		got := fmt.Sprint(err)
		if err == nil {
			got = string(result.Content[0])
		}
		if !strings.Contains(got, c.want) || sent.Load() != 1 || strings.Contains(r.logged.String(), "s3cret") {
			t.Errorf("%+v: got %s after %d requests; the log is %s", c, got, sent.Load(), &r.logged)
		}
	}
}

// sdkServer is a server from the SDK with the tool "work", in one protocol revision.
func sdkServer(t *testing.T, revision string, schema string, work mcp.ToolHandler) (*mcp.Server, string) {
	server := mcp.NewServer(&mcp.Implementation{Name: "sdk"}, &mcp.ServerOptions{SupportedProtocolVersions: []string{revision}})
	server.AddTool(&mcp.Tool{Name: "work", InputSchema: jsontext.Value(schema)}, work)
	options := &mcp.StreamableHTTPOptions{Stateless: revision == statelessRevision, PropagateRequestCancellation: true}
	return server, serve(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
}

func TestEveryRevisionCarriesProgressCancellationAndAnnouncements(t *testing.T) {
	for _, revision := range revisions {
		t.Run(revision, func(t *testing.T) {
			var cancelled, announced atomic.Bool
			server, address := sdkServer(t, revision, `{"type":"object"}`, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				err := req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken(), Progress: 1})
				select {
				case <-ctx.Done():
					cancelled.Store(true)
				case <-t.Context().Done():
				}
				return &mcp.CallToolResult{}, err
			})
			s := openSession(t, address, nil, func() { announced.Store(true) })
			if s.revision != revision {
				t.Fatalf("the handshake chose %s", s.revision)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, err := s.call(ctx, toolCall{tool: "work", arguments: jsontext.Value(`{}`), progress: func(Progress) { cancel() }})
			if err == nil || ctx.Err() == nil {
				t.Fatalf("the call ended with %v before any progress", err)
			}
			eventually(t, "the server sees the cancellation", cancelled.Load)
			eventually(t, "a change is announced", func() bool {
				if !announced.Load() {
					server.AddTool(&mcp.Tool{Name: "more", InputSchema: jsontext.Value(`{"type":"object"}`)}, nil)
					time.Sleep(50 * time.Millisecond) // The SDK announces a change only after a pause in the changes.
				}
				return announced.Load()
			})
			s.close()
			eventually(t, "the server's session has ended", func() bool { return len(slices.Collect(server.Sessions())) == 0 })
		})
	}
}

func TestAServerMayPingButNotAskForRoots(t *testing.T) {
	_, address := sdkServer(t, initializeRevision, `{"type":"object"}`, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		_, rootsErr := req.Session.ListRoots(ctx, nil) //nolint:staticcheck // Older servers still ask.
		return &mcp.CallToolResult{StructuredContent: map[string]bool{"ping": req.Session.Ping(ctx, nil) == nil, "roots": rootsErr == nil}}, nil
	})
	result, err := openSession(t, address, nil, func() {}).call(t.Context(), toolCall{tool: "work", arguments: jsontext.Value(`{}`)})
	must(t, err)
	if got := string(result.Root()); got != `{"ping":true,"roots":false}` {
		t.Errorf("got %s", got)
	}
}

func TestTheStreamOfAnnouncementsIsResumedWithTheToken(t *testing.T) {
	target, err := url.Parse(upstreamtest.Start(t, upstreamtest.JSON).URL)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	address := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			proxy.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		events := "id: 7\ndata: not a message\n\n"
		if r.Header.Get("Last-Event-ID") == "7" && r.Header.Get("Authorization") == "Bearer t" {
			events = `data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}` + "\n\n"
		}
		_, _ = io.WriteString(w, events)
	}))
	var announced atomic.Bool
	openSession(t, address, fixedToken("t"), func() { announced.Store(true) })
	eventually(t, "the change is announced", announced.Load)
}

// The SDK's server refuses a call whose headers differ from its arguments.
func TestMirroredHeadersSatisfyTheSDKsServer(t *testing.T) {
	const schema = `{"type":"object","properties":{"any":true,"text":{"type":"string","x-mcp-header":"Text"},"on":{"type":"boolean","x-mcp-header":"On"},
		"page":{"type":"object","properties":{"size":{"type":"integer","x-mcp-header":"Size"}}}}}`
	_, address := sdkServer(t, statelessRevision, schema, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(req.Params.Arguments)}}}, nil
	})
	s := openSession(t, address, nil, func() {})
	for _, arguments := range []string{`{}`, `{"text":null}`, `{"on":false,"page":{"size":-3}}`, `{"text":"é <b>\n"}`,
		`{"text":" padded"}`, `{"text":"=?base64?eA==?="}`, `{"any":9007199254740993,"text":"plain"}`} {
		result, err := s.call(t.Context(), toolCall{tool: "work", arguments: jsontext.Value(arguments)})
		must(t, err)
		if string(result.Root()) != arguments {
			t.Errorf("%s came back as %s", arguments, result.Content)
		}
	}
}

// FuzzReplies feeds the same bytes to each of our readers of what a server sends.
func FuzzReplies(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"\ud83d"}],"tools":[]}}`))
	f.Add([]byte(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":"t"}}`))
	f.Add([]byte(strings.Repeat("x", 2000) + "\nshort\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		stdio := &stdioTransport{process: &process{output: &output{log: Notices(io.Discard)}}, inbox: &inbox{toolsChanged: func() {}}, replies: replies{ended: make(chan struct{})}}
		close(stdio.ended)
		done := make(chan outcome, 1)
		stdio.waiting.Store("1", done)
		stdio.handleLine(data, true)
		close(done)
		if response := (<-done).response; response != nil {
			if result, err := parseResult(response.Result); err == nil && result.Root() != nil && !result.Root().IsValid(lenient) {
				t.Errorf("the root %q is not JSON", result.Root())
			}
		}
		first, _, _ := bytes.Cut(data, []byte("\n"))
		line, whole, _ := readLine(bufio.NewReaderSize(bytes.NewReader(data), 16), 1000)
		if whole && !bytes.Equal(line, bytes.TrimRight(first, "\r")) || len(line) > 1002 || !whole && len(first) <= 1000 {
			t.Errorf("read %d bytes of a line of %d; whole: %v", len(line), len(first), whole)
		}
	})
}
