package upstream

import (
	"context"
	"encoding/json/v2"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"golang.org/x/oauth2"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/oauth"
)

// This file holds the handlers that need no account. The SDK asks a handler for each request's
// token, and calls its Authorize at a 401 or 403. If that succeeds, it sends the request again.

// authorizer gives the handler that supplies an HTTP server's bearer token, or nil when a
// header of the catalog's does.
func (s endpoint) authorizer() (auth.OAuthHandler, error) {
	switch {
	case s.oauth != nil:
		return s.oauth, nil
	case s.TokenEnv != "":
		token, err := s.credential(s.TokenEnv)
		if err != nil {
			return nil, err
		}
		return fixedToken(token), nil
	case s.SetsAuthorization():
		return nil, nil
	case s.SignsIn():
		return nil, &oauth.SignInError{Advice: "its server needs a sign-in; run `remit connect`"}
	case s.OAuth != nil:
		return &clientToken{settings: s.oauthSettings()}, nil
	default:
		return noToken{}, nil
	}
}

// oauthSettings gives the catalog's settings with the client's secret filled in.
func (s endpoint) oauthSettings() catalog.OAuth {
	settings := *s.OAuth
	settings.ClientSecret = s.variable(settings.ClientSecretEnv)
	return settings
}

// NeedsSignIn reports whether a server failed because nobody has signed in to it. That is so when
// an account is not connected, and when a URL with no credentials asks for OAuth.
func NeedsSignIn(err error) bool {
	_, needed := errors.AsType[*oauth.SignInError](err)
	return needed
}

func bearer(token string) oauth2.TokenSource {
	return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})
}

// fixedToken is a bearer token from the environment, as an [auth.OAuthHandler].
type fixedToken string

// TokenSource implements [auth.OAuthHandler].
func (t fixedToken) TokenSource(context.Context) (oauth2.TokenSource, error) {
	return bearer(string(t)), nil
}

// Authorize implements [auth.OAuthHandler]. It always fails, because there is no other token
// to try, and because the SDK would send the request again if it succeeded.
func (fixedToken) Authorize(_ context.Context, _ *http.Request, resp *http.Response) error {
	_ = resp.Body.Close()
	return errors.New("the server refuses the token in upstream.token_env")
}

// noToken is the [auth.OAuthHandler] of a URL with no credentials. It tells the operator what to add.
type noToken struct{}

// TokenSource implements [auth.OAuthHandler].
func (noToken) TokenSource(context.Context) (oauth2.TokenSource, error) { return nil, nil }

// Authorize implements [auth.OAuthHandler]. It always fails.
func (noToken) Authorize(ctx context.Context, req *http.Request, resp *http.Response) error {
	_ = resp.Body.Close()
	if resp.StatusCode == http.StatusUnauthorized && oauth.Offered(ctx, req.URL.String(), oauth.ChallengeOf(resp)) {
		return &oauth.SignInError{Advice: "its server asks for a sign-in; add `oauth: {}` under `upstream` in its catalog, and run `remit connect`"}
	}
	return errors.New("if the server takes a key, give it in upstream.token_env or upstream.headers")
}

// clientToken is the [auth.OAuthHandler] of a client that acts as itself. It gets its first token
// when the server asks for one.
type clientToken struct {
	settings catalog.OAuth
	source   atomic.Pointer[oauth2.TokenSource]
	sentTokens
}

// TokenSource implements [auth.OAuthHandler].
func (c *clientToken) TokenSource(context.Context) (oauth2.TokenSource, error) {
	source := c.source.Load()
	if source == nil {
		return nil, nil
	}
	token, err := (*source).Token()
	if err != nil {
		return nil, err
	}
	c.remember(token.AccessToken)
	return bearer(token.AccessToken), nil
}

// Authorize implements [auth.OAuthHandler].
func (c *clientToken) Authorize(ctx context.Context, req *http.Request, resp *http.Response) error {
	_ = resp.Body.Close()
	if resp.StatusCode != http.StatusUnauthorized {
		return errors.New("the server does not let the client in upstream.oauth do this")
	}
	source, err := oauth.ClientCredentials(ctx, oauth.Account{URL: req.URL.String(), Settings: c.settings}, oauth.ChallengeOf(resp))
	if err != nil {
		return err
	}
	c.source.Store(&source)
	return checkRepeatable(req, resp)
}

// checkRepeatable fails if a request that got a 401 may have run. A challenge shows that the server
// turned the token away at its door. A bare 401 may be a tool's, from halfway through its work.
func checkRepeatable(req *http.Request, resp *http.Response) error {
	if oauth.ChallengeOf(resp).Bearer || !mayBeCall(req) {
		return nil
	}
	return errors.New("the token is renewed, but the call is not sent again, since it may have run")
}

func mayBeCall(req *http.Request) bool {
	if req.GetBody == nil {
		return req.Method != http.MethodGet
	}
	body, err := req.GetBody()
	if err != nil {
		return true
	}
	defer body.Close()
	var sent struct {
		Method string `json:"method"`
	}
	return json.UnmarshalRead(body, &sent, lenient) != nil || sent.Method == "tools/call"
}
