package console

import (
	"cmp"
	"crypto/rand"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/internal/httpx"
)

const (
	callbackPath = Path + "callback"
	// flowLength is how long a person may take at the provider.
	flowLength = 10 * time.Minute
	// browserLength is how long after a sign-in the next one keeps that browser's open forms good.
	browserLength = 30 * 24 * time.Hour
)

var errNoProvider = fault.New(fault.NotFound, "no sign-in provider is set up")

func (c Console) signInPage(v *visit) error { return c.showSignIn(v, nil) }

// showSignIn shows the ways to sign in, and why the last try failed unless that is nil.
func (c Console) showSignIn(v *visit, failure error) error {
	p := page{Name: "sign-in", Title: "Sign in"}
	data := struct {
		Next, Failure   string
		Provider, Links bool
	}{Next: inside(v.FormValue("next")), Provider: c.Broker.Rules().OIDC != nil, Links: c.Links != nil}
	if failure != nil {
		refusal := status.Logged(c.Log, failure)
		p.Status, data.Failure = refusal.Status, refusal.Detail
	}
	return c.show(v, p, data)
}

func (c Console) signInByToken(v *visit) error {
	person, err := c.Broker.Authenticate(v.Context(), strings.TrimSpace(v.PostFormValue("token")))
	if err != nil {
		return c.showSignIn(v, err)
	}
	return c.signIn(v, person, v.FormValue("next"))
}

func (c Console) signIn(v *visit, person auth.Principal, next string) error {
	secret, err := c.Broker.SignIn(person)
	if err != nil {
		return c.showSignIn(v, err)
	}
	return c.beginSession(v, secret, next)
}

// beginSession gives the browser a session in place of the one that it has.
func (c Console) beginSession(v *visit, secret, next string) error {
	if old := c.cookie(v, sessionCookie); old != "" {
		if err := c.Broker.SignOut(old); err != nil {
			return c.showSignIn(v, err)
		}
	}
	c.setCookie(v, sessionCookie, secret, broker.SessionLength)
	c.setCookie(v, browserCookie, cmp.Or(c.cookie(v, browserCookie), rand.Text()), browserLength)
	return v.redirect(inside(next))
}

func (c Console) signOut(v *visit) error {
	if err := c.Broker.SignOut(v.secret); err != nil {
		return err
	}
	c.clearCookie(v, sessionCookie)
	c.clearCookie(v, browserCookie)
	return v.redirect(link("sign-in"))
}

func (c Console) callback(v *visit) string {
	return httpx.BaseURL(c.PublicURL, v.Request) + callbackPath
}

// leaveForProvider keeps the flow's secrets in the browser, so another replica can finish it.
func (c Console) leaveForProvider(v *visit) error {
	provider := c.Broker.Rules().OIDC
	if provider == nil {
		return errNoProvider
	}
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	to, err := provider.SignInURL(c.callback(v), state, verifier)
	if err != nil {
		return c.showSignIn(v, err)
	}
	next := inside(v.FormValue("next"))
	c.setCookie(v, flowCookie(state), url.Values{"verifier": {verifier}, "next": {next}}.Encode(), flowLength)
	c.setCookie(v, returnCookie, url.QueryEscape(next), broker.SessionLength)
	return v.redirect(to)
}

func (c Console) returnFromProvider(v *visit) error {
	provider := c.Broker.Rules().OIDC
	if provider == nil {
		return errNoProvider
	}
	state := v.FormValue("state")
	flow, _ := url.ParseQuery(c.cookie(v, flowCookie(state))) // A damaged one has no verifier.
	latest, _ := url.QueryUnescape(c.cookie(v, returnCookie)) // A damaged one leads to the inbox.
	v.Form.Set("next", cmp.Or(flow.Get("next"), latest))
	if flow.Get("verifier") == "" {
		return c.showSignIn(v, fault.New(fault.Malformed, "that sign-in took too long or began in another browser; try again"))
	}
	c.clearCookie(v, flowCookie(state))
	if refusal := v.FormValue("error"); refusal != "" {
		return c.showSignIn(v, fault.New(fault.Unauthenticated, "the sign-in provider answered %.80q", refusal))
	}
	person, err := provider.Exchange(v.Context(), c.callback(v), v.FormValue("code"), flow.Get("verifier"))
	if err != nil {
		return c.showSignIn(v, err)
	}
	return c.signIn(v, person, v.FormValue("next"))
}
