// Package oauth is Remit's side of OAuth with an MCP server's provider: discovery, signing in,
// refreshing and revoking. The flows are the MCP SDK's. The package stores nothing.
//
// No request goes to an address that is further in than the MCP server itself, and no
// error holds a token, a code or a secret.
package oauth

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

// RequestLimit bounds one request to a provider.
const RequestLimit = 15 * time.Second

// Account is one user's account with one server, connected or not.
type Account struct {
	Name, User string
	// URL is the server's, with all filled in.
	URL      string
	Settings catalog.OAuth
}

// Access is what a request to a connected account's server needs.
type Access struct {
	Token string
	// Connection names the sign-in that the token stems from. A refresh keeps it.
	Connection string
}

// SignInError says that a server serves nobody who has not signed in. Its text may be shown to an agent.
type SignInError struct{ Advice string }

func (e *SignInError) Error() string { return e.Advice }

// presetClient gives the client that the operator registered, or nil.
func presetClient(settings catalog.OAuth) (*oauthex.ClientCredentials, error) {
	if settings.ClientID == "" {
		return nil, nil
	}
	client := &oauthex.ClientCredentials{ClientID: settings.ClientID, Issuer: settings.Issuer}
	if settings.ClientSecretEnv == "" {
		return client, nil
	}
	secret := settings.ClientSecret
	if secret == "" {
		return nil, fmt.Errorf("the variable %s, which oauth.client_secret_env names, is not set", settings.ClientSecretEnv)
	}
	client.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: secret}
	return client, nil
}

// withoutSecrets rewords an error of the libraries, which quote a provider's replies. A reply may
// hold a client's secret, or repeat the token that was sent.
func withoutSecrets(err error) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return fmt.Errorf("the provider refused to give a token: status %d, error %.40q", refusal.Response.StatusCode, refusal.ErrorCode)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the provider cannot be reached: %w", failed.Err)
	}
	beforeJSON, _, _ := strings.Cut(err.Error(), "{")
	return errors.New(display.Clip(strings.TrimRight(beforeJSON, " (:"), 300))
}
