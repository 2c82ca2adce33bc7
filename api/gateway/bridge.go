package gateway

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/internal/upstream"
)

// Bridge carries MCP between a client on a stream and a gateway. It holds the
// task's token and decides nothing.
type Bridge struct {
	// URL is the gateway's address, and Token is the task's token.
	URL, Token string
}

// Run relays until the client leaves or ctx ends. It then cancels the streams and the tool calls in flight, so
// that none runs with nobody waiting for it. Other requests still get their answers.
func (b Bridge) Run(ctx context.Context, transport mcp.Transport) error {
	client, err := transport.Connect(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	var relays sync.WaitGroup
	defer relays.Wait()
	calls, giveUp := context.WithCancel(ctx)
	defer giveUp()
	var cancels sync.Map
	var listenOnce sync.Once
	for {
		msg, err := client.Read(ctx)
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading the client's JSON-RPC: %w", err)
		}
		// Notifications are not relayed, because the gateway keeps no session. A cancellation
		// takes effect by ending the HTTP request of its call.
		req, isRequest := msg.(*jsonrpc.Request)
		if isRequest && req.IsCall() {
			within := ctx
			if req.Method == "tools/call" || req.Method == listenMethod {
				within = calls
			}
			within, cancel := context.WithCancel(within)
			cancels.Store(req.ID, cancel)
			relays.Go(func() {
				defer cancels.Delete(req.ID)
				defer cancel()
				sessionID := b.answer(within, client, req)
				if sessionID != "" {
					listenOnce.Do(func() {
						relays.Go(func() { (&bridgeListener{Bridge: b, client: client, sessionID: sessionID}).run(calls) })
					})
				}
			})
		} else if isRequest && req.Method == "notifications/cancelled" {
			if cancel, found := cancels.Load(cancelledID(req)); found {
				cancel.(context.CancelFunc)()
			}
		}
	}
}

func cancelledID(req *jsonrpc.Request) (id jsonrpc.ID) {
	var params mcp.CancelledParams
	if err := json.Unmarshal(req.Params, &params); err == nil {
		id, _ = jsonrpc.MakeID(params.RequestID)
	}
	return id
}

// answer gives the client a reply or an error. It returns the session's id if the request began one.
func (b Bridge) answer(ctx context.Context, client mcp.Connection, req *jsonrpc.Request) (sessionID string) {
	sessionID, err := b.relay(ctx, client, req)
	if err == nil || ctx.Err() != nil {
		return sessionID
	}
	// The SDK wraps a failure to connect in a JSON-RPC error of its own, which names no cause.
	if cause, ok := errors.AsType[unreachable](err); ok {
		err = cause
	}
	rpcErr, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok {
		rpcErr = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("Remit's gateway did not answer: %v", err)}
	}
	_ = client.Write(ctx, &jsonrpc.Response{ID: req.ID, Error: rpcErr}) // If the client has gone, Run notices.
	return ""
}

// relay passes one request to the gateway and its replies back. It uses a connection of its
// own, so that a failure affects no other request.
func (b Bridge) relay(ctx context.Context, client mcp.Connection, req *jsonrpc.Request) (sessionID string, err error) {
	transport := mcp.StreamableClientTransport{Endpoint: b.URL, HTTPClient: b.HTTPClient(), MaxRetries: -1, MaxEventSize: 2 * upstream.MaxReply}
	gateway, err := transport.Connect(ctx)
	if err != nil {
		return "", err
	}
	defer gateway.Close()
	if err := gateway.Write(ctx, req); err != nil {
		return "", err
	}
	for {
		msg, err := gateway.Read(ctx)
		if err == nil {
			err = client.Write(ctx, msg)
		}
		if _, last := msg.(*jsonrpc.Response); last || err != nil {
			return gateway.SessionID(), err
		}
	}
}

// HTTPClient sends the token with each request, and follows no redirect.
func (b Bridge) HTTPClient() *http.Client {
	return &http.Client{Transport: bearer(b.Token), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// bearer is an HTTP transport that sends a task's token.
type bearer string

// unreachable says why a request got no MCP reply from the gateway.
type unreachable struct{ error }

// RoundTrip implements http.RoundTripper.
func (token bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+string(token))
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, unreachable{err}
	}
	// These replies become errors here, because the SDK would drop Remit's reason and a proxy's status code.
	if resp.Header.Get("Content-Type") == "application/problem+json" || resp.StatusCode > http.StatusInternalServerError {
		defer resp.Body.Close()
		reported := problem.Problem{Detail: "it gave no reason"}
		// A body that is not JSON, such as a proxy's error page, leaves the default text in place.
		_ = json.UnmarshalRead(io.LimitReader(resp.Body, MaxRequest), &reported)
		return nil, unreachable{fmt.Errorf("%s: %s", resp.Status, reported.Detail)}
	}
	return resp, nil
}
