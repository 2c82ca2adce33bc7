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

	// bare is set once the endpoint is known to refuse sampling settings.
	bare atomic.Bool
}

// New checks a configuration. It does not use the network.
func New(cfg Config) (*Client, error) {
	cfg, err := cfg.settled()
	if err != nil {
		return nil, err
	}
	c := &Client{Config: cfg, Endpoint: newRemote(cfg)}
	c.bare.Store(cfg.Reasoning || openai.NewReasoningValidator().Validate(tuned(openai.ChatCompletionRequest{Model: cfg.Name}, 1)) != nil)
	return c, nil
}

// Bound limits a context to the time that one plan may take.
func (c *Client) Bound(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(c.Config.Timeout))
}

// tuned asks for the likeliest answer, and for how likely a yes or no was. The library
// would leave out a temperature of zero.
func tuned(req openai.ChatCompletionRequest, maxTokens int) openai.ChatCompletionRequest {
	req.Temperature = 1e-6
	req.MaxTokens = maxTokens //nolint:staticcheck // Ollama reads no other limit.
	if req.ResponseFormat == nil {
		req.LogProbs, req.TopLogProbs = true, 5
	}
	return req
}

func (c *Client) complete(ctx context.Context, req openai.ChatCompletionRequest, maxTokens int) (reply openai.ChatCompletionResponse, err error) {
	req.Model, req.ReasoningEffort = c.Config.Name, c.Config.ReasoningEffort
	bare := c.bare.Load()
	if !bare {
		reply, err = c.Endpoint.Complete(ctx, tuned(req, maxTokens))
	}
	if bare || errors.Is(err, errRejected) {
		if reply, err = c.Endpoint.Complete(ctx, req); err == nil {
			c.bare.Store(true)
		}
	}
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
