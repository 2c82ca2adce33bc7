package oauth

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/remit/remit/grants/catalog"
)

const resourceMetadataPath = "/.well-known/oauth-protected-resource"

// provider is what discovery found out for a server.
//
// The SDK's flows discover it again. Remit looks first because they keep what they find to themselves,
// pass over a refused address in silence, and need the server's URL spelt exactly as its metadata has it.
type provider struct {
	client *http.Client
	reach  zone
	// resource is the server's name for itself, and document is the URL of its metadata, or "".
	resource *url.URL
	document string
	scopes   []string
	// metadata is nil for a provider that publishes none.
	metadata *oauthex.AuthServerMeta
}

// Offered reports whether a server that has answered 401 has a provider to sign in with.
func Offered(ctx context.Context, serverURL string, challenge Challenge) bool {
	if challenge.Metadata != "" {
		return true
	}
	found, err := discover(ctx, Account{URL: serverURL}, challenge)
	return err == nil && (found.document != "" || found.metadata != nil)
}

func discover(ctx context.Context, account Account, challenge Challenge) (*provider, error) {
	server, err := url.Parse(account.URL)
	if err != nil || !catalog.IsSecure(account.URL) {
		return nil, errors.New("OAuth needs an https url, unless the server is on this machine")
	}
	server.User, server.RawQuery, server.Fragment = nil, "", "" // They may hold a key.
	p := &provider{reach: locate(ctx, server), resource: server}
	p.client = newClient(p.reach, account.Settings.Issuer)
	issuer, err := p.readResource(ctx, challenge)
	if err != nil {
		return nil, err
	}
	if named := account.Settings.Issuer; named != "" && strings.TrimSuffix(named, "/") != strings.TrimSuffix(issuer, "/") {
		return nil, fmt.Errorf("the server names the provider %.200q, and oauth.issuer is %q", issuer, named)
	}
	p.metadata, err = auth.GetAuthServerMetadata(ctx, issuer, p.client)
	if err != nil {
		return nil, fmt.Errorf("the provider's metadata cannot be read: %w", withoutSecrets(err))
	}
	if len(challenge.Scopes) > 0 {
		p.scopes = challenge.Scopes
	}
	if len(account.Settings.Scopes) > 0 {
		p.scopes = account.Settings.Scopes
	}
	return p, nil
}

// readResource reads the server's metadata, and gives its provider. A server with none is its own provider.
func (p *provider) readResource(ctx context.Context, challenge Challenge) (issuer string, err error) {
	origin := p.resource.Scheme + "://" + p.resource.Host
	places := []string{origin + resourceMetadataPath + p.resource.EscapedPath(), origin + resourceMetadataPath}
	if challenge.Metadata != "" {
		places = slices.Insert(places, 0, challenge.Metadata)
	}
	var firstFault error
	for _, place := range places {
		described, err := p.fetchResource(ctx, place)
		if err != nil {
			firstFault = cmp.Or(firstFault, fmt.Errorf("the server's metadata cannot be read: %w", withoutSecrets(err)))
			continue
		}
		if len(described.AuthorizationServers) == 0 {
			continue
		}
		resource, err := url.Parse(described.Resource)
		if err != nil || !covers(resource, p.resource) {
			firstFault = cmp.Or(firstFault, fmt.Errorf("the server's metadata is for %.200q, which is not the url in its catalog", described.Resource))
			continue
		}
		p.resource, p.document, p.scopes = resource, place, described.ScopesSupported
		return described.AuthorizationServers[0], nil
	}
	return origin, firstFault
}

// fetchResource gives empty metadata for a place that has none.
func (p *provider) fetchResource(ctx context.Context, place string) (described oauthex.ProtectedResourceMetadata, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, place, nil)
	if err != nil {
		return described, err
	}
	resp, err := p.client.Do(req)
	if err != nil {
		return described, err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		_ = json.UnmarshalRead(resp.Body, &described) // Some sites answer every path with a page.
	}
	return described, nil
}

// covers reports whether a resource is the server, or a path above it. A token for any other would be another's.
func covers(resource, server *url.URL) bool {
	return sameOrigin(resource, server) && strings.HasPrefix(server.Path+"/", strings.TrimSuffix(resource.Path, "/")+"/")
}

// authorize runs one of the SDK's flows, on a challenge that leads it to what discovery found.
func (p *provider) authorize(ctx context.Context, flow auth.OAuthHandler) error {
	challenge := fmt.Sprintf("Bearer resource_metadata=%q, scope=%q", p.document, strings.Join(p.scopes, " "))
	refusal := &http.Response{StatusCode: http.StatusUnauthorized, Header: http.Header{"Www-Authenticate": {challenge}}, Body: http.NoBody}
	if err := flow.Authorize(ctx, &http.Request{URL: p.resource}, refusal); err != nil {
		return withoutSecrets(err)
	}
	return nil
}
