// Package accounts keeps the accounts that users have connected at the servers behind the
// catalogs. Who may use which account is the broker's to decide.
//
// Tokens are stored sealed, and bound to their user, account and server. Nothing is cached, so a
// disconnection holds on every replica at once. No error or log line holds a token.
package accounts

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/oauth"
)

// Servers are the MCP servers that the accounts are for.
type Servers interface {
	// Account gives a user's account for a catalog.
	Account(f *catalog.File, user string) (oauth.Account, error)
	// Challenge gives what the server says to a request with no token.
	Challenge(ctx context.Context, f *catalog.File, user string) (oauth.Challenge, error)
	// EndSession ends the session that this process has open for an account.
	EndSession(account, user string)
}

// Parts are what a keeper is made of.
type Parts struct {
	Store   *store.Store
	Keys    *Keys
	Servers Servers
	// Page is the URL at which people connect their accounts.
	Page string
	// ClientDocument is the URL of Remit's client metadata document, or "".
	ClientDocument string
	Now            func() time.Time
	Log            *slog.Logger
}

// Keeper connects, refreshes and disconnects accounts. Its methods are safe to call together.
type Keeper struct {
	Parts
	// life ends at Close, and with it the sign-ins that are under way.
	life context.Context
	end  context.CancelFunc
	// working is held for reading by all work that Close must wait for.
	working sync.RWMutex
}

// New makes a keeper. [Keeper.Close] must follow.
func New(parts Parts) *Keeper {
	k := &Keeper{Parts: parts}
	k.life, k.end = context.WithCancel(context.Background())
	return k
}

// Close returns once each refresh that is under way has been stored.
func (k *Keeper) Close() {
	k.end()
	k.working.Lock()
	defer k.working.Unlock()
}

// background runs work that outlives its caller, and gives its outcome on a channel.
func (k *Keeper) background(work func() error) <-chan error {
	done := make(chan error, 1)
	go func() {
		k.working.RLock()
		defer k.working.RUnlock()
		if k.life.Err() != nil {
			done <- errStopping
			return
		}
		done <- work()
	}()
	return done
}

var errStopping = fault.New(fault.Unavailable, "the service is stopping; try again")

// pause waits between two looks at a row that another replica may change.
func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return fault.Outage("the account", ctx.Err())
	}
}

// tokens is what an account's row holds sealed.
type tokens struct {
	Grant    oauth.Grant `json:"grant"`
	IssuedAt time.Time   `json:"issued_at"`
}

// serverOf names what an account's tokens are for. It is a hash, because a URL may hold a key.
func serverOf(account oauth.Account) string {
	return auth.KeyOf(account.URL + "\x00" + account.Settings.ClientID)
}

func bindingOf(row store.Account) []string {
	return []string{"tokens", row.User, row.Name, row.Server, row.Connection}
}

// find reads an account's row. One for another server does not count.
func (k *Keeper) find(ctx context.Context, account oauth.Account) (row store.Account, found bool, err error) {
	row, found, err = k.Store.Account(ctx, account.User, account.Name)
	return row, found && row.Server == serverOf(account), err
}

func (k *Keeper) unseal(row store.Account) (held tokens, err error) {
	err = k.Keys.open(row.Tokens, &held, bindingOf(row)...)
	return held, err
}

// List gives a user's account for each catalog that needs one, and then those that are left over.
func (k *Keeper) List(ctx context.Context, cat *catalog.Catalog, user string) ([]task.Account, error) {
	unused, err := k.Store.AccountNames(ctx, user)
	if err != nil {
		return nil, err
	}
	var views []task.Account
	for _, f := range cat.Accounts() {
		view, err := k.view(ctx, f, user)
		if err != nil {
			return nil, err
		}
		views = append(views, view)
		unused = slices.DeleteFunc(unused, func(name string) bool { return name == view.Name })
	}
	for _, name := range unused {
		views = append(views, task.Account{Name: name, User: user, State: task.AccountUnused})
	}
	return views, nil
}

