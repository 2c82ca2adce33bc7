package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/display"
)

type connectCommand struct {
	remote
	Name       string `arg:"" optional:"" help:"The account: its catalog's file name without the extension (default: all that are not connected)."`
	Disconnect bool   `xor:"action" help:"Delete the account's tokens, and have its provider revoke them."`
	List       bool   `xor:"action" help:"Show how your accounts stand, and change nothing."`
}

func (c connectCommand) Run(ctx context.Context, g *globals) error {
	if c.Disconnect && c.Name == "" {
		return errors.New("name the account to disconnect; `remit connect --list` shows them")
	}
	conf, err := config.Load(g.Config)
	if errors.Is(err, fs.ErrNotExist) && c.URL != "" {
		_, err = c.withService(ctx, g, nil)
		return err
	}
	if err != nil {
		return err
	}
	connected, err := c.withService(ctx, g, conf)
	if len(connected) == 0 || c.URL != "" && c.URL != conf.URL() {
		return err // The catalogs here may not be those of a service elsewhere.
	}
	return errors.Join(draftEmptyCatalogs(ctx, conf, connected), err)
}

// withService does all that needs the service, and gives the accounts that are connected afterwards.
func (c connectCommand) withService(ctx context.Context, g *globals, conf *config.Config) (connected []task.Account, err error) {
	if c.URL == "" {
		var stop func()
		c.URL, stop, err = ensureService(ctx, conf)
		if err != nil {
			return nil, err
		}
		defer stop()
	}
	api, err := c.connect(g, auth.Approver)
	if err != nil {
		return nil, err
	}
	if c.Disconnect {
		done, err := api.Disconnect(ctx, c.Name)
		return nil, show(g, done, err, sayDisconnection)
	}
	accounts, err := c.chosen(ctx, api)
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, account := range accounts {
		var err error
		if c.wantsSignIn(account) {
			account, err = connectAccount(ctx, api, account)
		}
		failures = append(failures, show(g, account, err, sayAccount))
		if account.State == task.AccountConnected && !c.List {
			connected = append(connected, account)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return connected, errors.Join(failures...)
}

// chosen gives the account that is named, or else all.
func (c connectCommand) chosen(ctx context.Context, api *client.Client) ([]task.Account, error) {
	accounts, err := api.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, account := range accounts {
		if strings.EqualFold(account.Name, c.Name) {
			return []task.Account{account}, nil
		}
		names = append(names, account.Name)
	}
	switch {
	case c.Name != "" && len(names) > 0:
		return nil, fmt.Errorf("there is no account %.80q; choose from %s", c.Name, strings.Join(names, ", "))
	case c.Name != "":
		return nil, fmt.Errorf("there is no account %.80q, since no catalog has `oauth: {}` under `upstream`", c.Name)
	case len(names) == 0:
		note("No server needs a sign-in.")
	}
	return accounts, nil
}

// wantsSignIn is true of an account that is named even if it is connected, so that a user can change who they are there.
func (c connectCommand) wantsSignIn(account task.Account) bool {
	needsNone := slices.Contains([]task.AccountState{task.AccountConnected, task.AccountUnused}, account.State)
	return !c.List && (c.Name != "" || !needsNone)
}

func connectAccount(ctx context.Context, api *client.Client, account task.Account) (task.Account, error) {
	back, err := listenForBrowser(account.CallbackPort)
	if err != nil {
		return account, fmt.Errorf("%s: %w", account.Name, err)
	}
	defer back.close()
	link, err := api.BeginSignIn(ctx, account.Name, back.url)
	if err != nil {
		return account, err
	}
	answer, err := back.visit(ctx, account.Name, link.URL)
	if err != nil {
		return account, err
	}
	return api.FinishSignIn(ctx, answer)
}

var accountStates = map[task.AccountState]string{
	task.AccountConnected:    "connected",
	task.AccountNotConnected: "not connected",
	task.AccountExpired:      "signed out by its provider",
	task.AccountNeedsScopes:  "connected, but its server has asked for more access",
	task.AccountLocked:       "locked, because Remit lacks the key to its tokens",
	task.AccountUnused:       "no longer in any catalog; disconnect it",
}

func sayAccount(account task.Account) string {
	return display.Visible(account.Name + ": " + accountStates[account.State])
}

func sayDisconnection(done task.Disconnection) string {
	if done.Revoked {
		return display.Visible(done.Name + ": disconnected, and its provider has revoked the tokens")
	}
	return display.Visible(done.Name + ": disconnected. Remove Remit in that service's settings too, because " + done.Reason + ".")
}
