package broker

import (
	"context"
	"crypto/rand"
	"strconv"
	"strings"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
)

// SessionLength is how long a sign-in to the console lasts.
const SessionLength = 8 * time.Hour

var errGuessing = fault.New(fault.RateLimited, "there have been too many failed sign-ins from this address; wait a minute")

// Authenticate gives the caller that a bearer token belongs to.
//
// A limit stops guessing only if it refuses the right guess too, and then a guesser
// can lock out whoever shares its address. So a good token is refused only when it is
// short enough to guess, and only after too many guesses that could have been it.
func (b *Broker) Authenticate(ctx context.Context, token string) (auth.Principal, error) {
	p, err := b.identify(ctx, token)
	source := auth.Source(ctx)
	switch {
	case token != "" && fault.Is(err, fault.Unauthenticated):
		if !b.countFailure(source, token) {
			return auth.Principal{}, errGuessing
		}
	case err != nil || len(token) >= auth.LongToken:
	case b.familiar.Contains(source + p.Key):
		// A guesser behind the same proxy does not lock out those who were there first.
	case b.signIns.spent(guessesAt(source, token)):
		return auth.Principal{}, errGuessing
	default:
		b.familiar.Add(source+p.Key, true)
	}
	return p, err
}

// countFailure counts a bad token, and reports whether that was within the limits.
func (b *Broker) countFailure(source, token string) bool {
	fewFailures := b.signIns.take(source)
	fewGuesses := len(token) >= auth.LongToken || b.signIns.take(guessesAt(source, token))
	return fewFailures && fewGuesses
}

// guessesAt is the key that counts an address's guesses at a short token: its bad
// tokens of the same length.
func guessesAt(source, token string) string { return source + " " + strconv.Itoa(len(token)) }

func (b *Broker) identify(ctx context.Context, token string) (auth.Principal, error) {
	rules := b.Rules()
	if p, found := rules.Principals.Find(token); found {
		return p, nil
	}
	id, ok := auth.TaskOf(token)
	if !ok && rules.OIDC != nil && strings.Count(token, ".") == 2 {
		return rules.OIDC.Verify(ctx, token)
	}
	if !ok {
		return auth.Principal{}, auth.ErrUnknown
	}
	t, err := b.parts.Store.Peek(ctx, id)
	if fault.Is(err, fault.NotFound) {
		err = auth.ErrUnknown
	}
	if err != nil {
		return auth.Principal{}, err
	}
	return auth.Holder(t, token)
}

// StillHolds reports whether a caller's token is still good, for connections that
// outlast their first request.
func (b *Broker) StillHolds(p auth.Principal) bool {
	rules := b.Rules()
	if !p.Expires.IsZero() && !b.now().Before(p.Expires) {
		return false
	}
	return rules.Principals.Holds(p) || rules.OIDC.Holds(p)
}

// SignIn starts a session for an authenticated person, and gives its secret for a cookie.
func (b *Broker) SignIn(p auth.Principal) (secret string, err error) {
	if err := toSignIn.require(p); err != nil {
		return "", err
	}
	secret, p.Expires = rand.Text(), b.now().Add(SessionLength)
	return secret, b.parts.Store.SaveSession(auth.KeyOf(secret), p.Expires, p)
}

// Session gives the person whose session has that secret. It ends early when
// the token that began it is withdrawn.
func (b *Broker) Session(ctx context.Context, secret string) (p auth.Principal, err error) {
	found, err := b.parts.Store.Session(ctx, auth.KeyOf(secret), b.now(), &p)
	if err == nil && (!found || !b.StillHolds(p)) {
		return auth.Principal{}, fault.New(fault.Unauthenticated, "you are not signed in")
	}
	return p, err
}

// SignOut ends a session.
func (b *Broker) SignOut(secret string) error { return b.parts.Store.EndSession(auth.KeyOf(secret)) }
