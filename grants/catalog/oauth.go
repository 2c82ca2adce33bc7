package catalog

import (
	"math"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/remit/remit/internal/located"
)

// OAuth says how Remit gets tokens for a server. With no field set, each user signs in,
// and Remit finds the authorization server and registers with it by itself.
type OAuth struct {
	// ClientID names a client that the operator has registered with the service.
	ClientID string `json:"client_id,omitempty"`
	// ClientSecretEnv names the variable that holds that client's secret.
	ClientSecretEnv string `json:"client_secret_env,omitempty"`
	// ClientSecret is that variable's value, once it has been read. No file holds it.
	ClientSecret string `json:"-"`
	// Scopes are asked for in place of those that the server names.
	Scopes []string `json:"scopes,omitempty"`
	// ClientCredentials has the client act as itself for all users, so that nobody signs in.
	ClientCredentials bool `json:"client_credentials,omitzero"`
	// Issuer is the only authorization server that the server may name. It may be at an inner address.
	Issuer string `json:"issuer,omitempty"`
	// CallbackPort fixes the port on which `remit connect` takes the provider's answer.
	CallbackPort int `json:"callback_port,omitzero"`
	// Register has Remit register a client even where it could name its client metadata document.
	Register bool `json:"register,omitzero"`
	// Parameters are added to the link that a user signs in at.
	Parameters map[string]string `json:"parameters,omitempty"`
}

// ownParameters are those of a sign-in link that the flow's safety rests on.
var ownParameters = []string{"client_id", "code_challenge", "code_challenge_method", "redirect_uri", "resource", "response_mode", "response_type", "scope", "state"}

// SignsIn reports whether each user must connect an account of their own. The upstream may be nil.
func (u *Upstream) SignsIn() bool { return u != nil && u.OAuth != nil && !u.OAuth.ClientCredentials }

// PerUser reports whether the server can only be reached as some user.
func (u *Upstream) PerUser() bool { return u.NamesUser() || u.SignsIn() }

// SetsAuthorization reports whether the operator gives the Authorization header, in either way.
func (u *Upstream) SetsAuthorization() bool {
	return u.TokenEnv != "" || slices.ContainsFunc(u.Headers, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.EqualFold(strings.TrimSpace(name), "Authorization")
	})
}

// Account names the account that users connect for the catalog: its file's name without the extension.
func (f *File) Account() string {
	return strings.TrimSuffix(filepath.Base(f.Name), filepath.Ext(f.Name))
}

// Accounts gives the catalogs whose users sign in.
func (c *Catalog) Accounts() []*File {
	return slices.DeleteFunc(slices.Clone(c.Files), func(f *File) bool { return !f.Upstream.SignsIn() })
}

func (c *Catalog) checkAccountNames() error {
	seen := map[string]*File{}
	for _, f := range c.Accounts() {
		name := strings.ToLower(f.Account())
		if first := seen[name]; first != nil {
			return f.doc.Locate(located.At([]any{"upstream", "oauth"}, "an account is named after its file, and %s has the name %s too; rename one", first.Name, name))
		}
		seen[name] = f
	}
	return nil
}

// IsSecure reports whether a secret may be sent to a URL: it is https, or http on this machine.
func IsSecure(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || u.Scheme == "http" && (ip.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost"))
}

func (u *Upstream) validateOAuth() error {
	switch {
	case u.OAuth == nil:
		return nil
	case u.URL == "":
		return located.At([]any{"oauth"}, "this is for a url; a command takes env")
	case u.SetsAuthorization():
		return located.At([]any{"oauth"}, "token_env or an Authorization header gives a token already; take out one or the other")
	case u.Shared && u.SignsIn():
		return located.At([]any{"shared"}, "a server that each user signs in to cannot be shared; take out shared, or use oauth.client_credentials")
	}
	return located.Within(u.OAuth.validate(), "oauth")
}

func (o *OAuth) validate() error {
	switch {
	case o.ClientCredentials && (o.ClientID == "" || o.ClientSecretEnv == ""):
		return located.At([]any{"client_credentials"}, "this needs client_id and client_secret_env")
	case o.ClientCredentials && (o.CallbackPort != 0 || len(o.Parameters) > 0):
		return located.At([]any{"client_credentials"}, "nobody signs in, so take out callback_port and parameters")
	case o.ClientSecretEnv != "" && o.ClientID == "":
		return located.At([]any{"client_secret_env"}, "this needs client_id")
	case namesUser(o.ClientID) || namesUser(o.ClientSecretEnv):
		return located.At([]any{"client_id"}, "one client serves all users, so {user} cannot stand in it or its secret")
	case o.Register && o.ClientID != "":
		return located.At([]any{"register"}, "client_id names a client that is registered already; take out one or the other")
	case o.Issuer != "" && !IsSecure(o.Issuer):
		return located.At([]any{"issuer"}, "must be an https URL")
	case o.CallbackPort < 0 || o.CallbackPort > math.MaxUint16:
		return located.At([]any{"callback_port"}, "must be a port from 1 to 65535")
	}
	for i, scope := range o.Scopes {
		if scope == "" || strings.ContainsFunc(scope, unicode.IsSpace) || strings.ContainsAny(scope, `"\`) {
			return located.At([]any{"scopes", i}, "list each scope by itself, with no space, quote or backslash")
		}
	}
	for _, name := range ownParameters {
		if _, set := o.Parameters[name]; set {
			return located.At([]any{"parameters", name}, "Remit sets this parameter itself")
		}
	}
	return nil
}
