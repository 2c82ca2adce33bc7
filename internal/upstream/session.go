package upstream

import (
	"context"
	"crypto/rand"
	stdjson "encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/grants/catalog"
)

const (
	// startLimit leaves time for a command such as npx to fetch its server.
	startLimit = 60 * time.Second
	// discoverLimit is for older servers that ignore a method they do not know.
	discoverLimit = 10 * time.Second
	// quietLimit is how long an HTTP session is trusted after its last answer.
	quietLimit = time.Second
	// pingLimit keeps a busy server's slow ping from holding up a call.
	pingLimit = 2 * time.Second
	maxPages  = 1000
	// handshakeVersion is the last revision that starts with `initialize`.
	handshakeVersion = "2025-11-25"
)

// session is one MCP session with a server.
type session struct {
	server endpoint
	sdk    *mcp.ClientSession
	// process is nil for an HTTP server.
	process *process
	dead    atomic.Bool
	// confirmedAt is when the session last gave a result or passed a ping, in Unix nanoseconds.
	confirmedAt atomic.Int64
}

type request struct {
	tool      string
	arguments jsontext.Value
	progress  func(Progress)
}

// open connects and lists the tools. Changed is called when the server says
// that they have changed.
func open(ctx context.Context, server endpoint, log *slog.Logger, changed func()) (*session, *catalog.Listing, error) {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	s, err := dial(ctx, server, log, changed, "")
	if err != nil && len(server.Command) > 0 && ctx.Err() == nil {
		// Some older servers exit at the newest revision's first message.
		s, err = dial(ctx, server, log, changed, handshakeVersion)
	}
	if err != nil {
		return nil, nil, err
	}
	listing, err := s.list(ctx)
	if err != nil {
		s.close()
		return nil, nil, &Failure{"its server does not list its tools", err}
	}
	return s, listing, nil
}

func dial(ctx context.Context, server endpoint, log *slog.Logger, changed func(), version string) (_ *session, err error) {
	s := &session{server: server}
	var transport mcp.Transport
	if server.URL != "" {
		transport, err = overHTTP(server)
	} else {
		s.process, err = start(server, log)
		transport = s.process
	}
	if err != nil {
		return nil, err
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "remit", Version: "1"}, &mcp.ClientOptions{
		// With no capability, a server cannot ask for a model, a person or our roots.
		Capabilities:           &mcp.ClientCapabilities{},
		MultiRoundTrip:         &mcp.MultiRoundTripOptions{Disabled: true},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed() },
	})
	client.AddSendingMiddleware(limitDiscovery)
	if s.sdk, err = client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: version}); err != nil {
		if s.process != nil {
			err = fmt.Errorf("%w%s", err, s.process.obituary())
		}
		return nil, &Failure{"its server cannot be reached", withoutURL(err)}
	}
	go func() {
		_ = s.sdk.Wait() // Each call in flight has had the error.
		s.dead.Store(true)
	}()
	return s, nil
}

func limitDiscovery(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method == "server/discover" {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, discoverLimit)
			defer cancel()
		}
		return next(ctx, method, req)
	}
}

// retire ends a process now, and lets an HTTP session finish its calls.
func (s *session) retire() {
	if s.process != nil {
		s.process.stop(0)
	}
	go s.close()
}

func (s *session) close() {
	s.dead.Store(true)
	if s.process != nil {
		_ = s.process.Close()
	}
	_ = s.sdk.Close()
}

// mayHaveExpired is true of an HTTP session that has been quiet. A server may forget one
// without a word, as when it restarts.
func (s *session) mayHaveExpired() bool {
	return s.sdk.ID() != "" && time.Since(time.Unix(0, s.confirmedAt.Load())) > quietLimit
}

// seemsLost pings the server, and reports whether the session or the server seems to be gone.
// A server that refuses the method is there, and one that is slow may only be busy.
func (s *session) seemsLost(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, pingLimit)
	defer cancel()
	_, err := s.exchange(ctx, &exchange{}, func(ctx context.Context) error { return s.sdk.Ping(ctx, nil) })
	if _, failed := errors.AsType[*Failure](err); failed {
		return true
	}
	s.confirmedAt.Store(time.Now().UnixNano())
	return false
}

func (s *session) list(ctx context.Context) (*catalog.Listing, error) {
	listing := &catalog.Listing{}
	for range maxPages {
		page, err := s.exchange(ctx, &exchange{listing: true}, func(ctx context.Context) error {
			_, err := s.sdk.ListTools(ctx, &mcp.ListToolsParams{Cursor: listing.Next})
			return err
		})
		if err == nil {
			err = listing.Add(page)
		}
		if err != nil || listing.Next == "" {
			return listing, err
		}
	}
	return nil, fmt.Errorf("the list has more than %d pages", maxPages)
}

func (s *session) call(ctx context.Context, req request) (*Result, error) {
	ctx, cancel := context.WithTimeout(ctx, s.server.timeout())
	defer cancel()
	params := &mcp.CallToolParams{Name: req.tool, Arguments: stdjson.RawMessage(req.arguments)}
	x := &exchange{progress: req.progress}
	if req.progress != nil {
		x.token = rand.Text()
		params.SetProgressToken(x.token)
	}
	raw, err := s.exchange(ctx, x, func(ctx context.Context) error {
		_, err := s.sdk.CallTool(ctx, params)
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, &Failure{fmt.Sprintf("its server did not answer within %s; the call may or may not have run", s.server.timeout()), err}
	}
	if refusal, ok := errors.AsType[*refusal](err); ok {
		return ErrorResult(fmt.Sprintf("MCP error %d: %s", refusal.Code, refusal.Message)), nil
	}
	if err != nil {
		return nil, err
	}
	return parseResult(raw)
}

// exchange sends one request through the SDK, and gives its result untouched.
func (s *session) exchange(ctx context.Context, x *exchange, send func(context.Context) error) (jsontext.Value, error) {
	ctx = x.begin(ctx)
	defer x.fail(nil)
	err := send(ctx)
	if result := x.result.Load(); result != nil {
		s.confirmedAt.Store(time.Now().UnixNano())
		return *result, nil
	}
	if ctx.Err() == nil { // A fault of this exchange alone would have ended its context.
		s.dead.Store(true)
		return nil, &Failure{"its server stopped before it answered; the call may or may not have run", withoutURL(err)}
	}
	return nil, context.Cause(ctx)
}
