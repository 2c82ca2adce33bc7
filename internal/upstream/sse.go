package upstream

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tmaxmax/go-sse"
)

// announceLimit is how long an open stream may take to say where messages go.
const announceLimit = 10 * time.Second

var errNoEndpoint = errors.New("it sends no endpoint event, so it does not speak the older SSE transport")

// sseTransport is a session with a server of the older HTTP transport. One stream carries all that the
// server sends, and begins with the URL to post to. The SDK's transport takes no authorizer, and
// would post to any origin that the server names.
type sseTransport struct {
	replies
	*address
	inbox *inbox
	// postTo is set before the transport is used.
	postTo *url.URL
	hangUp context.CancelFunc
}

func newSSETransport(ctx context.Context, server endpoint, in *inbox) (transport, error) {
	a, err := server.address()
	if err != nil {
		return nil, err
	}
	// The stream ends with ctx only until the session has begun.
	streaming, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	detach := context.AfterFunc(ctx, hangUp)
	defer detach()
	t := &sseTransport{replies: replies{ended: make(chan struct{})}, address: a, inbox: in, hangUp: hangUp}
	if err := t.begin(streaming); err != nil {
		hangUp()
		return nil, a.secrets.hideIn(unreachable(err))
	}
	return concealing(t, a.authorizer), nil
}

// begin opens the stream and learns where to post.
func (t *sseTransport) begin(ctx context.Context) error {
	resp, err := t.do(ctx, http.MethodGet, t.url, http.Header{"Accept": {"text/event-stream"}}, nil) //nolint:bodyclose // read closes it.
	if err != nil {
		return err
	}
	begun := make(chan error, 1)
	go t.read(resp, begun)
	select {
	case err := <-begun:
		return err
	case <-time.After(announceLimit):
		return errNoEndpoint
	}
}

// read handles the stream's events. It sends to begun once, when it knows whether there is a place to post to.
func (t *sseTransport) read(stream *http.Response, begun chan<- error) {
	defer close(t.ended)
	defer stream.Body.Close()
	for event, err := range sse.Read(stream.Body, &sse.ReadConfig{MaxEventSize: MaxReply}) {
		if err != nil {
			break
		}
		switch {
		case t.postTo == nil && event.Type == "endpoint":
			t.postTo, err = postingURL(stream.Request.URL, event.Data)
			begun <- err
			if err != nil {
				return
			}
		case t.postTo != nil && (event.Type == "" || event.Type == "message"):
			t.deliver(t, t.inbox, []byte(event.Data))
		}
	}
	if t.postTo == nil {
		begun <- errNoEndpoint
	}
}

// postingURL reads an endpoint event, which may not lead the credentials to another origin.
func postingURL(stream *url.URL, reference string) (*url.URL, error) {
	to, err := stream.Parse(reference)
	if err == nil && to.Scheme == "http" {
		to.Scheme = stream.Scheme // A server behind a TLS proxy does not know of it.
	}
	if err != nil || !sameOrigin(to, stream) {
		return nil, errors.New("it asks for messages at another origin")
	}
	return to, nil
}

// do makes a request, and gives a response that is a success. As in streamable HTTP, a request
// that is refused for its token is made once more if the authorizer can help.
func (t *sseTransport) do(ctx context.Context, method string, to *url.URL, header http.Header, body []byte) (*http.Response, error) {
	x := &exchange{address: t.address, header: header}
	for mayAuthorize := t.authorizer != nil; ; mayAuthorize = false {
		req, err := http.NewRequestWithContext(ctx, method, to.String(), bytes.NewReader(body))
		if err == nil {
			err = t.addBearer(req)
		}
		if err != nil {
			return nil, x.explain(err)
		}
		resp, err := x.httpClient().Do(req)
		if err != nil {
			return nil, x.explain(err)
		}
		if resp.StatusCode < http.StatusMultipleChoices {
			return resp, nil
		}
		if !mayAuthorize || !refusesToken(resp.StatusCode) {
			_ = resp.Body.Close()
			return nil, x.explain(errors.New("the request was refused"))
		}
		if err := t.authorizer.Authorize(ctx, req, resp); err != nil {
			return nil, x.explain(err)
		}
	}
}

func (t *sseTransport) roundTrip(ctx context.Context, req *jsonrpc.Request, _ http.Header) (*jsonrpc.Response, error) {
	return t.ask(ctx, t, req)
}

func (t *sseTransport) send(ctx context.Context, msg jsonrpc.Message) error {
	body, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	resp, err := t.do(ctx, http.MethodPost, t.postTo, http.Header{"Content-Type": {"application/json"}}, body)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, _ = io.Copy(io.Discard, resp.Body) // The reply comes in the stream. Reading this frees the connection.
	return nil
}

func (*sseTransport) established(string) {}

// canExpire is false, because the session lasts as long as its stream.
func (*sseTransport) canExpire() bool { return false }

func (t *sseTransport) close() {
	t.hangUp()
	<-t.ended
}

func (t *sseTransport) retire() { t.hangUp() }
