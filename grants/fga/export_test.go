package fga

import (
	"context"
	"time"

	"github.com/remit/remit/grants"
)

func (c *Client) Shortcut(t grants.Tuple, now time.Time) bool { return c.shortcut.holds(t, now) }

func (c *Client) Ask(ctx context.Context, t grants.Tuple, now time.Time) (bool, error) {
	return c.ask(ctx, t, now)
}
