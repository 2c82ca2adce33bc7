// Package oauthtest runs an MCP server that needs a sign-in, with its provider, on loopback.
//
// The provider is go-oauth2's authorization server, with PKCE forced and refresh tokens that work
// once. This package adds what that library lacks: metadata, registration and revocation. The MCP
// server is the SDK's, behind its RequireBearerToken.
package oauthtest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"sync"
	"testing"
	"time"
)

// The client that the provider knows without a registration.
const (
	ClientID     = "operators-client"
	ClientSecret = "the-secret-of-the-operators-client"
)

// Tools is a catalog's list of the server's tools, to follow [Server.Upstream].
const Tools = `tools:
  - {name: whoami, description: Say who is signed in., effect: read, audience: public, input_schema: {type: object}}
  - {name: show_token, description: Repeat the bearer token., effect: read, audience: public, input_schema: {type: object}}
`

// Options shape a server. The zero value registers any client, and gives tokens that last an hour.
type Options struct {
	// NoRegistration and NoRevocation take those endpoints out of the provider's metadata.
	NoRegistration, NoRevocation bool
	// Documents has the provider take an https URL as a client's id. It reads the document there with this function.
	Documents func(clientID string) (*http.Response, error)
	// NoRefresh has the provider give no refresh token.
	NoRefresh bool
	// Stateless has the MCP server keep no sessions.
	Stateless bool
}

// Server is an MCP server with its provider.
type Server struct {
	// URL is the MCP server's, and Issuer the provider's.
	URL, Issuer string

	options Options
	origin  string
	provider

	// mu guards the fields below it.
	mu        sync.Mutex
	person    string
	issued    []string
	events    []string
	intercept func(http.ResponseWriter, *http.Request) bool
}

// Start runs a server until the test ends.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	s := &Server{options: options, person: "anne"}
	resource, issuer := httptest.NewUnstartedServer(nil), httptest.NewUnstartedServer(nil)
	s.origin, s.Issuer = "http://"+resource.Listener.Addr().String(), "http://"+issuer.Listener.Addr().String()
	s.URL = s.origin + "/mcp"
	resource.Config.Handler, issuer.Config.Handler = s.intercepted(s.resourceHandler()), s.intercepted(s.providerHandler())
	for _, server := range []*httptest.Server{resource, issuer} {
		server.Start()
		t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	}
	return s
}

// Upstream gives a catalog's first line. Settings go between the braces of its oauth.
func (s *Server) Upstream(settings string) string {
	return fmt.Sprintf("upstream: {url: %q, oauth: {%s}}\n", s.URL, settings)
}

// SignInAs says who signs in at the provider from now on. At first that is anne. For "", the person refuses.
func (s *Server) SignInAs(person string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.person = person
}

// Intercept shows each request to both servers to a function, which reports whether it has answered.
func (s *Server) Intercept(intercept func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

func (s *Server) intercepted(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		intercept := s.intercept
		s.mu.Unlock()
		if intercept == nil || !intercept(w, r) {
			next.ServeHTTP(w, r)
		}
	}
}

// Secrets gives every token and client secret that the provider has given out.
func (s *Server) Secrets() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.issued)
}

// Count says how often something has happened: "register", "revoke", "call", "end session", or a
// token request by its grant type, such as "refresh_token".
func (s *Server) Count(event string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, past := range s.events {
		if past == event {
			n++
		}
	}
	return n
}

func (s *Server) note(event string, secrets ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.events = append(s.events, event)
	s.issued = append(s.issued, slices.DeleteFunc(secrets, func(secret string) bool { return secret == "" })...)
}

// Browser is the main function of a command for $BROWSER. It opens the link in its argument, and
// follows the redirects.
func Browser() {
	resp, err := (&http.Client{Timeout: time.Minute}).Get(os.Args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer resp.Body.Close()
	_, _ = io.Copy(os.Stdout, resp.Body)
}

// Approve opens a sign-in link, and gives the address to which the provider sends the browser back.
func Approve(t testing.TB, link string) *url.URL {
	t.Helper()
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := browser.Get(link)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	back, err := resp.Location()
	if err != nil {
		page, _ := io.ReadAll(resp.Body)
		t.Fatalf("the provider answered %s: %s", resp.Status, page)
	}
	return back
}
