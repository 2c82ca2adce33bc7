package broker

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

var (
	toConnect       = may("see, connect or disconnect accounts", auth.Approver)
	toManageAnother = may("see or disconnect another's accounts")
)

// accountHolder gives the user whose accounts a caller means: the caller, unless user is set.
func accountHolder(p auth.Principal, user string) (string, error) {
	if user == "" || p.Is(user) {
		return canon.User(p.Name), toConnect.require(p)
	}
	return canon.User(user), cmp.Or(toManageAnother.require(p), validName("user", user))
}

// accountCatalog gives the catalog of an account's name, in any letter case, or nil.
func (r *Rules) accountCatalog(name string) *catalog.File {
	for _, f := range r.Catalog.Accounts() {
		if strings.EqualFold(f.Account(), name) {
			return f
		}
	}
	return nil
}

// Accounts lists the caller's accounts. An admin may name another user.
func (b *Broker) Accounts(ctx context.Context, p auth.Principal, user string) ([]task.Account, error) {
	user, err := accountHolder(p, user)
	if err != nil {
		return nil, err
	}
	return b.parts.Accounts.List(ctx, b.Rules().Catalog, user)
}

// BeginSignIn starts connecting one of the caller's own accounts. The provider sends the browser
// to redirectURL, so that must be the console or the caller's own machine.
func (b *Broker) BeginSignIn(ctx context.Context, p auth.Principal, name, redirectURL string) (task.SignInLink, error) {
	if err := toConnect.require(p); err != nil {
		return task.SignInLink{}, err
	}
	f := b.Rules().accountCatalog(name)
	if f == nil {
		return task.SignInLink{}, fault.Missing("account", name)
	}
	if err := b.connections.admit(canon.User(p.Name), "sign-ins to accounts for one user"); err != nil {
		return task.SignInLink{}, err
	}
	return b.parts.Accounts.Begin(ctx, f, canon.User(p.Name), redirectURL)
}

// FinishSignIn takes the provider's answer to a sign-in that the caller began, and gives the account.
func (b *Broker) FinishSignIn(ctx context.Context, p auth.Principal, answer url.Values) (task.Account, error) {
	if err := toConnect.require(p); err != nil {
		return task.Account{}, err
	}
	name, err := b.parts.Accounts.Finish(ctx, canon.User(p.Name), answer)
	if err != nil {
		return task.Account{}, err
	}
	views, err := b.Accounts(ctx, p, "")
	for _, view := range views {
		if view.Name == name {
			return view, nil
		}
	}
	return task.Account{}, cmp.Or(err, fault.Missing("account", name))
}

// Disconnect disconnects one of the caller's accounts. An admin may name another user.
func (b *Broker) Disconnect(ctx context.Context, p auth.Principal, name, user string) (task.Disconnection, error) {
	user, err := accountHolder(p, user)
	if err := cmp.Or(err, validName("account", name)); err != nil {
		return task.Disconnection{}, err
	}
	f := b.Rules().accountCatalog(name)
	if f != nil {
		name = f.Account()
	}
	return b.parts.Accounts.Disconnect(ctx, f, name, user, p.ID())
}

// signInsPerMinute bounds the clients that one user can have Remit register with providers.
const signInsPerMinute = 30
