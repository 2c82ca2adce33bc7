package model

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Client is a configured model. It is safe for concurrent use, and learns nothing:
// every plan starts with the same request, whatever happened to earlier ones.
type Client struct {
	Config Config
	// Endpoint may be wrapped or replaced before the first chat.
	Endpoint Endpoint
}

// New checks a configuration. It does not use the network.
func New(cfg Config) (*Client, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	return &Client{Config: cfg, Endpoint: newRemote(cfg)}, nil
}

// Bound limits a context to the time that one plan may take.
func (c *Client) Bound(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(c.Config.Timeout))
}

// failure gives an endpoint's error as one of the package's.
func (c *Client) failure(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, ErrTooLong), errors.Is(err, ErrAnswer):
		return err
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("%w (model.timeout is %s)", ErrTimeout, time.Duration(c.Config.Timeout))
	case ctx.Err() != nil:
		return fmt.Errorf("%w: %w", ErrModel, ctx.Err())
	default:
		return fmt.Errorf("%w: %w", ErrModel, err)
	}
}
