package api_test

import (
	"fmt"

	"github.com/remit/remit/test/oauthtest"
	rt "github.com/remit/remit/test/remittest"
)

// tryAccounts takes each route of the accounts, once the catalog is one that needs a sign-in.
func (c caller) tryAccounts() {
	server := oauthtest.Start(c.t, oauthtest.Options{})
	rt.Must(c.t, c.Reconfigure(rt.Options{Catalog: server.Upstream("") + oauthtest.Tools}))
	link := c.ok("anne", "POST", "/accounts/catalog/sign-in", `{"redirect_uri":"http://127.0.0.1:1/callback"}`)
	c.ok("anne", "POST", "/sign-ins", fmt.Sprintf(`{"query":%q}`, oauthtest.Approve(c.t, link["url"].(string)).RawQuery))
	c.ok("admin", "GET", "/accounts?user=anne", "")
	c.ok("anne", "DELETE", "/accounts/catalog", "")
}
