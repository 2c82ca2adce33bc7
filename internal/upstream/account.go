package upstream

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"golang.org/x/oauth2"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/oauth"
)

// Accounts holds the tokens of the accounts that users have connected. The text of its errors may be
// shown to an agent, and their causes to the operator. An [*oauth.SignInError] asks for a sign-in.
type Accounts interface {
	// Access gives a token that has not expired. It is another than refused, which may be "".
	Access(ctx context.Context, account oauth.Account, refused string) (oauth.Access, error)
	// Widen notes scopes for the account's next sign-in, and gives the error that asks for one.
	Widen(ctx context.Context, account oauth.Account, scopes []string) error
}

// AccountOf gives a user's account for a catalog whose users sign in.
func AccountOf(f *catalog.File, user string) (oauth.Account, error) {
	server, err := newEndpoint(f.Upstream, user, "", "")
	if err != nil {
		return oauth.Account{}, err
	}
	address, err := (&expander{server: server}).url()
	if err != nil {
		return oauth.Account{}, err
	}
	address.User = nil
	return oauth.Account{Name: f.Account(), User: canon.User(user), URL: address.String(), Settings: server.oauthSettings()}, nil
}

// ListAccount is [List] for a catalog whose users sign in.
func ListAccount(ctx context.Context, f *catalog.File, user string, accounts Accounts) (*catalog.Listing, error) {
	account, err := AccountOf(f, user)
	if err != nil {
		return nil, err
	}
	return listWith(ctx, f.Upstream, user, &accountToken{accounts: accounts, account: account})
}

// Challenge gives what a server says to a request with no token. Some servers list their tools to anybody.
func Challenge(ctx context.Context, f *catalog.File, user string) (oauth.Challenge, error) {
	probe := &challengeProbe{}
	_, err := listWith(ctx, f.Upstream, user, probe)
	if challenge := probe.seen.Load(); challenge != nil {
		return *challenge, nil
	}
	return oauth.Challenge{}, err
}

func listWith(ctx context.Context, u *catalog.Upstream, user string, handler auth.OAuthHandler) (*catalog.Listing, error) {
	return listAnd(ctx, u, survey{user: user, oauth: handler, log: slog.New(slog.DiscardHandler)}, func() {})
}

// challengeProbe is an [auth.OAuthHandler] that sends no token, and notes the challenge.
type challengeProbe struct {
	noToken
	seen atomic.Pointer[oauth.Challenge]
}

// Authorize implements [auth.OAuthHandler]. It always fails.
func (p *challengeProbe) Authorize(_ context.Context, _ *http.Request, resp *http.Response) error {
	_ = resp.Body.Close()
	p.seen.Store(new(oauth.ChallengeOf(resp)))
	return errors.New("the server wants a token")
}

// accountToken is the [auth.OAuthHandler] of one sign-in to an account. It never sends the
// token of a later sign-in, which may be another person's at the provider.
type accountToken struct {
	accounts Accounts
	account  oauth.Account
	// connection is that of the first token.
	connection atomic.Pointer[string]
	// ending is set while the session is closed. The last token then serves to tell the server so.
	ending atomic.Bool
	sentTokens
}

func (a *accountToken) access(ctx context.Context, refused string) (token string, err error) {
	access, err := a.accounts.Access(ctx, a.account, refused)
	if err != nil {
		return "", accountFailure(err)
	}
	a.connection.CompareAndSwap(nil, &access.Connection)
	if !a.serves(access) {
		return "", &Failure{Reason: "its account has just been connected anew; the call has not run, so try again"}
	}
	a.remember(access.Token)
	return access.Token, nil
}

func (a *accountToken) serves(access oauth.Access) bool {
	first := a.connection.Load()
	return first == nil || *first == access.Connection
}

func accountFailure(err error) error {
	if NeedsSignIn(err) {
		return err
	}
	return &Failure{err.Error(), errors.Unwrap(err)}
}

// accountRefusal gives the failure with which a handler stopped a request, from within the SDK's error, or nil.
func accountRefusal(sdkErr error) error {
	if needed, ok := errors.AsType[*oauth.SignInError](sdkErr); ok {
		return &Failure{needed.Advice, needed}
	}
	if failure, ok := errors.AsType[*Failure](sdkErr); ok {
		return failure
	}
	return nil
}

// TokenSource implements [auth.OAuthHandler].
func (a *accountToken) TokenSource(ctx context.Context) (oauth2.TokenSource, error) {
	if sent := a.all(); a.ending.Load() && len(sent) > 0 {
		return bearer(sent[0]), nil
	}
	token, err := a.access(context.WithoutCancel(ctx), "") // The context may be that of a request which has ended.
	if err != nil {
		return nil, err
	}
	return bearer(token), nil
}

// Authorize implements [auth.OAuthHandler]. A request that got a 403 is never sent again.
func (a *accountToken) Authorize(ctx context.Context, req *http.Request, resp *http.Response) error {
	_ = resp.Body.Close()
	if challenge := oauth.ChallengeOf(resp); challenge.NeedsScopes {
		return accountFailure(a.accounts.Widen(ctx, a.account, challenge.Scopes))
	}
	if resp.StatusCode != http.StatusUnauthorized {
		return errors.New("the server does not let this account do that")
	}
	if _, err := a.access(ctx, strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer ")); err != nil {
		return err
	}
	return checkRepeatable(req, resp)
}
