package fga

import (
	"net/http"

	sdk "github.com/openfga/go-sdk"
	"github.com/openfga/go-sdk/client"
	"github.com/openfga/go-sdk/credentials"
	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
)

// Server says how to reach an OpenFGA that someone else runs.
type Server struct {
	URL, StoreID string
	// ModelID is empty for the store's latest model.
	ModelID string
	// Token is a preshared key. Without one, ClientID asks for OAuth's client credentials.
	Token                                            string
	ClientID, ClientSecret, Issuer, Audience, Scopes string
}

// Connect gives a client for an external OpenFGA. [Client.Adopt] must follow.
func Connect(s Server) (*Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	config := &client.ClientConfiguration{ApiUrl: s.URL, StoreId: s.StoreID, AuthorizationModelId: s.ModelID,
		HTTPClient: &http.Client{Transport: otelhttp.NewTransport(transport), Timeout: timeout}, RetryParams: &sdk.RetryParams{MaxRetry: 2, MinWaitInMs: 20}}
	switch {
	case s.Token != "":
		config.Credentials = &credentials.Credentials{Method: credentials.CredentialsMethodApiToken, Config: &credentials.Config{ApiToken: s.Token}}
	case s.ClientID != "":
		config.Credentials = &credentials.Credentials{Method: credentials.CredentialsMethodClientCredentials, Config: &credentials.Config{
			ClientCredentialsClientId: s.ClientID, ClientCredentialsClientSecret: s.ClientSecret, ClientCredentialsApiTokenIssuer: s.Issuer,
			ClientCredentialsApiAudience: s.Audience, ClientCredentialsScopes: s.Scopes}}
	}
	return newClient(config)
}
