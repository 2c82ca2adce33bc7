package model

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/sashabaranov/go-openai"
	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"golang.org/x/sync/semaphore"

	"github.com/remit/remit/internal/display"
)

const (
	maxTries         = 3
	maxResponseBytes = 4 << 20
)

// errRejected marks a request that the endpoint will never take as it stands.
var errRejected = errors.New("the request was rejected")

// Endpoint completes chats: over HTTP, or from a file of answers.
type Endpoint interface {
	Complete(context.Context, openai.ChatCompletionRequest) (openai.ChatCompletionResponse, error)
}

type remote struct {
	client      *openai.Client
	key, keyEnv string
	slots       *semaphore.Weighted
}

func newRemote(cfg Config) *remote {
	key := strings.TrimSpace(os.Getenv(cfg.APIKeyEnv))
	settings := openai.DefaultConfig(key)
	settings.BaseURL = strings.TrimRight(cfg.BaseURL, "/")
	settings.HTTPClient = cappedClient{}
	return &remote{openai.NewClientWithConfig(settings), key, cfg.APIKeyEnv, semaphore.NewWeighted(int64(cfg.MaxConcurrent))}
}

// Complete tries again when the endpoint is busy or out of reach.
func (r *remote) Complete(ctx context.Context, req openai.ChatCompletionRequest) (openai.ChatCompletionResponse, error) {
	if req.Model == "" {
		return openai.ChatCompletionResponse{}, errors.New("no model is configured; set model.name")
	}
	if err := r.slots.Acquire(ctx, 1); err != nil {
		return openai.ChatCompletionResponse{}, err
	}
	defer r.slots.Release(1)
	pace := backoff.NewExponentialBackOff()
	pace.InitialInterval = 200 * time.Millisecond
	var fault error
	reply, err := backoff.Retry(ctx, func() (openai.ChatCompletionResponse, error) {
		reply, err := r.client.CreateChatCompletion(ctx, req)
		if err == nil {
			return reply, nil
		}
		var passing bool
		passing, fault = r.explain(err, req.Model)
		if !passing {
			return reply, backoff.Permanent(fault)
		}
		if seconds, err := strconv.Atoi(reply.Header().Get("Retry-After")); err == nil && seconds > 0 {
			return reply, backoff.RetryAfter(seconds)
		}
		return reply, fault
	}, backoff.WithBackOff(pace), backoff.WithMaxTries(maxTries))
	if err != nil {
		return reply, fault
	}
	return reply, nil
}

// explain words a failure for the caller of the API, who may see neither the
// key nor a whole error page, and says whether it may pass.
func (r *remote) explain(err error, model string) (passing bool, fault error) {
	if unreached, ok := errors.AsType[*url.Error](err); ok {
		return true, fmt.Errorf("the endpoint cannot be reached: %s", r.shown(unreached.Err.Error()))
	}
	c, found := complaintIn(err)
	if !found {
		return false, fmt.Errorf("the reply is not a chat completion: %s", r.shown(err.Error()))
	}
	detail := ""
	if c.message != "" {
		detail = ": " + r.shown(c.message)
	}
	switch {
	case c.code == "context_length_exceeded":
		return false, fmt.Errorf("%w%s", ErrTooLong, detail)
	case c.disowns(model):
		return false, fmt.Errorf("%w %.80q; set model.name to one that it serves (it answered %d%s)", ErrUnknownModel, model, c.status, detail)
	case c.status == http.StatusBadRequest || c.status == http.StatusUnprocessableEntity:
		return false, fmt.Errorf("%w%s", errRejected, detail)
	case c.status == http.StatusNotFound:
		detail += "; check model.base_url and model.name"
	case c.status == http.StatusUnauthorized && r.key == "" && r.keyEnv != "":
		detail = ": " + r.keyEnv + " is not set"
	}
	passing = c.status == http.StatusTooManyRequests || c.status == http.StatusRequestTimeout || c.status >= 500
	return passing, fmt.Errorf("the endpoint answered %d%s", c.status, detail)
}

func (r *remote) shown(text string) string {
	if r.key != "" {
		text = strings.ReplaceAll(text, r.key, "[key]")
	}
	return display.Visible(display.Clip(text, 200))
}

// cappedClient bounds replies, and sends prompts nowhere but the configured URL.
type cappedClient struct{}

var direct = &http.Client{Transport: otelhttp.NewTransport(nil), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (cappedClient) Do(req *http.Request) (*http.Response, error) {
	resp, err := direct.Do(req)
	if err == nil {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxResponseBytes)
	}
	return resp, err
}
