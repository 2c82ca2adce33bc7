package model

import (
	"slices"

	"github.com/sashabaranov/go-openai"
)

const (
	// noReasoning is the effort at which a model that can reason answers at once.
	noReasoning = openai.ReasoningEffortNone
	// minCompletionTokens leaves room for hidden tokens. A model that can reason may
	// spend a few on its answer's frame, even when it is told not to think.
	minCompletionTokens = 16
)

// dialect is a set of optional settings for a request. Endpoints differ in which they take.
type dialect struct {
	// samples asks for the likeliest answer, and for how likely a yes or a no was.
	samples bool
	// limit names the field that caps the answer.
	limit limitField
}

type limitField int

const (
	// noLimit is for a model that thinks first, since its thoughts would count against a cap.
	noLimit limitField = iota
	// inMaxTokens is the older field, and the only one that Ollama reads.
	inMaxTokens
	// inMaxCompletionTokens is the only field that OpenAI's newer models take.
	inMaxCompletionTokens
)

// dialectsFor lists the dialects to try on a model, the most useful first. A model
// that is told not to reason has its answer capped in all of them.
func dialectsFor(cfg Config) []dialect {
	sampling := []dialect{{samples: true, limit: inMaxTokens}}
	lastResort := dialect{limit: noLimit}
	if cfg.ReasoningEffort == noReasoning {
		sampling = append(sampling, dialect{samples: true, limit: inMaxCompletionTokens})
		lastResort = dialect{limit: inMaxCompletionTokens}
	}
	// The library knows what OpenAI's own models refuse, which saves a request.
	sample := openai.ChatCompletionRequest{Model: cfg.Name, ReasoningEffort: cfg.ReasoningEffort}
	sampling = slices.DeleteFunc(sampling, func(d dialect) bool {
		return cfg.Reasoning || openai.NewReasoningValidator().Validate(d.apply(sample, 1)) != nil
	})
	return append(sampling, lastResort)
}

// apply gives the request with the dialect's settings, for an answer of that many tokens.
func (d dialect) apply(req openai.ChatCompletionRequest, tokens int) openai.ChatCompletionRequest {
	switch d.limit {
	case inMaxTokens:
		req.MaxTokens = tokens //nolint:staticcheck // Ollama reads no other limit.
	case inMaxCompletionTokens:
		req.MaxCompletionTokens = max(tokens, minCompletionTokens)
	}
	if !d.samples {
		return req
	}
	req.Temperature = 1e-6 // The library would leave out a temperature of zero.
	if req.ResponseFormat == nil {
		req.LogProbs, req.TopLogProbs = true, 5
	}
	return req
}
