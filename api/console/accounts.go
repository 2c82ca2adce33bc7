package console

import (
	"net/url"

	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/httpx"
)

const (
	// AccountsPath is the page on which people connect their accounts.
	AccountsPath = Path + "accounts"
	// AccountCallbackPath is where an account's provider sends the browser back to. It needs a
	// session, which shows that the person who comes back is the one who left.
	AccountCallbackPath = AccountsPath + "/callback"
)

// accountsPage is the list of accounts, with how the last step came out.
type accountsPage struct {
	Accounts []task.Account
	// Connected names the account that has just been connected.
	Connected    string
	Disconnected task.Disconnection
	Failure      string
}

func (c Console) accounts(v *visit) error {
	return c.showAccounts(v, accountsPage{Connected: v.FormValue("connected")}, nil)
}

func (c Console) showAccounts(v *visit, data accountsPage, failure error) (err error) {
	p := page{Name: "accounts", Title: "Accounts"}
	if failure != nil {
		refusal := status.Logged(c.Log, failure)
		p.Status, data.Failure = refusal.Status, refusal.Detail
	}
	data.Accounts, err = c.Broker.Accounts(v.Context(), v.person, "")
	if err != nil {
		return err
	}
	return c.show(v, p, data)
}

// connectAccount leaves by way of a page, because the console's policy lets no form redirect to another site.
func (c Console) connectAccount(v *visit) error {
	callback := httpx.BaseURL(c.PublicURL, v.Request) + AccountCallbackPath
	to, err := c.Broker.BeginSignIn(v.Context(), v.person, v.FormValue("name"), callback)
	if err != nil {
		return c.showAccounts(v, accountsPage{}, err)
	}
	provider, err := url.Parse(to.URL)
	if err != nil {
		return err
	}
	v.w.Header().Set("Refresh", "0; url="+to.URL)
	return c.show(v, page{Name: "leaving", Title: "Connect an account"}, struct{ URL, Host string }{to.URL, provider.Host})
}

func (c Console) returnFromAccountProvider(v *visit) error {
	account, err := c.Broker.FinishSignIn(v.Context(), v.person, v.URL.Query())
	if err != nil {
		return c.showAccounts(v, accountsPage{}, err)
	}
	return v.redirect(link("accounts", "connected", account.Name))
}

func (c Console) disconnectAccount(v *visit) error {
	done, err := c.Broker.Disconnect(v.Context(), v.person, v.FormValue("name"), "")
	return c.showAccounts(v, accountsPage{Disconnected: done}, err)
}
