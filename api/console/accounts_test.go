package console_test

import (
	"testing"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/test/consoletest"
	"github.com/remit/remit/test/oauthtest"
	rt "github.com/remit/remit/test/remittest"
)

func startWithAccount(t *testing.T) (*rt.Remit, *oauthtest.Server, *consoletest.Tab) {
	server := oauthtest.Start(t, oauthtest.Options{})
	r := rt.Start(t, rt.Options{Catalog: server.Upstream("") + oauthtest.Tools})
	tab := consoletest.Open(t)
	tab.SignIn(r.URL, rt.Token("anne"))
	tab.Click("nav [href$=accounts]")
	tab.Has("[data-account]")
	return r, server, tab
}

func TestAPersonConnectsAndDisconnectsAnAccount(t *testing.T) {
	_, server, tab := startWithAccount(t)
	tab.Shows("catalog", "Not connected")
	server.SignInAs("")
	tab.Click("[data-account] .primary")
	tab.Shows("was not connected", "access_denied")
	server.SignInAs("anne")
	tab.Click("[data-account] .primary")
	tab.Shows("catalog is connected", "Signed in")
	tab.Screenshot("accounts")
	tab.Click("[data-account] .danger")
	tab.Shows("catalog is disconnected, and its provider has revoked", "Not connected")
	if faults := tab.Violations(); len(faults) > 0 {
		t.Errorf("the page is not accessible: %v", faults)
	}
}

func TestALinkThatAnotherUserForwardsConnectsNothing(t *testing.T) {
	r, server, tab := startWithAccount(t)
	link, err := r.Broker.BeginSignIn(t.Context(), auth.Principal{Name: "bob", Role: auth.Approver}, "catalog", r.URL+"/console/accounts/callback")
	rt.Must(t, err)
	tab.Visit(link.URL)
	tab.Shows("Somebody else began that sign-in", "Not connected")
	if n := server.Count("authorization_code"); n > 0 {
		t.Errorf("the code was exchanged %d times", n)
	}
}
