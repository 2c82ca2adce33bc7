package accounts

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/internal/oauth"
)

const (
	// leaseLength is how long a replica that has crashed keeps the others from refreshing. It
	// outlasts a refresh, and leaves time to store the result.
	leaseLength = 2 * oauth.RequestLimit
	leasePoll   = 50 * time.Millisecond
	// refreshMargin is how long before its expiry a token is replaced, unless that is over half of its life.
	refreshMargin = time.Minute
)

func (t tokens) lifetime() time.Duration { return time.Duration(t.Grant.Lifetime) * time.Second }

func (t tokens) expired(now time.Time) bool {
	return t.lifetime() > 0 && now.Sub(t.IssuedAt) >= t.lifetime()
}

func (t tokens) expiresSoon(now time.Time) bool {
	return t.expired(now.Add(min(refreshMargin, t.lifetime()/2)))
}

// Access gives a token that has not expired, and that is another than refused. It refreshes when
// that is due. A provider may take each refresh token only once, so that is done under a lease.
func (k *Keeper) Access(ctx context.Context, account oauth.Account, refused string) (oauth.Access, error) {
	for refreshed := false; ; {
		row, held, err := k.load(ctx, account)
		if err != nil {
			return oauth.Access{}, err
		}
		now := k.Now()
		access := oauth.Access{Token: held.Grant.AccessToken, Connection: row.Connection}
		usable := refreshed || access.Token != refused && !held.expired(now)
		leased := now.UnixMilli() < row.LeasedUntil
		due := !refreshed && held.expiresSoon(now) && held.Grant.RefreshToken != ""
		switch {
		case usable && (leased || !due):
			return access, nil
		case leased:
			err = pause(ctx, leasePoll)
		default:
			refreshed, err = k.refreshOnce(ctx, account, row, held)
		}
		if err != nil && usable {
			return access, nil // The provider may be back before the token expires.
		}
		if err != nil {
			return oauth.Access{}, err
		}
	}
}

// load reads an account that is connected.
func (k *Keeper) load(ctx context.Context, account oauth.Account) (row store.Account, held tokens, err error) {
	row, found, err := k.find(ctx, account)
	switch {
	case err != nil:
	case !found:
		err = k.askToSignIn(account, "is not connected")
	case row.Ended:
		err = k.askToSignIn(account, "has been signed out by its provider")
	default:
		held, err = k.unseal(row)
	}
	return row, held, err
}

// errOvertaken says that another caller has changed an account since it was read.
var errOvertaken = errors.New("the account has changed")

// refreshOnce reports whether this caller did the refresh. That goes on if the caller leaves,
// because the provider's answer may hold the only refresh token that still works.
func (k *Keeper) refreshOnce(ctx context.Context, account oauth.Account, row store.Account, held tokens) (refreshed bool, err error) {
	select {
	case err := <-k.background(func() error { return k.refresh(account, row, held) }):
		if errors.Is(err, errOvertaken) {
			return false, nil
		}
		return err == nil, err
	case <-ctx.Done():
		return false, fault.Outage("the account", ctx.Err())
	}
}

func (k *Keeper) refresh(account oauth.Account, row store.Account, held tokens) error {
	leased, err := k.Store.LeaseAccount(&row, k.Now().Add(leaseLength))
	if err != nil {
		return err
	}
	if !leased {
		return errOvertaken
	}
	ctx, cancel := context.WithTimeout(context.Background(), oauth.RequestLimit)
	defer cancel()
	held.IssuedAt = k.Now()
	err = held.Grant.Refresh(ctx, account.Settings)
	if err == nil {
		return k.keep(account, row, held)
	}
	ended := errors.Is(err, oauth.ErrEnded)
	k.Log.Warn("an account's token was not refreshed", "account", account.Name, "user", account.User, "error", err)
	if err := k.Store.ReleaseAccount(&row, ended); err != nil {
		return err
	}
	if ended {
		return errOvertaken // The row now says so.
	}
	return fault.Outage("the account's provider", err)
}

// keep stores refreshed tokens. It waits out a short outage of the database, since they are the only copy.
func (k *Keeper) keep(account oauth.Account, row store.Account, held tokens) error {
	ctx := context.Background()
	stored, err := backoff.Retry(ctx, func() (bool, error) {
		sealed, err := k.Keys.seal(held, bindingOf(row)...)
		if err != nil {
			return false, err
		}
		return k.Store.RenewAccount(&row, sealed)
	}, backoff.WithMaxElapsedTime(2*leaseLength))
	if err != nil {
		k.Log.Error("refreshed tokens were not stored, so their user may have to connect again", "account", account.Name, "user", account.User, "error", fault.Of(err).Cause)
		return err
	}
	if stored {
		return nil
	}
	// After a disconnection nobody else can revoke these. After a new sign-in, revoking might end that too.
	if _, replaced, err := k.Store.Account(ctx, row.User, row.Name); err == nil && !replaced {
		_ = held.Grant.Revoke(ctx, account.Settings) // The disconnection has reported on the provider already.
	}
	return errOvertaken
}
