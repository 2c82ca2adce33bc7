package main

import (
	"context"
	"encoding/json/v2"
	"net/url"
	"strings"

	"github.com/remit/remit/api/console"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/hookclient"
	"github.com/remit/remit/internal/ondemand"
)

type consoleCommand struct {
	Page    string `arg:"" optional:"" help:"A question's link or id, to open at once."`
	As      string `placeholder:"NAME" help:"Sign in as this principal in the config."`
	Browser bool   `default:"true" negatable:"" help:"Open the link in a browser."`
}

func (c consoleCommand) Run(ctx context.Context, g *globals) error {
	conf, err := config.Load(g.Config)
	if err != nil {
		return err
	}
	if err := ondemand.Start(ctx, conf, false); err != nil {
		return err
	}
	token, err := remote{As: c.As}.configured(conf, []auth.Role{auth.Approver})
	if err != nil {
		return err
	}
	reply, err := conf.HookFolder().Post(hookclient.Request{Path: console.LinksPath + "?" + url.Values{"next": {c.next()}}.Encode(), Token: token})
	if err != nil {
		return err
	}
	var link console.Link
	if err := json.Unmarshal(reply, &link); err != nil {
		return err
	}
	if c.Browser {
		openBrowser(link.URL)
	}
	return show(g, link, nil, func(console.Link) string { return "This link signs you in, once and within two minutes:\n" + link.URL })
}

// next gives the page to open, which the service keeps within the console.
func (c consoleCommand) next() string {
	if c.Page == "" || strings.Contains(c.Page, "/") {
		return c.Page
	}
	return console.Path + "approvals/" + url.PathEscape(c.Page)
}
