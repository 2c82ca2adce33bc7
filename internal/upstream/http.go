package upstream

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainLimit is how long a response's stream may stay open after the result. Reading it to
// its end lets the TCP connection be used again.
const drainLimit = time.Second

// httpTransport is a session with a streamable HTTP server.
//
// Each message travels on an SDK connection of its own, which is only a small struct. On a
// shared one, the SDK would fail every call in flight when one reply is bad.
type httpTransport struct {
	*address
	inbox *inbox

	// listening ends when the transport closes, and with it the stream of announcements.
	listening     context.Context
	stopListening context.CancelFunc
	// running counts the requests that close must wait for.
	running sync.WaitGroup

	// mu guards the fields below it.
	mu       sync.Mutex
	closed   bool
	revision string
	// initializer is the connection that was given the session's id, or nil. Closing it ends the session.
	initializer mcp.Connection
}

func newHTTPTransport(server endpoint, in *inbox) (transport, error) {
	a, err := server.address()
	if err != nil {
		return nil, err
	}
	t := &httpTransport{address: a, inbox: in}
	t.listening, t.stopListening = context.WithCancel(context.Background())
	return concealing(t, a.authorizer), nil
}

func (t *httpTransport) newExchange(header http.Header) *exchange {
	return &exchange{address: t.address, identity: t.identity, header: header}
}

// connect makes the SDK connection for one message. It does no I/O.
func (t *httpTransport) connect(ctx context.Context, x *exchange) (mcp.Connection, error) {
	sdk := mcp.StreamableClientTransport{Endpoint: t.url.String(), HTTPClient: x.httpClient(), OAuthHandler: t.authorizer, MaxEventSize: MaxReply}
	return sdk.Connect(ctx)
}

func (t *httpTransport) roundTrip(ctx context.Context, req *jsonrpc.Request, header http.Header) (*jsonrpc.Response, error) {
	if err := t.beginRequest(); err != nil {
		return nil, err
	}
	defer t.running.Done()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// The HTTP request ends with ctx only until the response has come, so that it can then drain.
	httpCtx, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	detach := context.AfterFunc(ctx, hangUp)
	defer detach()
	x := t.newExchange(header)
	response, err := t.post(httpCtx, x, req)
	if err != nil {
		failure := x.explain(err)
		hangUp()
		return nil, failure
	}
	time.AfterFunc(drainLimit, hangUp)
	return response, nil
}

// beginRequest counts a request as running, unless the transport has closed.
func (t *httpTransport) beginRequest() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return errServerStopped
	}
	t.running.Add(1)
	return nil
}

// post sends a request and reads messages until its response. Its errors are the SDK's.
func (t *httpTransport) post(ctx context.Context, x *exchange, req *jsonrpc.Request) (*jsonrpc.Response, error) {
	conn, err := t.connect(ctx, x)
	if err != nil {
		return nil, err
	}
	err = conn.Write(ctx, req)
	if conn.SessionID() == "" {
		defer conn.Close()
	} else {
		t.keepInitializer(conn)
	}
	if err != nil {
		return nil, err
	}
	for {
		msg, err := conn.Read(ctx)
		if err != nil {
			return nil, err
		}
		switch msg := msg.(type) {
		case *jsonrpc.Response:
			return msg, checkResponse(req, msg)
		case *jsonrpc.Request:
			if !x.latest().isStream {
				return nil, errors.New("the body is not a response")
			}
			t.inbox.receive(t, msg)
		}
	}
}

// checkResponse fails unless the server sent this response to this request. The SDK also
// uses a response to report that it could not read one.
func checkResponse(req *jsonrpc.Request, response *jsonrpc.Response) error {
	if response.ID != req.ID {
		return errors.New("the response is to another request")
	}
	if _, fromServer := errors.AsType[*jsonrpc.Error](response.Error); fromServer {
		return nil
	}
	return response.Error
}

func (t *httpTransport) send(ctx context.Context, msg jsonrpc.Message) error {
	x := t.newExchange(nil)
	conn, err := t.connect(ctx, x)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.Write(ctx, msg); err != nil {
		return x.explain(err)
	}
	return nil
}

func (t *httpTransport) keepInitializer(conn mcp.Connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.initializer = conn
}

// identity gives the session's id and protocol revision. Either is empty until it is known.
func (t *httpTransport) identity() (sessionID, revision string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.initializer != nil {
		sessionID = t.initializer.SessionID()
	}
	return sessionID, t.revision
}

func (t *httpTransport) established(revision string) {
	t.mu.Lock()
	t.revision = revision
	t.mu.Unlock()
	if revision != statelessRevision {
		t.startListening()
	}
}

func (t *httpTransport) canExpire() bool {
	sessionID, _ := t.identity()
	return sessionID != ""
}

func (t *httpTransport) alive() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.closed
}

// close waits for the running requests, and then asks the server to delete the session.
func (t *httpTransport) close() {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	t.stopListening()
	t.running.Wait()
	// With no request running, nothing can change the initializer.
	if t.initializer != nil {
		_ = t.initializer.Close() // A session that the server did not delete will expire.
	}
}

func (t *httpTransport) retire() { go t.close() }
