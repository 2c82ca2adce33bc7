package upstream

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// errMaybeExpired is the cause of a 400 or a 404 within a session. The specification has a
// server answer 404 to a session that it has forgotten, and many servers answer 400.
var errMaybeExpired = errors.New("the session may have expired")

// connections keeps more idle ones for a host than the default two, since all
// of an upstream's calls go to one.
var connections = func() *http.Transport {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.MaxIdleConnsPerHost = t.MaxIdleConns
	return t
}()

// overHTTP gives the transport to a server with a URL.
func overHTTP(server endpoint) (_ mcp.Transport, err error) {
	var c courier
	if server.TokenEnv != "" {
		if c.token, err = credential(server.TokenEnv); err != nil {
			return nil, err
		}
	}
	client := &http.Client{Transport: c, CheckRedirect: sameOrigin}
	return &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: client, MaxEventSize: MaxReply}, nil
}

// sameOrigin keeps the token and the arguments from any host but the catalog's.
func sameOrigin(req *http.Request, via []*http.Request) error {
	if first := via[0].URL; len(via) > 3 || req.URL.Scheme != first.Scheme || req.URL.Host != first.Host {
		return errors.New("it redirects to another origin, or too often")
	}
	return nil
}

// withoutURL leaves out the address, which may hold a key.
func withoutURL(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		return inner.Err
	}
	return err
}

// courier adds the credential to each request, and screens each exchange's reply.
type courier struct{ token string }

// RoundTrip implements http.RoundTripper.
func (c courier) RoundTrip(req *http.Request) (*http.Response, error) {
	x := exchangeOf(req.Context())
	if req = req.Clone(x.lingering(req.Context())); c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	resp, err := connections.RoundTrip(req)
	if err != nil {
		if x != nil {
			x.fail(&Failure{"the connection to its server failed; the call may or may not have run", err})
		}
		return nil, err
	}
	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	streams := mediaType == "text/event-stream" && resp.StatusCode == http.StatusOK
	redirects := resp.Header.Get("Location") != "" && resp.StatusCode < http.StatusBadRequest
	switch {
	case streams && x != nil:
		resp.Body = &events{Closer: resp.Body, lines: bufio.NewReader(resp.Body), exchange: x}
	case streams:
	case x == nil || resp.StatusCode == http.StatusAccepted || redirects:
		resp.Body = http.MaxBytesReader(nil, resp.Body, MaxReply)
	default:
		defer resp.Body.Close()
		standIn, err := x.takeBody(req, resp)
		if err != nil {
			x.fail(err)
			return nil, err
		}
		return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}},
			Body: io.NopCloser(bytes.NewReader(standIn))}, nil
	}
	return resp, nil
}

// lingering outlasts an answered exchange by a moment, so that the end of its
// stream is read and the connection can be used again.
func (x *exchange) lingering(ctx context.Context) context.Context {
	if x == nil || ctx.Err() != nil {
		return ctx
	}
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		if x.result.Load() != nil {
			time.AfterFunc(time.Second, cancel)
		} else {
			cancel()
		}
	})
	return longer
}

func (x *exchange) takeBody(req *http.Request, resp *http.Response) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(resp.Body, MaxReply+1))
	if len(body) > MaxReply {
		return nil, errTooLarge
	}
	if err != nil {
		return nil, &Failure{"its server's reply broke off; the call may have run", err}
	}
	reply, err := parseMessage(body)
	switch {
	case resp.StatusCode != http.StatusOK:
		return nil, statusFailure(req, resp.StatusCode, reply.Error)
	case reply.Error != nil:
		return nil, reply.Error
	case err != nil || reply.ID.Kind() != '0':
		return nil, malformed(err)
	default:
		return x.take(reply), nil
	}
}

// statusFailure words a reply that is not a 200. Said is the error in its body, or nil.
func statusFailure(req *http.Request, status int, said *refusal) *Failure {
	failure := &Failure{Reason: fmt.Sprintf("its server answered %d %s", status, http.StatusText(status))}
	inSession := req.Method == http.MethodPost && req.Header.Get("Mcp-Session-Id") != ""
	switch {
	case inSession && (status == http.StatusNotFound || status == http.StatusBadRequest):
		failure.Reason += ", perhaps because its session had expired; the call may or may not have run"
		failure.Cause = errMaybeExpired
		if said != nil {
			failure.Cause = fmt.Errorf("%w (%s)", errMaybeExpired, said.Error())
		}
	case said != nil:
		failure.Cause = said
	}
	return failure
}

// events is a stream of server-sent events with the exchange's reply taken out.
type events struct {
	io.Closer
	lines    *bufio.Reader
	exchange *exchange
	ready    bytes.Buffer
}

func (e *events) Read(p []byte) (int, error) {
	if e.ready.Len() == 0 {
		if err := e.next(); err != nil {
			return 0, err
		}
	}
	return e.ready.Read(p)
}

// next reads one event. Its fields other than data pass unchanged.
func (e *events) next() error {
	var data []byte
	for {
		line, whole, err := readLine(e.lines, MaxReply)
		if !whole || len(data)+e.ready.Len()+len(line) > MaxReply {
			e.exchange.fail(errTooLarge)
			return errTooLarge
		}
		part, isData := bytes.CutPrefix(line, []byte("data:"))
		switch {
		case isData && data == nil:
			data = part
		case isData:
			data = append(append(data, ' '), part...)
		case len(line) > 0:
			fmt.Fprintf(&e.ready, "%s\n", line)
		}
		if len(line) > 0 && err == nil {
			continue
		}
		if len(bytes.TrimSpace(data)) == 0 {
			e.ready.WriteByte('\n')
			return err
		}
		return e.pass(data)
	}
}

func (e *events) pass(data []byte) error {
	m, err := parseMessage(data)
	if err != nil {
		e.exchange.fail(malformed(err))
		return err
	}
	if m.Method == "" {
		data = e.exchange.take(m)
	} else if report, ok := m.progress(); ok && report.Token == e.exchange.token {
		e.exchange.progress(report)
	}
	fmt.Fprintf(&e.ready, "data: %s\n\n", data)
	return nil
}
