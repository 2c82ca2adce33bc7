package model

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/sashabaranov/go-openai"
)

// Client is a configured model. It is safe for concurrent use.
type Client struct {
	Config Config
	// Endpoint may be wrapped or replaced before the first chat.
	Endpoint Endpoint

	dialects []dialect
	// spoken is the index of the first dialect that the endpoint is not known to refuse.
	spoken atomic.Int64
}

// New checks a configuration. It does not use the network.
func New(cfg Config) (*Client, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	return &Client{Config: cfg, Endpoint: newRemote(cfg), dialects: dialectsFor(cfg)}, nil
}

// Bound limits a context to the time that one plan may take.
func (c *Client) Bound(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(c.Config.Timeout))
}

// negotiate sends a request in each dialect until one is not rejected, and remembers the one that works.
func (c *Client) negotiate(ctx context.Context, req openai.ChatCompletionRequest, maxTokens int) (reply openai.ChatCompletionResponse, err error) {
	first := int(c.spoken.Load())
	for i := first; i < len(c.dialects); i++ {
		reply, err = c.Endpoint.Complete(ctx, c.dialects[i].apply(req, maxTokens))
		if err == nil && i > first {
			c.spoken.Store(int64(i))
		}
		if !errors.Is(err, errRejected) {
			break
		}
	}
	return reply, err
}

func (c *Client) complete(ctx context.Context, req openai.ChatCompletionRequest, maxTokens int) (openai.ChatCompletionResponse, error) {
	req.Model, req.ReasoningEffort = c.Config.Name, c.Config.ReasoningEffort
	reply, err := c.negotiate(ctx, req, maxTokens)
	switch {
	case err == nil || errors.Is(err, ErrTooLong):
		return reply, err
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return reply, fmt.Errorf("%w (model.timeout is %s)", ErrTimeout, time.Duration(c.Config.Timeout))
	case ctx.Err() != nil:
		return reply, fmt.Errorf("%w: %w", ErrModel, ctx.Err())
	default:
		return reply, fmt.Errorf("%w: %w", ErrModel, err)
	}
}
