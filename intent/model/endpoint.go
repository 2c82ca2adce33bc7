package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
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

// rejection is the error for a request that the endpoint will never take as it stands.
type rejection struct {
	detail       string
	blamesSchema bool
}

func (r *rejection) Error() string { return "the request was rejected" + r.detail }

// Endpoint completes chats: over HTTP, or from a file of answers.
type Endpoint interface {
	Complete(context.Context, openai.ChatCompletionRequest) (openai.ChatCompletionResponse, error)
}

type remote struct {
	client      *openai.Client
	key, keyEnv string
	slots       *semaphore.Weighted
	// lacksKey is set for a hosted endpoint whose key is named and not set. A local one often needs none.
	lacksKey bool
}

func newRemote(cfg Config) *remote {
	key := strings.TrimSpace(os.Getenv(cfg.APIKeyEnv))
	settings := openai.DefaultConfig(key)
	settings.BaseURL = strings.TrimRight(cfg.BaseURL, "/")
	settings.HTTPClient = cappedClient{}
	lacksKey := key == "" && cfg.APIKeyEnv != "" && strings.HasPrefix(cfg.BaseURL, "https://")
	return &remote{openai.NewClientWithConfig(settings), key, cfg.APIKeyEnv, semaphore.NewWeighted(int64(cfg.MaxConcurrent)), lacksKey}
}

// Complete tries again when the endpoint is busy or out of reach.
func (r *remote) Complete(ctx context.Context, req openai.ChatCompletionRequest) (openai.ChatCompletionResponse, error) {
	if req.Model == "" {
		return openai.ChatCompletionResponse{}, errors.New("no model is configured; set model.name")
	}
	if r.lacksKey { // A prompt must not go to a provider that the user has no account with.
		return openai.ChatCompletionResponse{}, fmt.Errorf("the variable %s, which model.api_key_env names, is not set", r.keyEnv)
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
		c, complained := errors.AsType[*complaint](err)
		if complained && c.retryAfter > 0 {
			return reply, backoff.RetryAfter(c.retryAfter)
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
	c, found := errors.AsType[*complaint](err)
	if !found {
		return false, fmt.Errorf("the reply is not a chat completion: %s", r.shown(err.Error()))
	}
	detail := ""
	if c.message != "" {
		detail = ": " + r.shown(c.message)
	}
	switch {
	case c.isAboutLength():
		return false, fmt.Errorf("%w%s", ErrTooLong, detail)
	case c.code == "content_filter":
		return false, fmt.Errorf("%w%s", errRefusal, detail)
	case c.disowns(model):
		return false, fmt.Errorf("%w %.80q; set model.name to one that it serves (it answered %d%s)", ErrUnknownModel, model, c.status, detail)
	case c.isAboutForm():
		return false, &rejection{detail, c.blamesSchema()}
	case c.status == http.StatusNotFound:
		detail += "; check model.base_url and model.name"
	case c.status == http.StatusUnauthorized && r.key == "" && r.keyEnv != "":
		detail = ": " + r.keyEnv + " is not set"
	}
	return c.mayPass(), fmt.Errorf("%w%s", c, detail)
}

func (r *remote) shown(text string) string {
	if r.key != "" {
		text = strings.ReplaceAll(text, r.key, "[key]")
	}
	return display.Visible(display.Clip(text, 200))
}

// cappedClient bounds replies, and sends prompts nowhere but the configured URL. It gives
// an error reply as a [*complaint], since the library reads only OpenAI's own shape.
type cappedClient struct{}

var direct = &http.Client{Transport: otelhttp.NewTransport(nil), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (cappedClient) Do(req *http.Request) (*http.Response, error) {
	resp, err := direct.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxResponseBytes))
	if err != nil {
		return nil, err
	}
	c := complaintIn(resp, body)
	if c != nil {
		return nil, c
	}
	read := *resp
	read.Body = io.NopCloser(bytes.NewReader(body))
	return &read, nil
}
