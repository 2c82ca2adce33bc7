package client

import (
	"context"
	"net/http"
	"net/url"

	"github.com/remit/remit/broker/task"
)

// Accounts lists the caller's accounts with the servers that need a sign-in.
func (c *Client) Accounts(ctx context.Context) ([]task.Account, error) {
	page, err := call[task.Page[task.Account]](ctx, c, http.MethodGet, "/accounts", nil, nil)
	return page.Items, err
}

// BeginSignIn gives the link at which the caller connects an account. The provider then sends
// the browser to redirectURI, which must be http://127.0.0.1:PORT/callback.
func (c *Client) BeginSignIn(ctx context.Context, name, redirectURI string) (task.SignInLink, error) {
	return call[task.SignInLink](ctx, c, http.MethodPost, "/accounts/"+url.PathEscape(name)+"/sign-in", task.SignInRequest{RedirectURI: redirectURI}, nil)
}

// FinishSignIn connects the account, given the query with which the browser came back.
func (c *Client) FinishSignIn(ctx context.Context, query url.Values) (task.Account, error) {
	return call[task.Account](ctx, c, http.MethodPost, "/sign-ins", task.SignInAnswer{Query: query.Encode()}, nil)
}

// Disconnect deletes the tokens of one of the caller's accounts, and has its provider revoke them.
func (c *Client) Disconnect(ctx context.Context, name string) (task.Disconnection, error) {
	return call[task.Disconnection](ctx, c, http.MethodDelete, "/accounts/"+url.PathEscape(name), nil, nil)
}
