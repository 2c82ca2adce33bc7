package accounts

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/oauth"
)

// The SDK's flow is one call, which keeps its PKCE verifier in memory. So the replica that begins
// a sign-in also completes it. The replica that the browser comes back to hands the provider's
// answer over in the database, and waits there for the outcome.

const (
	// SignInLength is how long a person may take at the provider.
	SignInLength = 10 * time.Minute
	// outcomeLimit is how long an answer waits for the replica that began its sign-in.
	outcomeLimit = oauth.RequestLimit + 5*time.Second
	signInPoll   = 200 * time.Millisecond
)

var errNoSignIn = fault.New(fault.Invalid, "that sign-in has expired, or a later one has replaced it; start again")

// Begin starts a user's sign-in, in place of any that is under way. The provider will send
// the browser to redirectURL, whose query must be given to [Keeper.Finish].
func (k *Keeper) Begin(ctx context.Context, f *catalog.File, user, redirectURL string) (task.SignInLink, error) {
	flow, err := k.prepare(ctx, f, user)
	if err != nil {
		return task.SignInLink{}, err
	}
	flow.RedirectURL = redirectURL
	links := make(chan task.SignInLink, 1)
	ended := k.background(func() error { return k.run(flow, links) })
	select {
	case link := <-links:
		return link, nil
	case err := <-ended:
		return task.SignInLink{}, notConnected(f.Account(), err)
	case <-ctx.Done():
		return task.SignInLink{}, fault.Outage("the account", ctx.Err())
	}
}

func notConnected(name string, why error) error {
	return &fault.Fault{Kind: fault.Invalid, Detail: fmt.Sprintf("the account %q was not connected: %v", name, why), Cause: errors.Unwrap(why)}
}

func (k *Keeper) prepare(ctx context.Context, f *catalog.File, user string) (flow oauth.SignIn, err error) {
	flow.ClientDocument = k.ClientDocument
	flow.Account, err = k.Servers.Account(f, user)
	if err != nil {
		return flow, notConnected(f.Account(), err)
	}
	row, found, err := k.find(ctx, flow.Account)
	if err != nil {
		return flow, err
	}
	if found {
		held, err := k.unseal(row)
		if err != nil {
			return flow, err // A locked account is not overwritten, since its key may yet be put back.
		}
		flow.MoreScopes = slices.Concat(held.Grant.Scopes, strings.Fields(row.MoreScopes))
	}
	flow.Challenge, err = k.Servers.Challenge(ctx, f, user)
	if err != nil {
		return flow, notConnected(f.Account(), err)
	}
	return flow, nil
}

// run takes a sign-in from discovery to its stored tokens. It sends the link once there is one.
func (k *Keeper) run(flow oauth.SignIn, links chan<- task.SignInLink) error {
	ctx, cancel := context.WithTimeout(k.life, SignInLength)
	defer cancel()
	account := flow.Account
	var stateHash string
	flow.Visit = func(ctx context.Context, link *url.URL) (url.Values, error) {
		stateHash = auth.KeyOf(link.Query().Get("state"))
		if err := k.Store.BeginSignIn(account.User, account.Name, stateHash, k.Now().Add(SignInLength)); err != nil {
			return nil, err
		}
		links <- task.SignInLink{URL: link.String()}
		return k.awaitAnswer(ctx, stateHash)
	}
	grant, err := flow.Run(ctx)
	if err == nil {
		err = k.save(account, grant)
	}
	if stateHash == "" {
		return err
	}
	var failure string
	if k.life.Err() != nil && err != nil {
		failure = "the service that began the sign-in has stopped; start again"
	} else if err != nil {
		failure = err.Error()
	}
	return errors.Join(err, k.Store.SettleSignIn(stateHash, failure))
}

func (k *Keeper) awaitAnswer(ctx context.Context, stateHash string) (answer url.Values, err error) {
	in, err := k.await(ctx, stateHash, func(in store.SignIn) bool { return in.Answer.Data != nil })
	if err == nil {
		err = k.Keys.open(in.Answer, &answer, "answer", stateHash)
	}
	return answer, err
}

// await reads a sign-in until it is ready, and goes on through an outage of the database.
func (k *Keeper) await(ctx context.Context, stateHash string, ready func(store.SignIn) bool) (store.SignIn, error) {
	for {
		in, found, err := k.Store.SignIn(ctx, stateHash, k.Now())
		if found && ready(in) {
			return in, nil
		}
		if err == nil && !found {
			return in, errNoSignIn
		}
		if err := pause(ctx, signInPoll); err != nil {
			return in, errNoSignIn
		}
	}
}

func (k *Keeper) save(account oauth.Account, grant *oauth.Grant) (err error) {
	now := k.Now()
	row := store.Account{User: account.User, Name: account.Name, Server: serverOf(account), Connection: rand.Text(), ConnectedAt: now.UnixMilli()}
	row.Tokens, err = k.Keys.seal(tokens{Grant: *grant, IssuedAt: now}, bindingOf(row)...)
	if err != nil {
		return err
	}
	if err := k.Store.SaveAccount(row); err != nil {
		return err
	}
	k.Log.Info("an account was connected", "account", account.Name, "user", account.User, "scopes", grant.Scopes)
	return nil
}

// Finish takes the query with which a provider sent a user's browser back, and gives the name of the
// account once that is connected. A sign-in that another user began is ended instead: its link was forwarded.
func (k *Keeper) Finish(ctx context.Context, user string, query url.Values) (name string, err error) {
	stateHash := auth.KeyOf(query.Get("state"))
	in, found, err := k.Store.SignIn(ctx, stateHash, k.Now())
	if err != nil {
		return "", err
	}
	if !found {
		return "", errNoSignIn
	}
	if in.User != user {
		k.Log.Warn("a sign-in came back as another user, and was ended", "account", in.Name, "user", in.User, "by", user)
		if err := k.Store.EndSignIn(in.User, in.Name); err != nil {
			return "", err
		}
		return "", fault.New(fault.Forbidden, "somebody else began that sign-in, so nothing was connected")
	}
	answer, err := k.Keys.seal(query, "answer", stateHash)
	if err != nil {
		return "", err
	}
	if err := k.Store.AnswerSignIn(stateHash, answer); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, outcomeLimit)
	defer cancel()
	in, err = k.await(ctx, stateHash, func(in store.SignIn) bool { return in.Done })
	if err == nil && in.Failure != "" {
		err = notConnected(in.Name, errors.New(in.Failure))
	}
	return in.Name, err
}
