package upstream

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"maps"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lenient accepts the JSON that JavaScript servers write, such as half of an emoji.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

var clientInfo = map[string]string{"name": "remit", "version": "1"}

// client is the one MCP client of a connection. It gives results as the server wrote them.
//
// The SDK's client cannot serve here: it rejects content of a type that it does not know,
// drops unknown fields, ends a session of an older revision at one bad message, and sends
// a call again when the server objects to its headers.
type client struct {
	transport transport
	inbox     *inbox
	// revision is the protocol revision. Only the handshake changes it.
	revision string
	lastID   atomic.Int64
	// confirmedAt is when the server last showed that it has the session, in Unix nanoseconds.
	confirmedAt atomic.Int64
}

// message is a request or a notification to a server, before it is encoded.
type message struct {
	method string
	params map[string]any
	// progress gets the server's reports on the request, unless it is nil.
	progress func(Progress)
	// header holds the HTTP headers that repeat a call's arguments.
	header http.Header
}

// request sends a request once and gives its result. An error that the server sent is an
// [*rpcError]. When ctx ends first, the server is told to cancel and the error is ctx's cause.
func (c *client) request(ctx context.Context, m message) (jsontext.Value, error) {
	meta := c.meta()
	if m.progress != nil {
		token, stop := c.inbox.watchProgress(m.progress)
		defer stop()
		meta["progressToken"] = token
	}
	req, err := encode(m, meta)
	if err != nil {
		return nil, err
	}
	req.ID, _ = jsonrpc.MakeID(float64(c.lastID.Add(1))) // A number is always a valid id.
	response, err := c.transport.roundTrip(ctx, req, m.header)
	if err != nil && ctx.Err() != nil {
		c.cancel(req, ctx.Err())
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, err
	}
	if sent, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
		return nil, &rpcError{sent.Code, sent.Message}
	}
	result := response.Result
	if result.Kind() != '{' {
		return nil, malformed(errors.New("the reply has no result"))
	}
	c.markConfirmed()
	return result, nil
}

// requestInto is request for a result that is decoded into out.
func (c *client) requestInto(ctx context.Context, m message, out any) error {
	result, err := c.request(ctx, m)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(result, out, lenient); err != nil {
		return malformed(err)
	}
	return nil
}

func (c *client) markConfirmed() { c.confirmedAt.Store(time.Now().UnixNano()) }

// cancel tells the server that nobody waits for a request any longer.
func (c *client) cancel(req *jsonrpc.Request, reason error) {
	if req.Method == "initialize" {
		return // The specification forbids cancelling it.
	}
	params := map[string]any{"requestId": req.ID.Raw(), "reason": reason.Error()}
	if notification, err := encode(message{method: "notifications/cancelled", params: params}, c.meta()); err == nil {
		sendInBackground(c.transport, notification)
	}
}

// meta gives a new _meta for a message. The stateless revision has no handshake to
// remember, so each of its messages says who the client is.
func (c *client) meta() map[string]any {
	if c.revision != statelessRevision {
		return map[string]any{}
	}
	return map[string]any{
		mcp.MetaKeyProtocolVersion:    c.revision,
		mcp.MetaKeyClientInfo:         clientInfo,
		mcp.MetaKeyClientCapabilities: struct{}{},
	}
}

// encode gives a message without an id. A call's arguments keep their exact bytes.
func encode(m message, meta map[string]any) (*jsonrpc.Request, error) {
	params := map[string]any{}
	maps.Copy(params, m.params)
	if len(meta) > 0 {
		params["_meta"] = meta
	}
	encoded, err := json.Marshal(params, lenient, jsontext.PreserveRawStrings(true))
	if err != nil {
		return nil, err
	}
	return &jsonrpc.Request{Method: m.method, Params: encoded}, nil
}
