package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/ondemand"
)

// remote holds the flags of the commands that call a running service.
type remote struct {
	URL   string `env:"REMIT_URL" help:"The service's URL (default: where the config listens)."`
	Token string `env:"REMIT_TOKEN" help:"A bearer token (default: that of a principal in the config). The variable keeps it off the process list."`
	As    string `placeholder:"NAME" help:"Use the token of this principal in the config."`
}

// connect calls the service with the token given, or else with the config's
// first token for one of the roles.
func (r remote) connect(g *globals, roles ...auth.Role) (*client.Client, error) {
	if r.URL != "" && r.Token != "" && r.As == "" {
		return client.New(r.URL, r.Token), nil
	}
	conf, err := config.Load(g.Config)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s: give --config, or set REMIT_URL and REMIT_TOKEN", g.Config)
	}
	if err != nil {
		return nil, err
	}
	if conf.Hooks != nil && r.URL == "" {
		// The service stops when idle, and no token may go to whoever has its port then.
		if err := ondemand.Start(context.Background(), conf, false); err != nil {
			return nil, err
		}
	}
	c := client.New(cmp.Or(r.URL, conf.URL()), r.Token)
	if c.Token == "" || r.As != "" {
		c.Token, err = r.configured(conf, roles)
	}
	return c, err
}

func (r remote) configured(conf *config.Config, roles []auth.Role) (string, error) {
	all, err := conf.Credentials()
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("there are no tokens yet: start `remit serve` first")
	}
	if err != nil {
		return "", err
	}
	for _, role := range append(roles, auth.Admin) {
		usable := slices.DeleteFunc(slices.Clone(all), func(c config.Credential) bool {
			return c.Role != role || c.Token == "" || r.As != "" && c.Name != r.As
		})
		if slices.ContainsFunc(usable, func(c config.Credential) bool { return c.Name != usable[0].Name }) {
			return "", fmt.Errorf("several principals have the role %s; choose one with --as", role)
		}
		if len(usable) > 0 {
			return usable[0].Token, nil
		}
	}
	return "", fmt.Errorf("no principal with a token here has one of the roles %v; set REMIT_TOKEN", roles)
}
