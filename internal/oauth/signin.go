package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/remit/remit/grants/catalog"
)

// LoopbackPath is the path at which a command on the user's machine takes a provider's answer.
const LoopbackPath = "/callback"

// SignIn is one person's way through a provider's pages.
type SignIn struct {
	Account   Account
	Challenge Challenge
	// MoreScopes are asked for besides the usual ones, unless the catalog lists the scopes.
	MoreScopes []string
	// RedirectURL is where the provider sends the browser back to.
	RedirectURL string
	// ClientDocument is the URL of Remit's client metadata document, or "".
	ClientDocument string
	// Visit has the person open a link, and gives the query with which the browser came back.
	Visit func(ctx context.Context, link *url.URL) (url.Values, error)
}

// ClientMetadata describes Remit to a provider.
func ClientMetadata(redirectURLs ...string) *oauthex.ClientRegistrationMetadata {
	return &oauthex.ClientRegistrationMetadata{ClientName: "Remit", RedirectURIs: redirectURLs, TokenEndpointAuthMethod: "none",
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"}}
}

// Run returns once the person has signed in.
func (s SignIn) Run(ctx context.Context) (*Grant, error) {
	p, err := discover(ctx, s.Account, s.Challenge)
	if err != nil {
		return nil, err
	}
	if len(s.Account.Settings.Scopes) == 0 {
		p.scopes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.scopes, s.MoreScopes))))
	}
	var grant *Grant
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: s.RedirectURL, Client: p.client, AuthorizationCodeFetcher: s.fetchCode,
		RequestRefreshToken: true, AcceptUnadvertisedIss: true,
		NewTokenSource: func(_ context.Context, client *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			grant = newGrant(p, s.Account.Settings, client, token)
			return oauth2.StaticTokenSource(token), nil
		},
	}
	if err := s.chooseClient(p, config); err != nil {
		return nil, err
	}
	flow, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return nil, err
	}
	if err := p.authorize(ctx, flow); err != nil {
		return nil, err
	}
	return grant, nil
}

// chooseClient takes the operator's client, else Remit's document, else a client that is registered now.
func (s SignIn) chooseClient(p *provider, config *auth.AuthorizationCodeHandlerConfig) (err error) {
	settings := s.Account.Settings
	switch {
	case settings.ClientID != "":
		config.PreregisteredClient, err = presetClient(settings)
	case p.metadata != nil && p.metadata.ClientIDMetadataDocumentSupported && s.ClientDocument != "" && !settings.Register:
		config.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: s.ClientDocument}
	case p.metadata == nil || p.metadata.RegistrationEndpoint != "":
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: p.registration(s.RedirectURL)}
	default:
		err = errors.New("its provider lets no client register itself; register one there, and name it in the catalog's upstream.oauth.client_id")
	}
	return err
}

// registration asks for a client with no secret, unless the provider has only clients with one.
func (p *provider) registration(redirectURL string) *oauthex.ClientRegistrationMetadata {
	client := ClientMetadata(redirectURL)
	client.Scope = strings.Join(p.scopes, " ")
	if p.metadata == nil {
		return client
	}
	// Some providers hold a client to the scopes that it registered, and the SDK asks for this one by itself.
	const offline = "offline_access"
	if client.Scope != "" && slices.Contains(p.metadata.ScopesSupported, offline) && !slices.Contains(p.scopes, offline) {
		client.Scope += " " + offline
	}
	for _, method := range []string{"none", "client_secret_post", "client_secret_basic"} {
		if slices.Contains(p.metadata.TokenEndpointAuthMethodsSupported, method) {
			client.TokenEndpointAuthMethod = method
			break
		}
	}
	return client
}

func (s SignIn) fetchCode(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	link, err := url.Parse(args.URL)
	if err != nil || !catalog.IsSecure(args.URL) {
		return nil, errors.New("the provider's sign-in page is not an https URL")
	}
	query := link.Query()
	for name, value := range s.Account.Settings.Parameters {
		query.Set(name, value)
	}
	link.RawQuery = query.Encode()
	answer, err := s.Visit(ctx, link)
	if err != nil {
		return nil, err
	}
	if answer.Get("code") == "" {
		return nil, fmt.Errorf("the provider answered %.60q", answer.Get("error"))
	}
	return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
}
