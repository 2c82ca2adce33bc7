package envoy

import (
	"encoding/json/jsontext"
	"mime"
	"net/http"
	"slices"
	"strings"

	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"

	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// uncheckedMethods lists the methods that pass unchecked, because they reach no tool, resource or prompt.
var uncheckedMethods = []string{"initialize", "server/discover", "ping", "tools/list", "notifications/initialized", "notifications/cancelled"}

// request is what the proxy has received.
type request struct {
	method string
	header http.Header
	body   []byte
	// size is the length of the whole body. It is negative when the proxy does not know it.
	size int64
}

func newRequest(given *authv3.AttributeContext_HttpRequest) request {
	r := request{given.GetMethod(), http.Header{}, given.GetRawBody(), given.GetSize()}
	if len(r.body) == 0 {
		r.body = []byte(given.GetBody())
	}
	for name, value := range given.GetHeaders() {
		r.header.Add(name, value)
	}
	for _, h := range given.GetHeaderMap().GetHeaders() {
		r.header.Add(h.GetKey(), h.GetValue()+string(h.GetRawValue()))
	}
	return r
}

// message is a JSON-RPC request. It and [call] are decoded with unknown keys refused, because a
// server that ignores letter case could take such a key for the method, the name or the arguments.
type message struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Method  string         `json:"method"`
	Params  jsontext.Value `json:"params"`

	call *call
}

type call struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Meta      jsontext.Value `json:"_meta"`
}

func (r request) message() (m message, err error) {
	if err := r.checkBody(); err != nil {
		return m, err
	}
	if err := canon.Decode(r.body, &m); err != nil {
		return m, fault.New(fault.Malformed, "the body is not one JSON-RPC request: %v", err)
	}
	if !r.headerAgrees("Mcp-Method", m.Method) {
		return m, fault.New(fault.Malformed, "Mcp-Method differs from the body")
	}
	if slices.Contains(uncheckedMethods, m.Method) {
		return m, nil
	}
	if m.Method != "tools/call" {
		return m, fault.New(fault.Forbidden, "the method %.80q is not covered by a task's permissions", m.Method)
	}
	m.call = &call{}
	switch err := canon.Decode(m.Params, m.call); {
	case err != nil:
		return m, fault.New(fault.Malformed, "%v", located.Within(err, "params"))
	case len(m.ID) == 0:
		return m, fault.New(fault.Malformed, "a call needs an id")
	case !r.headerAgrees("Mcp-Name", m.call.Name):
		return m, fault.New(fault.Malformed, "Mcp-Name differs from the body")
	}
	return m, nil
}

// checkBody fails when the body that the proxy sent may differ from what the server will read.
func (r request) checkBody() error {
	mediaType, params, err := mime.ParseMediaType(strings.Join(r.header.Values("Content-Type"), ","))
	charset, named := params["charset"]
	switch {
	case r.method != http.MethodPost:
		// An MCP client takes a 405 to mean that there is no stream to open and no session to end.
		return status.New(http.StatusMethodNotAllowed, "only a POST can be checked")
	case len(r.body) == 0:
		return fault.New(fault.Malformed, "the proxy sent no body; set with_request_body")
	case slices.Contains(r.header.Values("X-Envoy-Auth-Partial-Body"), "true") || r.size > int64(len(r.body)) || len(r.body) > gateway.MaxRequest:
		return fault.New(fault.TooLarge, "the body is too large to be checked whole")
	case err != nil || mediaType != "application/json" || named && !strings.EqualFold(charset, "utf-8") || r.header["Content-Encoding"] != nil:
		return status.New(http.StatusUnsupportedMediaType, "the body must be plain application/json in UTF-8")
	case jsontext.Value(r.body).Kind() == '[':
		return fault.New(fault.Malformed, "a batch cannot be checked; send one request at a time")
	}
	return nil
}

// headerAgrees reports whether a header is absent or repeats the value from the body.
func (r request) headerAgrees(header, value string) bool {
	return !slices.ContainsFunc(r.header.Values(header), func(given string) bool { return given != value })
}
