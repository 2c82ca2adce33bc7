// Package model puts questions to an OpenAI-compatible endpoint, and lets only
// well-formed answers through. It offers the model no tools.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// Why a question gets no answer.
var (
	ErrModel   = errors.New("the planner's model failed")
	ErrTimeout = errors.New("the planner's model did not answer in time")
	ErrTooLong = errors.New("the prompt is too long for the planner's model")
	// ErrAnswer is the ErrModel of an endpoint that works, but whose answer is
	// a refusal or nonsense.
	ErrAnswer = fmt.Errorf("%w: its answer cannot be used", ErrModel)
	// ErrUnknownModel comes inside an ErrModel, when the name is wrong or the model is retired.
	ErrUnknownModel = errors.New("the endpoint does not know the model")
)

const minContextTokens = 4096

// Config is the `model` block of the configuration.
type Config struct {
	// BaseURL defaults to OpenAI's.
	BaseURL string `json:"base_url,omitempty"`
	Name    string `json:"name,omitempty"`
	// APIKeyEnv names the variable that holds the key, if the endpoint needs one.
	APIKeyEnv string `json:"api_key_env,omitempty"`
	// Timeout bounds a whole plan. It defaults to a minute.
	Timeout canon.Duration `json:"timeout,omitzero"`
	// ContextTokens is the size of the model's context. It defaults to 8192.
	ContextTokens int `json:"context_tokens,omitzero"`
	// MaxConcurrent bounds the requests in flight; others wait. It defaults to 32.
	MaxConcurrent int `json:"max_concurrent,omitzero"`
	// SchemaInPrompt says that the endpoint has no schema mode, which saves each plan the request that would find out.
	SchemaInPrompt bool `json:"schema_in_prompt,omitzero"`
	// Temperature is nil for the endpoint's own, but then zero for a model that is small or told not to reason.
	Temperature *float32 `json:"temperature,omitzero"`
	// Reasoning leaves out temperature and log-probabilities, and the token limit unless ReasoningEffort is none.
	Reasoning bool `json:"reasoning,omitzero"`
	// ReasoningEffort is none. An endpoint that refuses them is found out without it.
	// ReasoningEffort is passed on as it is.
	ReasoningEffort string `json:"reasoning_effort,omitempty"`
	// Small is for a model of a few billion parameters, which is asked short questions in place of a whole plan.
	Small bool `json:"small,omitzero"`
}

// withDefaults fills in the defaults and checks the rest.
func (c Config) withDefaults() (Config, error) {
	c.BaseURL = cmp.Or(c.BaseURL, Default().BaseURL)
	c.Timeout = canon.Duration(c.Timeout.Or(time.Minute))
	c.ContextTokens = cmp.Or(c.ContextTokens, 8192)
	if u, err := url.Parse(c.BaseURL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return c, located.At([]any{"base_url"}, "must be an http or https URL, such as http://127.0.0.1:11434/v1")
	}
	c.MaxConcurrent = cmp.Or(c.MaxConcurrent, 32)
	if c.MaxConcurrent < 1 {
		return c, located.At([]any{"max_concurrent"}, "must be at least 1")
	}
	if c.Temperature != nil && (*c.Temperature < 0 || *c.Temperature > 2) {
		return c, located.At([]any{"temperature"}, "must be from 0 to 2")
	}
	if c.ContextTokens < minContextTokens {
		return c, located.At([]any{"context_tokens"}, "must be at least %d", minContextTokens)
	}
	return c, nil
}
