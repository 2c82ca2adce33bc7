package upstream

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// UseAccounts gives the pool its users' accounts. Until then, no server that needs a sign-in can be called.
func (p *Pool) UseAccounts(accounts Accounts) { p.accounts.Store(&accounts) }

// accountHandler gives the handler for a new link, or nil if its user has no account to use.
func (p *Pool) accountHandler(f *catalog.File, user string) auth.OAuthHandler {
	accounts := p.accounts.Load()
	if accounts == nil || !f.Upstream.SignsIn() {
		return nil
	}
	account, err := AccountOf(f, user)
	if err != nil {
		return nil // The link's endpoint cannot be made either.
	}
	return &accountToken{accounts: *accounts, account: account}
}

// checkAccount fails unless a user who needs an account has one that works. It closes a link
// that stems from an earlier sign-in, which another replica may have ended.
func (p *Pool) checkAccount(ctx context.Context, f *catalog.File, user string) error {
	fresh, needed := p.accountHandler(f, user).(*accountToken)
	if !needed {
		return nil
	}
	access, err := fresh.accounts.Access(ctx, fresh.account, "")
	if err == nil || NeedsSignIn(err) {
		if l := p.existing(f, user); l != nil && l.accountToken() != nil && (err != nil || !l.accountToken().serves(access)) {
			p.endAccountLink(l)
		}
	}
	if err != nil {
		return accountFailure(err)
	}
	return nil
}

// closeDisconnected ends the sessions of the accounts that are no longer connected.
func (p *Pool) closeDisconnected(ctx context.Context) {
	for _, l := range p.allLinks() {
		if f := p.versionOf(l.key.file); f != nil {
			_ = p.checkAccount(ctx, f, l.key.user) // The user's next call reports it.
		}
	}
}

// EndSession ends a user's session with an account's server, if there is one.
func (p *Pool) EndSession(account, user string) {
	for _, l := range p.allLinks() {
		if token := l.accountToken(); token != nil && token.account.Name == account && token.account.User == canon.User(user) {
			p.endAccountLink(l)
		}
	}
}

func (p *Pool) endAccountLink(l *link) {
	l.end() // No call may start on the last token.
	l.accountToken().ending.Store(true)
	p.closeLinks(func(candidate *link) bool { return candidate == l })
}

// accountToken gives the link's handler, or nil if the link uses no account.
func (l *link) accountToken() *accountToken {
	token, _ := l.server.oauth.(*accountToken)
	return token
}
