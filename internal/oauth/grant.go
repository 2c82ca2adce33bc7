package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/remit/remit/grants/catalog"
)

var (
	// ErrEnded says that a grant gives no more tokens, so that its user must sign in again.
	ErrEnded = errors.New("the provider has ended the sign-in")
	// ErrIrrevocable says that a provider offers no way to revoke a token.
	ErrIrrevocable = errors.New("the provider offers no way to revoke a token")
)

// Grant is all that a sign-in gave, with what is needed to refresh and revoke it. It is secret.
// Its JSON is a stored format.
type Grant struct {
	AccessToken  string `json:"access_token"`
	RefreshToken string `json:"refresh_token,omitempty"`
	// Lifetime is how many seconds the access token was given for, or 0 if the provider did not say.
	Lifetime int64    `json:"lifetime,omitzero"`
	Scopes   []string `json:"scopes,omitempty"`

	ClientID string `json:"client_id"`
	// ClientSecret is a registered client's. That of the operator's client stays in its variable.
	ClientSecret   string `json:"client_secret,omitempty"`
	SecretInHeader bool   `json:"secret_in_header,omitzero"`
	SecretInBody   bool   `json:"secret_in_body,omitzero"`

	Resource      string `json:"resource"`
	TokenURL      string `json:"token_url"`
	RevocationURL string `json:"revocation_url,omitempty"`
	Reach         zone   `json:"reach"`
}

func newGrant(p *provider, settings catalog.OAuth, client *oauth2.Config, token *oauth2.Token) *Grant {
	style := client.Endpoint.AuthStyle
	g := &Grant{Scopes: client.Scopes, ClientID: client.ClientID, SecretInHeader: style == oauth2.AuthStyleInHeader,
		SecretInBody: style == oauth2.AuthStyleInParams, Resource: p.resource.String(), TokenURL: client.Endpoint.TokenURL, Reach: p.reach}
	if settings.ClientID == "" {
		g.ClientSecret = client.ClientSecret
	}
	if p.metadata != nil {
		g.RevocationURL = p.metadata.RevocationEndpoint
	}
	g.take(token)
	return g
}

func (g *Grant) take(token *oauth2.Token) {
	g.AccessToken, g.RefreshToken, g.Lifetime = token.AccessToken, token.RefreshToken, 0
	if !token.Expiry.IsZero() {
		g.Lifetime = max(1, int64(time.Until(token.Expiry).Round(time.Second).Seconds()))
	}
}

// client gives the grant's client, with its secret and the way to send that.
func (g *Grant) client(settings catalog.OAuth) (clientcredentials.Config, error) {
	client := clientcredentials.Config{ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL}
	if settings.ClientID == g.ClientID {
		preset, err := presetClient(settings)
		if err != nil {
			return client, err
		}
		if preset.ClientSecretAuth != nil {
			client.ClientSecret = preset.ClientSecretAuth.ClientSecret
		}
	}
	switch {
	case client.ClientSecret == "" || g.SecretInBody:
		client.AuthStyle = oauth2.AuthStyleInParams
	case g.SecretInHeader:
		client.AuthStyle = oauth2.AuthStyleInHeader
	}
	return client, nil
}

// Refresh replaces the grant's tokens. The provider may end the old ones as it answers.
func (g *Grant) Refresh(ctx context.Context, settings catalog.OAuth) error {
	if g.RefreshToken == "" {
		return ErrEnded
	}
	client, err := g.client(settings)
	if err != nil {
		return err
	}
	// The library's own refresh cannot name the resource, which MCP requires of each token request.
	client.EndpointParams = url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.RefreshToken}, "resource": {g.Resource}}
	token, err := client.Token(context.WithValue(ctx, oauth2.HTTPClient, newClient(g.Reach, settings.Issuer)))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && endsGrant(refusal.ErrorCode, settings) {
		return ErrEnded
	}
	if err != nil {
		return withoutSecrets(err)
	}
	g.take(token)
	return nil
}

// endsGrant reports whether only a new sign-in can cure a refusal. When the operator's client
// is refused, mending its secret does.
func endsGrant(code string, settings catalog.OAuth) bool {
	// The last two are Slack's and GitHub's words for the first.
	return slices.Contains([]string{"invalid_grant", "invalid_refresh_token", "bad_refresh_token"}, code) ||
		settings.ClientID == "" && (code == "invalid_client" || code == "unauthorized_client")
}

// Revoke asks the provider to end both tokens.
func (g *Grant) Revoke(ctx context.Context, settings catalog.OAuth) error {
	if g.RevocationURL == "" {
		return ErrIrrevocable
	}
	if g.RefreshToken == "" {
		return g.revoke(ctx, settings, g.AccessToken, "access_token")
	}
	if err := g.revoke(ctx, settings, g.RefreshToken, "refresh_token"); err != nil {
		return err
	}
	// Many providers end the access token with the refresh token, and then refuse this request.
	_ = g.revoke(ctx, settings, g.AccessToken, "access_token")
	return nil
}

func (g *Grant) revoke(ctx context.Context, settings catalog.OAuth, token, hint string) error {
	client, err := g.client(settings)
	if err != nil {
		return err
	}
	form := url.Values{"token": {token}, "token_type_hint": {hint}, "client_id": {client.ClientID}}
	inBody := client.AuthStyle == oauth2.AuthStyleInParams
	if inBody && client.ClientSecret != "" {
		form.Set("client_secret", client.ClientSecret)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, g.RevocationURL, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if !inBody {
		req.SetBasicAuth(url.QueryEscape(client.ClientID), url.QueryEscape(client.ClientSecret))
	}
	resp, err := newClient(g.Reach, settings.Issuer).Do(req)
	if err != nil {
		return withoutSecrets(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the provider answered %d", resp.StatusCode)
	}
	return nil
}
