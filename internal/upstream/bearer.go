package upstream

import (
	"context"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"golang.org/x/oauth2"
)

// authorizer gives the handler that supplies an HTTP server's bearer token, or nil when the
// server takes none.
func (s endpoint) authorizer() (auth.OAuthHandler, error) {
	if s.TokenEnv == "" {
		return s.oauth, nil
	}
	token, err := s.credential(s.TokenEnv)
	if err != nil {
		return nil, err
	}
	return fixedToken(token), nil
}

// fixedToken is a bearer token from the environment, as an [auth.OAuthHandler].
type fixedToken string

// TokenSource implements [auth.OAuthHandler].
func (t fixedToken) TokenSource(context.Context) (oauth2.TokenSource, error) {
	return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: string(t)}), nil
}

// Authorize implements [auth.OAuthHandler]. It always fails, because there is no other token
// to try, and because the SDK would send the request again if it succeeded.
func (fixedToken) Authorize(_ context.Context, _ *http.Request, resp *http.Response) error {
	_ = resp.Body.Close()
	return errors.New("the server refuses the token in upstream.token_env")
}
