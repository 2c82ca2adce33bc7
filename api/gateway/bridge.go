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
	// URL is the gateway's, and Token the task's.
	URL, Token string
}

// Run relays until the client leaves or ctx ends. Calls in flight are then given
// up, so that none runs for nobody; other requests get their answers.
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
	for {
		msg, err := client.Read(ctx)
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading the client's JSON-RPC: %w", err)
		}
		// The gateway keeps no session, so it has no use for notifications.
		req, isRequest := msg.(*jsonrpc.Request)
		if isRequest && req.IsCall() {
			within := ctx
			if req.Method == "tools/call" {
				within = calls
			}
			within, cancel := context.WithCancel(within)
			cancels.Store(req.ID, cancel)
			relays.Go(func() {
				defer cancels.Delete(req.ID)
				defer cancel()
				b.answer(within, client, req)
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
	if json.Unmarshal(req.Params, &params) == nil {
		id, _ = jsonrpc.MakeID(params.RequestID)
	}
	return id
}

func (b Bridge) answer(ctx context.Context, client mcp.Connection, req *jsonrpc.Request) {
	err := b.relay(ctx, client, req)
	if err == nil || ctx.Err() != nil {
		return
	}
	// The SDK wraps a failure to connect in a JSON-RPC error of its own, which names no cause.
	fault, _ := errors.AsType[*jsonrpc.Error](err)
	if cause, unreached := errors.AsType[unreachable](err); unreached {
		fault, err = nil, cause
	}
	if fault == nil {
		fault = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("Remit's gateway did not answer: %v", err)}
	}
	_ = client.Write(ctx, &jsonrpc.Response{ID: req.ID, Error: fault}) // A client that has gone is noticed by Run.
}

// relay gives each request a connection of its own, so that no failure outlasts it.
func (b Bridge) relay(ctx context.Context, client mcp.Connection, req *jsonrpc.Request) error {
	transport := mcp.StreamableClientTransport{Endpoint: b.URL, HTTPClient: b.HTTPClient(), MaxRetries: -1, MaxEventSize: 2 * upstream.MaxReply}
	gateway, err := transport.Connect(ctx)
	if err != nil {
		return err
	}
	defer gateway.Close()
	if err := gateway.Write(ctx, req); err != nil {
		return err
	}
	for {
		msg, err := gateway.Read(ctx)
		if err == nil {
			err = client.Write(ctx, msg)
		}
		if _, last := msg.(*jsonrpc.Response); last || err != nil {
			return err
		}
	}
}

// HTTPClient sends the token with each request, and follows no redirect.
func (b Bridge) HTTPClient() *http.Client {
	return &http.Client{Transport: bearer(b.Token), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

type bearer string

type unreachable struct{ error }

// RoundTrip implements http.RoundTripper.
func (token bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+string(token))
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, unreachable{err}
	}
	// The SDK would keep nothing of Remit's reason, nor of a proxy's status.
	if resp.Header.Get("Content-Type") == "application/problem+json" || resp.StatusCode > http.StatusInternalServerError {
		defer resp.Body.Close()
		fault := problem.Problem{Detail: "it gave no reason"}
		_ = json.UnmarshalRead(io.LimitReader(resp.Body, MaxRequest), &fault) // A proxy's page leaves the line above.
		return nil, unreachable{fmt.Errorf("%s: %s", resp.Status, fault.Detail)}
	}
	return resp, nil
}