func (k *Keeper) view(ctx context.Context, f *catalog.File, user string) (task.Account, error) {
	view := task.Account{Name: f.Account(), User: user, State: task.AccountNotConnected, CallbackPort: f.Upstream.OAuth.CallbackPort}
	account, err := k.Servers.Account(f, user)
	if err != nil {
		return view, nil //nolint:nilerr // The other accounts are still listed, and connecting this one says what is wrong.
	}
	row, found, err := k.find(ctx, account)
	if err != nil || !found {
		return view, err
	}
	held, lockedOut := k.unseal(row)
	view.ConnectedAt, view.Scopes = time.UnixMilli(row.ConnectedAt).UTC(), held.Grant.Scopes
	switch {
	case lockedOut != nil:
		view.State = task.AccountLocked
	case row.Ended || held.Grant.RefreshToken == "" && held.expired(k.Now()):
		view.State = task.AccountExpired
	case row.MoreScopes != "":
		view.State = task.AccountNeedsScopes
	default:
		view.State = task.AccountConnected
	}
	return view, nil
}

// CheckKeys fails if some stored account cannot be opened for want of its key.
func (k *Keeper) CheckKeys(ctx context.Context) error {
	ids, err := k.Store.AccountKeys(ctx)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if _, err := k.Keys.find(id); err != nil {
			return fmt.Errorf("an account is locked: %w", err)
		}
	}
	return nil
}

// Disconnect deletes an account's tokens, ends its session, and asks the provider to revoke
// them. The catalog is nil when it is gone. Actor is for the log.
func (k *Keeper) Disconnect(ctx context.Context, f *catalog.File, name, user, actor string) (task.Disconnection, error) {
	if err := k.Store.EndSignIn(user, name); err != nil {
		return task.Disconnection{}, err
	}
	row, found, err := k.Store.DeleteAccount(user, name)
	if err != nil {
		return task.Disconnection{}, err
	}
	if !found {
		return task.Disconnection{}, fault.New(fault.NotFound, "the account %.80q is not connected", name)
	}
	k.Servers.EndSession(name, user)
	err = k.revoke(context.WithoutCancel(ctx), f, row)
	done := task.Disconnection{Name: name, Revoked: err == nil}
	if err != nil {
		done.Reason = err.Error()
	}
	k.Log.Info("an account was disconnected", "account", name, "user", user, "by", actor, "revoked", done.Revoked, "reason", done.Reason)
	return done, nil
}

func (k *Keeper) revoke(ctx context.Context, f *catalog.File, row store.Account) error {
	held, err := k.unseal(row)
	if err != nil {
		return errors.New("the key to its tokens is missing")
	}
	// The catalog's client secret goes only to the provider of the catalog's present server.
	var settings catalog.OAuth
	if f != nil {
		if account, err := k.Servers.Account(f, row.User); err == nil && serverOf(account) == row.Server {
			settings = account.Settings
		}
	}
	return held.Grant.Revoke(ctx, settings)
}

// maxScopes bounds the bytes of the scopes that a server can have noted.
const maxScopes = 2048

// Widen notes scopes for an account's next sign-in, and gives the error that asks for one.
func (k *Keeper) Widen(ctx context.Context, account oauth.Account, scopes []string) error {
	if len(account.Settings.Scopes) > 0 {
		return fault.New(fault.Forbidden, "its server wants more access than upstream.oauth.scopes asks for; the call has not run")
	}
	row, found, err := k.find(ctx, account)
	if err != nil {
		return err
	}
	wanted := slices.Compact(slices.Sorted(slices.Values(append(strings.Fields(row.MoreScopes), scopes...))))
	if text := strings.Join(wanted, " "); found && len(text) <= maxScopes {
		if err := k.Store.WidenAccount(&row, text); err != nil {
			return err
		}
	}
	return k.askToSignIn(account, "needs more access than it was given")
}

func (k *Keeper) askToSignIn(account oauth.Account, why string) error {
	return &oauth.SignInError{Advice: fmt.Sprintf("the account %q of %s %s; they can connect it at %s or with `remit connect`",
		account.Name, account.User, why, k.Page)}
}
