package upstream

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"golang.org/x/net/http/httpguts"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// address is how to reach an HTTP server, with its variables filled in.
type address struct {
	// url has no user or password, since those are in the header.
	url     *url.URL
	header  http.Header
	secrets secrets
	// authorizer supplies the bearer token and is told of a 401 or 403. It may be nil.
	authorizer auth.OAuthHandler
}

func (s endpoint) address() (*address, error) {
	e := &expander{server: s}
	a := &address{header: http.Header{}}
	var err error
	a.url, err = e.url()
	if err != nil {
		return nil, err
	}
	for _, entry := range s.Headers {
		name, value, err := e.entry(entry)
		if err != nil {
			return nil, err
		}
		if !httpguts.ValidHeaderFieldValue(value) {
			return nil, misconfigured(fmt.Errorf("a variable in the header %s holds a line break or another control character", name))
		}
		a.header.Add(name, value)
	}
	if user := a.url.User; user != nil && a.header.Get("Authorization") == "" {
		password, _ := user.Password()
		encoded := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		a.header.Set("Authorization", "Basic "+encoded)
		e.secrets.add(encoded)
	}
	a.url.User = nil
	e.secrets.add(s.variable(s.TokenEnv))
	a.secrets = e.secrets
	a.authorizer, err = s.authorizer()
	return a, err
}

func (a *address) hidden() secrets { return a.secrets }

func misconfigured(cause error) error { return &Failure{"its server's settings are faulty", cause} }

// url fills in the URL. A value goes in as it is, except that a user's name or a password is escaped.
func (e *expander) url() (*url.URL, error) {
	pieces, err := catalog.Pieces(e.server.URL)
	if err != nil {
		return nil, err
	}
	loginEnd := endOfLogin(pieces)
	var text strings.Builder
	for i, p := range pieces {
		value, err := e.piece(p)
		if err != nil {
			return nil, err
		}
		if p.Variable != "" && i < loginEnd {
			value = canon.Escape(value, "-_.")
		}
		text.WriteString(value)
	}
	parsed, err := catalog.ParseServerURL(text.String())
	if err != nil {
		return nil, misconfigured(fmt.Errorf("with its variables filled in, upstream.url %w", err))
	}
	return parsed, nil
}

// endOfLogin gives the index of the piece whose @ ends a URL's user and password, or 0.
func endOfLogin(pieces []catalog.Piece) (end int) {
	for i, p := range pieces {
		text := p.Text
		if i == 0 {
			var hasScheme bool
			if _, text, hasScheme = strings.Cut(text, "://"); !hasScheme || p.Variable != "" {
				return 0
			}
		}
		if p.Variable != "" {
			continue
		}
		pathStart := strings.IndexAny(text, "/?#")
		if at := strings.Index(text, "@"); at >= 0 && (pathStart < 0 || at < pathStart) {
			end = i
		}
		if pathStart >= 0 {
			break
		}
	}
	return end
}

// addHeaders adds the catalog's headers to a request. The protocol's own headers stand.
func (a *address) addHeaders(req *http.Request) {
	for name, values := range a.header {
		if req.Header[name] == nil {
			req.Header[name] = values
		}
	}
	if host := a.header.Get("Host"); host != "" {
		req.Host = host
	}
}

// addBearer adds the authorizer's token to a request that the SDK does not make.
func (a *address) addBearer(req *http.Request) error {
	if a.authorizer == nil {
		return nil
	}
	source, err := a.authorizer.TokenSource(req.Context())
	if err != nil || source == nil {
		return err
	}
	token, err := source.Token()
	if err != nil {
		return err
	}
	token.SetAuthHeader(req)
	return nil
}
