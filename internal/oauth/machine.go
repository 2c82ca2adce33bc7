package oauth

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/auth/extauth"
	"golang.org/x/oauth2"
)

// ClientCredentials gives the tokens with which the operator's client acts as itself. The source
// fetches a new token when the last one expires.
func ClientCredentials(ctx context.Context, account Account, challenge Challenge) (oauth2.TokenSource, error) {
	client, err := presetClient(account.Settings)
	if err != nil {
		return nil, err
	}
	p, err := discover(ctx, account, challenge)
	if err != nil {
		return nil, err
	}
	flow, err := extauth.NewClientCredentialsHandler(&extauth.ClientCredentialsHandlerConfig{Credentials: client, HTTPClient: p.client})
	if err != nil {
		return nil, err
	}
	if err := p.authorize(ctx, flow); err != nil {
		return nil, err
	}
	source, err := flow.TokenSource(ctx)
	return discreetSource{source}, err
}

// discreetSource keeps a provider's replies out of its errors.
type discreetSource struct{ oauth2.TokenSource }

func (s discreetSource) Token() (*oauth2.Token, error) {
	token, err := s.TokenSource.Token()
	if err != nil {
		return nil, withoutSecrets(err)
	}
	return token, nil
}
