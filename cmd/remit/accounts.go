package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"sync"

	"github.com/remit/remit/broker/accounts"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/oauth"
	"github.com/remit/remit/internal/service"
	"github.com/remit/remit/internal/upstream"
)

// storedAccounts are the config's accounts, for the commands that reach servers themselves. It
// implements [upstream.Accounts], and opens the config and its database only if an account is needed.
type storedAccounts struct {
	config func() (*config.Config, error)
	keeper func() (*accounts.Keeper, error)
	close  func()
}

func localAccounts(conf *config.Config) *storedAccounts {
	return accountsOf(func() (*config.Config, error) { return conf, nil })
}

func accountsOf(load func() (*config.Config, error)) *storedAccounts {
	s := &storedAccounts{config: sync.OnceValues(load)}
	release := func() {}
	s.close = func() { release() }
	s.keeper = sync.OnceValues(func() (*accounts.Keeper, error) {
		conf, err := s.config()
		if err != nil {
			return nil, fmt.Errorf("accounts are kept with a config's data: %w", err)
		}
		keeper, opened, err := service.OpenAccounts(context.Background(), conf)
		if err == nil {
			release = opened
		}
		return keeper, err
	})
	return s
}

func (s *storedAccounts) Access(ctx context.Context, account oauth.Account, refused string) (oauth.Access, error) {
	keeper, err := s.keeper()
	if err != nil {
		return oauth.Access{}, err
	}
	return keeper.Access(ctx, account, refused)
}

func (s *storedAccounts) Widen(ctx context.Context, account oauth.Account, scopes []string) error {
	keeper, err := s.keeper()
	if err != nil {
		return err
	}
	return keeper.Widen(ctx, account, scopes)
}

func (s *storedAccounts) checkKeys(ctx context.Context) error {
	keeper, err := s.keeper()
	if err != nil {
		return err
	}
	return keeper.CheckKeys(ctx)
}

// usualUser is whom `remit run` acts for: the config's only approver, or else whoever runs this program.
func (s *storedAccounts) usualUser() string {
	var approvers []string
	if conf, err := s.config(); err == nil {
		principals, _ := conf.Credentials() // Before the first start there are none.
		for _, p := range principals {
			if p.Role == auth.Approver {
				approvers = append(approvers, p.Name)
			}
		}
	}
	if len(approvers) == 1 {
		return approvers[0]
	}
	return config.LocalUser()
}

// listCatalog lists the tools of a catalog's server, through the user's account if it needs one.
func (s listingSource) listCatalog(ctx context.Context, f *catalog.File, stored *storedAccounts) (*catalog.Listing, error) {
	if !f.Upstream.SignsIn() {
		return s.list(ctx, f.Upstream, filepath.Dir(f.Name))
	}
	listing, err := upstream.ListAccount(ctx, f, cmp.Or(s.User, stored.usualUser()), stored)
	return listing, explained(err)
}

// upstreamError is a server's failure, in words for the operator.
type upstreamError struct{ error }

func (e upstreamError) Error() string { return "the upstream: " + upstream.Explain(e.error) }

func (e upstreamError) Unwrap() error { return e.error }

func explained(err error) error {
	if err == nil {
		return nil
	}
	return upstreamError{err}
}

// listOrSignIn lists the tools of a server that has no catalog yet. If the server asks for a sign-in,
// the upstream gets `oauth: {}`, and the person signs in for this one listing.
func (s listingSource) listOrSignIn(ctx context.Context, u *catalog.Upstream) (*catalog.Listing, error) {
	listing, err := s.list(ctx, u, ".")
	if !upstream.NeedsSignIn(err) {
		return listing, err
	}
	u.OAuth, u.Shared = cmp.Or(u.OAuth, &catalog.OAuth{}), false
	f := &catalog.File{Upstream: u}
	grant, err := signInOnce(ctx, f, s.User)
	if err != nil {
		return nil, fmt.Errorf("the server asks for a sign-in, which failed: %w", err)
	}
	defer grant.Revoke(context.WithoutCancel(ctx), *u.OAuth) //nolint:errcheck // The tokens are stored nowhere.
	listing, err = upstream.ListAccount(ctx, f, s.User, passingAccount{grant.AccessToken})
	if err == nil {
		note("That sign-in was only to list the tools. Once the catalog is in the config, each user runs `remit connect`.")
	}
	return listing, explained(err)
}

func signInOnce(ctx context.Context, f *catalog.File, user string) (*oauth.Grant, error) {
	account, err := upstream.AccountOf(f, user)
	if err != nil {
		return nil, err
	}
	challenge, err := upstream.Challenge(ctx, f, user)
	if err != nil {
		return nil, explained(err)
	}
	back, err := listenForBrowser(account.Settings.CallbackPort)
	if err != nil {
		return nil, err
	}
	defer back.close()
	visit := func(ctx context.Context, link *url.URL) (url.Values, error) {
		return back.visit(ctx, "the server", link.String())
	}
	return oauth.SignIn{Account: account, Challenge: challenge, RedirectURL: back.url, Visit: visit}.Run(ctx)
}

// passingAccount is a sign-in that is not stored, as [upstream.Accounts].
type passingAccount struct{ token string }

func (a passingAccount) Access(_ context.Context, _ oauth.Account, refused string) (oauth.Access, error) {
	if refused != "" {
		return oauth.Access{}, errors.New("the server refuses the token that its provider has just given")
	}
	return oauth.Access{Token: a.token}, nil
}

func (passingAccount) Widen(_ context.Context, _ oauth.Account, scopes []string) error {
	return fmt.Errorf("the server lists its tools only with the scopes %.80q", scopes)
}
