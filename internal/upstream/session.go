package upstream

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

const (
	// quietLimit is how long an HTTP session is trusted after its last answer.
	quietLimit = time.Second
	// pingLimit keeps a busy server's slow ping from holding up a call.
	pingLimit = 2 * time.Second
	maxPages  = 1000
)

// session lists and calls the tools of one server, through a client that has shaken hands.
type session struct {
	client
	workload workload
	// olderTransport is set when the server is reached by SSE.
	olderTransport bool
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
	// user and file, the version of the catalog that the call was checked by, are unset for a look-up.
	user    string
	file    *catalog.File
	timeout canon.Duration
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
	timeout := call.timeout.Or(defaultTimeout)
	if err := s.admit(ctx, call.user, timeout); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	m := message{method: "tools/call", params: map[string]any{"name": call.tool, "arguments": call.arguments}, progress: concealProgress(s.transport, call.progress)}
	if s.revision == statelessRevision {
		m.header = mirroredHeader((*s.mirrors.Load())[call.tool], call.arguments)
	}
	raw, err := s.request(ctx, m)
	s.workload.finish(err != nil && ctx.Err() != nil)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, &Failure{fmt.Sprintf("its server did not answer within %s; the call may or may not have run", timeout), err}
	}
	if sent, ok := errors.AsType[*rpcError](err); ok {
		return ErrorResult(fmt.Sprintf("MCP error %d: %s", sent.Code, sent.Message)), nil
	}
	if err != nil {
		return nil, err
	}
	return parseResult(raw)
}
