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
// is an approver.
type OIDC struct {
	Issuer          string `json:"issuer"`
	ClientID        string `json:"client_id"`
	ClientSecretEnv string `json:"client_secret_env"`
	// Audiences lists other clients whose tokens are accepted. An agent must not be able to get such a token.
	Audiences canon.List[string] `json:"audiences"`
	// Scopes are asked for besides openid. The default is email and profile.
	Scopes canon.List[string] `json:"scopes"`
	// UserClaim holds the name that tasks give as `user`. The default is email.
	UserClaim string `json:"user_claim"`
	// Admins lists the users who are admins, and AdminGroups the groups whose members are.
	// GroupsClaim is the claim that holds a user's groups. The default is groups.
	Admins      canon.List[string] `json:"admins"`
	AdminGroups canon.List[string] `json:"admin_groups"`
	GroupsClaim string             `json:"groups_claim"`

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
	scopes := o.Scopes
	if scopes == nil {
		scopes = []string{"email", "profile"}
	}
	return &oauth2.Config{ClientID: o.ClientID, ClientSecret: strings.TrimSpace(os.Getenv(o.ClientSecretEnv)), Endpoint: p.Endpoint(),
		RedirectURL: redirect, Scopes: append([]string{oidc.ScopeOpenID}, scopes...)}, nil
}

// SignInURL is where a browser starts the code flow. Verifier is the PKCE code verifier.
func (o *OIDC) SignInURL(redirect, state, verifier string) (string, error) {
	flow, err := o.flow(redirect)
	if err != nil {
		return "", err
	}
	return flow.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier)), nil
}

// Exchange gives the ID token for the code that a browser came back with.
func (o *OIDC) Exchange(ctx context.Context, redirect, code, verifier string) (string, error) {
	flow, err := o.flow(redirect)
	if err != nil {
		return "", err
	}
	reply, err := flow.Exchange(oidc.ClientContext(ctx, providerClient), code, oauth2.VerifierOption(verifier))
	if err != nil {
		return "", &fault.Fault{Kind: fault.Unauthenticated, Detail: "the sign-in provider did not complete the sign-in", Cause: err}
	}
	token, _ := reply.Extra("id_token").(string)
	return token, nil
}

// Verify gives the person that a signed token stands for.
func (o *OIDC) Verify(ctx context.Context, token string) (Principal, error) {
	provider, err := o.provider()
	if err != nil {
		return Principal{}, err
	}
	// The library can check for only one audience, so the audience is checked below instead.
	verified, err := provider.Verifier(&oidc.Config{SkipClientIDCheck: true}).Verify(ctx, token)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return Principal{}, fault.New(fault.Unauthenticated, "the token has expired")
	}
	// The library has no error type for a failure to fetch the provider's keys, so its text is matched.
	if err != nil && strings.Contains(err.Error(), "fetching keys") {
		return Principal{}, fault.Outage("the sign-in provider", err)
	}
	if err != nil || !slices.ContainsFunc(verified.Audience, o.acceptsAudience) {
		return Principal{}, ErrUnknown
	}
	var claims map[string]any
	if err := verified.Claims(&claims); err != nil {
		return Principal{}, ErrUnknown
	}
	claim := cmp.Or(o.UserClaim, "email")
	name, _ := claims[claim].(string)
	switch {
	case name == "":
		return Principal{}, fault.New(fault.Unauthenticated, "the token has no claim %s", claim)
	case claim == "email" && canon.Text(claims["email_verified"]) != "true":
		// At some providers anyone can put any address in their profile.
		return Principal{}, fault.New(fault.Unauthenticated, "the provider has not verified this email address")
	}
	p := Principal{Name: name, Issuer: o.Issuer, Expires: verified.Expiry, secret: func() string { return token }}
	groups, _ := claims[cmp.Or(o.GroupsClaim, "groups")].([]any)
	for _, group := range groups {
		p.Groups = append(p.Groups, canon.Text(group))
	}
	p.Role = o.role(p)
	return p, nil
}

func (o *OIDC) acceptsAudience(audience string) bool {
	return audience == o.ClientID || slices.Contains(o.Audiences, audience)
}

func (o *OIDC) role(p Principal) Role {
	if slices.Contains(o.Admins, p.Name) || slices.ContainsFunc(p.Groups, func(g string) bool { return slices.Contains(o.AdminGroups, g) }) {
		return Admin
	}
	return Approver
}

// Holds reports whether this configuration would still give a person their role.
func (o *OIDC) Holds(p Principal) bool {
	return o != nil && p.Issuer == o.Issuer && p.Role == o.role(p)
}
