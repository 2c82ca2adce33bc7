package upstream

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/remit/remit/grants/catalog"
)

const (
	// startLimit bounds connecting. It leaves time for a command such as npx to fetch its server.
	startLimit = 60 * time.Second
	// quietLimit is how long an HTTP session is trusted after its last answer.
	quietLimit = time.Second
	// pingLimit keeps a busy server's slow ping from holding up a call.
	pingLimit = 2 * time.Second
	maxPages  = 1000
)

// session lists and calls the tools of one server, through a client that has shaken hands.
type session struct {
	client
	// timeout bounds one call.
	timeout time.Duration
	// unsubscribe ends the subscription to changes of the tools, if there is one.
	unsubscribe context.CancelFunc
	// mirrors holds each tool's mirrors as of the last listing.
	mirrors atomic.Pointer[map[string][]mirror]
}

// toolCall is one call of a tool, by the name that its server uses.
type toolCall struct {
	tool      string
	arguments jsontext.Value
	progress  func(Progress)
}

// open connects to a server and lists its tools. It calls toolsChanged whenever the server
// announces a change.
func open(ctx context.Context, server endpoint, log *slog.Logger, toolsChanged func()) (*session, *catalog.Listing, error) {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	in := &inbox{toolsChanged: toolsChanged}
	s, err := dial(ctx, server, log, in, statelessRevision)
	if err != nil && len(server.Command) > 0 && ctx.Err() == nil {
		// Some older servers exit when they read `server/discover`, so start again without it.
		s, err = dial(ctx, server, log, in, initializeRevision)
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

// dial reaches or starts a server, and agrees on a revision that is no later than newest.
func dial(ctx context.Context, server endpoint, log *slog.Logger, in *inbox, newest string) (*session, error) {
	t, err := newTransport(server, log, in)
	if err != nil {
		return nil, err
	}
	s := &session{client: client{transport: t, inbox: in}, timeout: server.timeout()}
	needsSubscription, err := s.handshake(ctx, newest)
	if err != nil {
		t.close()
		if stdio, ok := t.(*stdioTransport); ok {
			err = fmt.Errorf("%s (%s)", Explain(err), stdio.process.describeExit())
		}
		return nil, &Failure{"its server cannot be reached", err}
	}
	subscription, unsubscribe := context.WithCancel(context.WithoutCancel(ctx))
	s.unsubscribe = unsubscribe
	if needsSubscription {
		go s.subscribe(subscription)
	}
	return s, nil
}

func newTransport(server endpoint, log *slog.Logger, in *inbox) (transport, error) {
	if server.URL == "" {
		return newStdioTransport(server, log, in)
	}
	return newHTTPTransport(server, in)
}

// retire ends a session that is being replaced. A process is killed at once, and an HTTP
// session first finishes its calls in the background.
func (s *session) retire() {
	s.unsubscribe()
	s.transport.retire()
}

func (s *session) close() {
	s.unsubscribe()
	s.transport.close()
}

// mayHaveExpired is true of an HTTP session that has been quiet. A server may forget a
// session without telling us, for example when it restarts.
func (s *session) mayHaveExpired() bool {
	return s.transport.canExpire() && time.Since(time.Unix(0, s.confirmedAt.Load())) > quietLimit
}

// ping fails only when the session or the server seems to be gone.
// A server that refuses the method is there, and one that is slow may only be busy.
func (s *session) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pingLimit)
	defer cancel()
	_, err := s.request(ctx, message{method: "ping"})
	if _, failed := errors.AsType[*Failure](err); failed {
		return err
	}
	s.markConfirmed()
	return nil
}

// list reads every page of the server's tools, and notes which arguments they want mirrored.
func (s *session) list(ctx context.Context) (*catalog.Listing, error) {
	listing := &catalog.Listing{}
	params := map[string]any{}
	for range maxPages {
		page, err := s.request(ctx, message{method: "tools/list", params: params})
		if err != nil {
			return nil, err
		}
		if err := listing.Add(page); err != nil {
			return nil, err
		}
		if listing.Next == "" {
			s.mirrors.Store(new(mirrorsOf(listing)))
			return listing, nil
		}
		params["cursor"] = listing.Next
	}
	return nil, fmt.Errorf("the list has more than %d pages", maxPages)
}

// call runs a tool. A JSON-RPC error from the server becomes a tool error, which the agent may read.
func (s *session) call(ctx context.Context, call toolCall) (*Result, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	m := message{method: "tools/call", params: map[string]any{"name": call.tool, "arguments": call.arguments}, progress: concealProgress(s.transport, call.progress)}
	if s.revision == statelessRevision {
		m.header = mirroredHeader((*s.mirrors.Load())[call.tool], call.arguments)
	}
	raw, err := s.request(ctx, m)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, &Failure{fmt.Sprintf("its server did not answer within %s; the call may or may not have run", s.timeout), err}
	}
	if sent, ok := errors.AsType[*rpcError](err); ok {
		return ErrorResult(fmt.Sprintf("MCP error %d: %s", sent.Code, sent.Message)), nil
	}
	if err != nil {
		return nil, err
	}
	return parseResult(raw)
}
