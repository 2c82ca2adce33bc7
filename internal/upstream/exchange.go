package upstream

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/remit/remit/internal/display"
)

// errMaybeExpired is the cause of a 400 or a 404 within a session. The specification has a
// server answer 404 to a session that it has forgotten, and many servers answer 400.
var errMaybeExpired = errors.New("the session may have expired")

// errWrongEndpoint is the cause of a 400, 404 or 405 that is no MCP error. A server of the older transport answers a POST so.
var errWrongEndpoint = errors.New("the URL may not be its MCP endpoint")

// connections keeps more idle connections for a host than the default two, because all of
// an upstream's calls go to one host.
var connections = func() *http.Transport {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.MaxIdleConnsPerHost = t.MaxIdleConns
	return t
}()

// exchange is the HTTP traffic of one message. It adds the session's headers and caps the
// size of replies. It also notes how each HTTP request went, which the SDK's errors tell only
// in prose. The SDK gets every status and body as the server sent it.
type exchange struct {
	address *address
	// identity gives the session's id and revision. It is nil for the older transport, which sends neither.
	identity func() (sessionID, revision string)
	header   http.Header

	mu   sync.Mutex
	last attempt
}

// attempt is how one HTTP request went. An exchange makes several when it is redirected,
// gets authorized or resumes a stream.
type attempt struct {
	inSession bool
	// connectionErr is set when no HTTP response came, or when a redirect was refused.
	connectionErr error
	status        int
	isStream      bool
	// serverErr is the JSON-RPC error in the body of a failed request, or nil.
	serverErr *rpcError
	// serverText is the start of a failed request's body.
	serverText string
	bytesRead  int
	readErr    error
}

func (x *exchange) httpClient() *http.Client {
	return &http.Client{Transport: x, CheckRedirect: x.checkRedirect}
}

// RoundTrip implements [http.RoundTripper].
func (x *exchange) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	maps.Copy(req.Header, x.header)
	x.address.addHeaders(req)
	var sessionID, revision string
	if x.identity != nil {
		sessionID, revision = x.identity()
	}
	if sessionID != "" {
		req.Header.Set("Mcp-Session-Id", sessionID)
	}
	if revision != "" {
		req.Header.Set("Mcp-Protocol-Version", revision)
	}
	resp, err := connections.RoundTrip(req)
	if err != nil {
		x.update(func(a *attempt) { *a = attempt{connectionErr: err} })
		return nil, err
	}
	mendSlashRedirect(req.URL, resp)
	began := attempt{inSession: sessionID != "", status: resp.StatusCode, isStream: isEventStream(resp)}
	x.update(func(a *attempt) { *a = began })
	resp.Body = observedBody{resp.Body, x}
	if !began.isStream { // A stream has no limit as a whole, since its reader limits each event.
		resp.Body = http.MaxBytesReader(nil, resp.Body, MaxReply)
	}
	if resp.StatusCode >= http.StatusBadRequest {
		x.noteServerError(resp)
	}
	return resp, nil
}

func isEventStream(resp *http.Response) bool {
	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return resp.StatusCode == http.StatusOK && mediaType == "text/event-stream"
}

// noteServerError looks for a JSON-RPC error in a failed request's body, and leaves the body
// for the SDK to read again. The SDK skips the body at some statuses, such as 500.
func (x *exchange) noteServerError(resp *http.Response) {
	body, _ := io.ReadAll(resp.Body) // The attempt has noted any error.
	_ = resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(body))
	var reply struct {
		Error *rpcError `json:"error"`
	}
	if err := json.Unmarshal(body, &reply, lenient); err != nil {
		reply.Error = nil
	}
	text := display.Clip(strings.TrimSpace(x.address.secrets.hide(string(body))), 300)
	x.update(func(a *attempt) { a.serverErr, a.serverText = reply.Error, text })
}

func (x *exchange) update(change func(*attempt)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	change(&x.last)
}

func (x *exchange) latest() attempt {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.last
}

// observedBody notes in an exchange how much of a body was read, and whether it broke off.
type observedBody struct {
	io.ReadCloser
	exchange *exchange
}

func (b observedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.exchange.update(func(a *attempt) {
		a.bytesRead += n
		if err != nil && !errors.Is(err, io.EOF) {
			a.readErr = err
		}
	})
	return n, err
}

// explain turns the SDK's error for this exchange into a [*Failure].
func (x *exchange) explain(sdkErr error) error {
	sdkErr = withoutURL(sdkErr)
	if refusal := accountRefusal(sdkErr); refusal != nil {
		return refusal
	}
	return x.address.secrets.hideIn(x.latest().failure(sdkErr))
}

func (a attempt) failure(sdkErr error) error {
	switch {
	case a.connectionErr != nil:
		return &Failure{"the connection to its server failed; the call may or may not have run", a.connectionErr}
	case a.status == 0:
		return &Failure{"Remit could not make the request to its server; the call has not run", sdkErr}
	case a.bytesRead > MaxReply:
		return errTooLarge
	case a.readErr != nil:
		return &Failure{"its server's reply broke off; the call may have run", a.readErr}
	case a.status >= http.StatusMultipleChoices:
		return a.statusFailure(sdkErr)
	default:
		return malformed(sdkErr)
	}
}

func (a attempt) statusFailure(sdkErr error) *Failure {
	failure := &Failure{Reason: fmt.Sprintf("its server answered %d %s", a.status, http.StatusText(a.status))}
	switch {
	case a.inSession && (a.status == http.StatusNotFound || a.status == http.StatusBadRequest):
		failure.Reason += ", perhaps because its session had expired; the call may or may not have run"
		failure.Cause = errMaybeExpired
		if a.serverErr != nil {
			failure.Cause = fmt.Errorf("%w (%s)", errMaybeExpired, a.serverErr.Error())
		}
	case a.serverErr != nil:
		failure.Cause = a.serverErr
	case refusesToken(a.status):
		failure.Cause = fmt.Errorf("%w%s", sdkErr, a.quoteBody()) // The SDK's error says why the authorizer could not help.
	case a.status == http.StatusBadRequest || a.status == http.StatusNotFound || a.status == http.StatusMethodNotAllowed:
		failure.Cause = fmt.Errorf("%w%s", errWrongEndpoint, a.quoteBody())
	case a.serverText != "":
		failure.Cause = fmt.Errorf("it says %q", a.serverText)
	}
	return failure
}

func (a attempt) quoteBody() string {
	if a.serverText == "" {
		return ""
	}
	return fmt.Sprintf("; it says %q", a.serverText)
}

func refusesToken(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// withoutURL leaves the server's address out of an error, because it may hold a key.
func withoutURL(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		return inner.Err
	}
	return err
}
