package auth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants/canon"
)

// OIDC is the `oidc` block of the configuration. Whoever the provider vouches for
// is an approver, within the allowed domains and groups.
type OIDC struct {
	Issuer          string `json:"issuer"`
	ClientID        string `json:"client_id"`
	ClientSecretEnv string `json:"client_secret_env"`
	// Audiences lists other clients whose tokens are accepted. An agent must not be able to get such a token.
	Audiences canon.List[string] `json:"audiences"`
	// Scopes are asked for besides openid. The default is email and profile, and groups
	// where they are needed and the provider has that scope.
	Scopes canon.List[string] `json:"scopes"`
	// UserClaim holds the name that tasks give as `user`. The default is email.
	UserClaim string `json:"user_claim"`
	// TrustEmail takes an address as verified when the provider says nothing about that.
	TrustEmail bool `json:"trust_email"`
	// AllowedDomains and AllowedGroups, unless nil, limit who may sign in besides the admins.
	AllowedDomains canon.List[string] `json:"allowed_domains"`
	AllowedGroups  canon.List[string] `json:"allowed_groups"`
	// Admins lists the users who are admins, and AdminGroups the groups whose members are.
	// GroupsClaim is the claim that holds a user's groups. The default is groups.
	Admins      canon.List[string] `json:"admins"`
	AdminGroups canon.List[string] `json:"admin_groups"`
	GroupsClaim string             `json:"groups_claim"`
	// NeedsGroups is set when the policy names a group.
	NeedsGroups bool `json:"-"`

	discovered atomic.Pointer[oidc.Provider]
	discovery  singleflight.Group
}

var providerClient = &http.Client{Timeout: 10 * time.Second}

// provider discovers the provider on first use, so that Remit can start while the provider is down.
func (o *OIDC) provider() (*oidc.Provider, error) {
	if p := o.discovered.Load(); p != nil {
		return p, nil
	}
	_, err, _ := o.discovery.Do("", func() (any, error) {
		p, err := oidc.NewProvider(oidc.ClientContext(context.Background(), providerClient), o.Issuer)
		o.discovered.Store(p)
		return nil, err
	})
	return o.discovered.Load(), fault.Outage("the sign-in provider", err)
}

// Reachable reports whether the provider can be discovered.
func (o *OIDC) Reachable() error {
	_, err := o.provider()
	return err
}

func (o *OIDC) flow(redirect string) (*oauth2.Config, error) {
	p, err := o.provider()
	if err != nil {
		return nil, err
	}
	return &oauth2.Config{ClientID: o.ClientID, ClientSecret: strings.TrimSpace(os.Getenv(o.ClientSecretEnv)), Endpoint: p.Endpoint(),
		RedirectURL: redirect, Scopes: append([]string{oidc.ScopeOpenID}, o.scopes(p)...)}, nil
}

func (o *OIDC) scopes(p *oidc.Provider) []string {
	if o.Scopes != nil {
		return o.Scopes
	}
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	_ = p.Claims(&offered) // A provider that does not list its scopes is asked for the usual ones.
	if o.usesGroups() && slices.Contains(offered.Scopes, "groups") {
		return []string{"email", "profile", "groups"}
	}
	return []string{"email", "profile"}
}

// SignInURL is where a browser starts the code flow. Verifier is the PKCE code verifier.
func (o *OIDC) SignInURL(redirect, state, verifier string) (string, error) {
	flow, err := o.flow(redirect)
	if err != nil {
		return "", err
	}
	return flow.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier)), nil
}

// Exchange gives the person whose browser came back with a code.
func (o *OIDC) Exchange(ctx context.Context, redirect, code, verifier string) (Principal, error) {
	flow, err := o.flow(redirect)
	if err != nil {
		return Principal{}, err
	}
	ctx = oidc.ClientContext(ctx, providerClient)
	reply, err := flow.Exchange(ctx, code, oauth2.VerifierOption(verifier))
	if err != nil {
		return Principal{}, &fault.Fault{Kind: fault.Unauthenticated, Detail: "the sign-in provider did not complete the sign-in", Cause: err}
	}
	token, _ := reply.Extra("id_token").(string)
	said, _, err := o.read(ctx, token)
	if err != nil {
		return Principal{}, err
	}
	var outage error
	if o.lacksClaims(said) {
		outage = o.addUserInfo(ctx, said, reply)
	}
	person, err := o.person(said)
	if err != nil {
		return Principal{}, cmp.Or(outage, err)
	}
	return person, nil
}

// addUserInfo asks the provider for the claims that it left out of a thin ID token, as Okta does.
// An answer about another person adds nothing.
func (o *OIDC) addUserInfo(ctx context.Context, said claims, access *oauth2.Token) error {
	provider, err := o.provider()
	if err != nil || provider.UserInfoEndpoint() == "" {
		return err
	}
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(access))
	if err != nil || info.Subject != said.text("sub") {
		return fault.Outage("the sign-in provider", err)
	}
	var more claims
	if err := info.Claims(&more); err != nil {
		return fault.Outage("the sign-in provider", err)
	}
	said.add(more)
	return nil
}

// Verify gives the person that a signed token stands for.
func (o *OIDC) Verify(ctx context.Context, token string) (Principal, error) {
	said, expires, err := o.read(ctx, token)
	if err != nil {
		return Principal{}, err
	}
	p, err := o.person(said)
	if err != nil {
		return Principal{}, err
	}
	p.Expires = expires
	p.secret = func() string { return token }
	return p, nil
}

// read gives the claims of a token that the provider signed for Remit.
func (o *OIDC) read(ctx context.Context, token string) (said claims, expires time.Time, err error) {
	provider, err := o.provider()
	if err != nil {
		return nil, expires, err
	}
	// The library can check for only one audience, so the audience is checked below instead.
	verified, err := provider.Verifier(&oidc.Config{SkipClientIDCheck: true}).Verify(ctx, token)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return nil, expires, fault.New(fault.Unauthenticated, "the token has expired")
	}
	// The library has no error type for a failure to fetch the provider's keys, so its text is matched.
	if err != nil && strings.Contains(err.Error(), "fetching keys") {
		return nil, expires, fault.Outage("the sign-in provider", err)
	}
	if err != nil || !slices.ContainsFunc(verified.Audience, o.acceptsAudience) {
		return nil, expires, ErrUnknown
	}
	if err := verified.Claims(&said); err != nil {
		return nil, expires, ErrUnknown
	}
	return said, verified.Expiry, nil
}

func (o *OIDC) acceptsAudience(audience string) bool {
	return audience == o.ClientID || slices.Contains(o.Audiences, audience)
}
