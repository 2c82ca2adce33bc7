// Package gateway serves the catalog's tools over MCP to the holder of a task's
// token. It checks each call, runs exactly the checked arguments once on the
// upstream server, and takes the yields before the agent sees the result.
//
// It keeps no session, so any request may come first, in any protocol revision. A client that
// listens hears when its task's list of tools changes.
package gateway

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/api"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/internal/httpx"
)

// MaxRequest is the most bytes of one request.
const MaxRequest = 4 << 20

const instructions = "Remit checks every call against what the user asked for. A denied call has not run; " +
	"do not work around it. A pending call waits for a person: make the same call again."

// Gateway is the handler of /mcp.
type Gateway struct {
	broker *broker.Broker
	log    *slog.Logger

	// The plain handler answers in JSON. The streaming one answers in events, which can carry progress.
	plain, streaming http.Handler
	latest           atomic.Pointer[snapshot]
	inFlight         inFlight
	results          resultCache
}

// New makes the gateway to the upstreams in the broker's rules, which must be an
// upstream.Pool. It follows the broker's reloads.
func New(b *broker.Broker, log *slog.Logger) *Gateway {
	g := &Gateway{broker: b, log: log}
	server := mcp.NewServer(&mcp.Implementation{Name: "remit", Version: "1"}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { *c = uncached },
	})
	server.AddReceivingMiddleware(g.dispatch)
	handler := func(inJSON bool) http.Handler {
		// The SDK's check of the Host header is off, because it would refuse a reverse proxy on
		// this machine. The token and the check of Origin in admit keep web pages out instead.
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
			Stateless: true, JSONResponse: inJSON, DisableLocalhostProtection: true, MaxRequestBodyBytes: MaxRequest})
	}
	g.plain = handler(true)
	g.streaming = handler(false)
	return g
}

// caller is who sent a request. It reaches the SDK's handlers in their context.
type caller struct {
	*broker.Mediation
	// ctx ends when the caller hangs up or cancels the request. The context that the SDK
	// gives a handler does not end then in the older revisions.
	ctx     context.Context
	writer  http.ResponseWriter
	message message
	// wait is how long its URL lets a call be held, and heldProgress the progress reported meanwhile.
	wait         time.Duration
	heldProgress float64
}

type callerKey struct{}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	task, body, err := g.admit(r)
	if err != nil {
		api.Fail(w, g.log, err)
		return
	}
	wait, err := waitOfURL(r.URL)
	if err != nil {
		api.Fail(w, g.log, err)
		return
	}
	c := &caller{Mediation: task, writer: w, wait: wait}
	c.message, body = peek(body)
	if r.Method == http.MethodGet {
		c.message = message{Method: listenMethod}
	}
	var done func()
	c.ctx, done = g.inFlight.track(r.Context(), task.TaskID, c.message)
	defer done()
	if r.Method == http.MethodGet {
		g.serveStream(c, r)
		return
	}
	if c.message.Method == "initialize" {
		g.nameSession(c)
	}
	r = r.WithContext(context.WithValue(r.Context(), callerKey{}, c))
	r.Body = io.NopCloser(bytes.NewReader(body))
	if c.message.wantsProgress() {
		g.streaming.ServeHTTP(w, r)
	} else {
		g.plain.ServeHTTP(w, r)
	}
}

// admit authenticates a request and reads its body.
func (g *Gateway) admit(r *http.Request) (*broker.Mediation, []byte, error) {
	if origin := r.Header.Get("Origin"); origin != "" && !httpx.OnLoopback(origin) {
		return nil, nil, fault.New(fault.Forbidden, "a web page may not call the gateway")
	}
	task, err := g.broker.Mediate(r.Context(), auth.Bearer(r.Header.Get("Authorization")))
	if err != nil {
		return nil, nil, err
	}
	body, err := httpx.ReadBody(r, MaxRequest)
	return task, body, err
}

// dispatch serves the tools itself, since each task has its own list, and since
// even a call of an unknown tool is a decision for the audit log.
func (g *Gateway) dispatch(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		c := ctx.Value(callerKey{}).(*caller)
		defer c.allowWrite()
		switch req := req.(type) {
		case *mcp.ListToolsRequest:
			return g.list(c, req)
		case *mcp.CallToolRequest:
			return g.call(ctx, c, req)
		case *mcp.SubscriptionsListenRequest:
			if wanted := req.Params.Notifications; wanted != nil && wanted.ToolsListChanged && c.message.Method == listenMethod {
				return g.listen(c)
			}
			return next(ctx, method, req)
		case *mcp.ListPromptsRequest, *mcp.GetPromptRequest, *mcp.ListResourcesRequest,
			*mcp.ListResourceTemplatesRequest, *mcp.ReadResourceRequest:
			// The SDK would answer these although the gateway does not declare them.
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Remit's gateway serves only tools"}
		default:
			return next(ctx, method, req)
		}
	}
}

// allowWrite renews the deadline for writing to a caller that is still there.
func (c *caller) allowWrite() {
	if c.ctx.Err() == nil {
		httpx.AllowWrite(c.writer)
	}
}
