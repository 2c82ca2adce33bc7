package oauth

import (
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// Challenge is what a server says when it refuses a request's token. The zero value is no challenge.
type Challenge struct {
	// Bearer is set when the server asks for a bearer token.
	Bearer bool
	// Metadata is the URL of the document that names the server's provider, or "".
	Metadata string
	Scopes   []string
	// NeedsScopes is set when the token is good, but lacks Scopes.
	NeedsScopes bool
}

// ChallengeOf reads a response's challenge. One that cannot be read counts as none.
func ChallengeOf(resp *http.Response) Challenge {
	all, _ := oauthex.ParseWWWAuthenticate(resp.Header.Values("WWW-Authenticate"))
	for _, c := range all {
		if strings.EqualFold(c.Scheme, "bearer") {
			return Challenge{Bearer: true, Metadata: c.Params["resource_metadata"], Scopes: strings.Fields(c.Params["scope"]),
				NeedsScopes: c.Params["error"] == "insufficient_scope"}
		}
	}
	return Challenge{}
}
