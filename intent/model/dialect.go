package model

import (
	"errors"
	"slices"

	"github.com/sashabaranov/go-openai"
)

// dialect is the form in which a chat sends its requests. Endpoints differ in what they take.
type dialect struct {
	// settings holds those to send, and then the plainer ones that are left to try.
	settings []settings
	// schemaInPrompt is set when the schema goes in the question, and not in response_format.
	schemaInPrompt bool
}

// firstDialect gives the dialect that every chat with a model starts in.
func firstDialect(cfg Config) dialect {
	return dialect{settings: settingsFor(cfg), schemaInPrompt: cfg.SchemaInPrompt}
}

// plainer gives the dialect to try after a request failed, and false when none could help.
// It gives up the schema mode last, unless the endpoint blames the schema.
func (d dialect) plainer(sent openai.ChatCompletionRequest, failure error) (dialect, bool) {
	rejected, isRejection := errors.AsType[*rejection](failure)
	usedSchemaMode := sent.ResponseFormat != nil
	hasPlainerSettings := len(d.settings) > 1
	switch {
	case !isRejection:
		return d, false
	case usedSchemaMode && (rejected.blamesSchema || !hasPlainerSettings):
		d.schemaInPrompt = true
	case hasPlainerSettings:
		d.settings = d.settings[1:]
	default:
		return d, false
	}
	return d, true
}

const (
	// noReasoning is the effort at which a model that can reason answers at once.
	noReasoning = openai.ReasoningEffortNone
	// minCompletionTokens leaves room for hidden tokens. A model that can reason may
	// spend a few on its answer's frame, even when it is told not to think.
	minCompletionTokens = 16
	// coldest stands for a temperature of zero, which the library would leave out.
	coldest = 1e-6
)

// settings are the optional parts of a request.
type settings struct {
	// temperature is zero for the endpoint's own.
	temperature float32
	// odds asks how likely a yes or a no was.
	odds bool
	// limit names the field that caps the answer.
	limit limitField
}

// limitField says where a cap on the answer goes. The zero value sends none, since a model's thoughts would count against it.
type limitField int

const (
	// inMaxTokens is the older field, and the only one that Ollama and Mistral read.
	inMaxTokens limitField = iota + 1
	// inMaxCompletionTokens is the only field that OpenAI's newer models take.
	inMaxCompletionTokens
)

// settingsFor lists the settings to try on a model, the most useful first. A model that may
// think gets none that the config does not ask for, since each is refused by some provider.
func settingsFor(cfg Config) []settings {
	sampling := settings{temperature: coldest, odds: true}
	if cfg.Temperature != nil {
		sampling.temperature = max(*cfg.Temperature, coldest)
	}
	var list []settings
	switch {
	case cfg.ReasoningEffort == noReasoning:
		list = []settings{sampling.capped(inMaxTokens), sampling.capped(inMaxCompletionTokens), {limit: inMaxCompletionTokens}}
	case cfg.Small:
		list = []settings{sampling.capped(inMaxTokens), {}}
	case cfg.Temperature != nil:
		list = []settings{sampling, {}}
	default:
		list = []settings{{}}
	}
	// The library knows what OpenAI's own models refuse, which saves a request.
	sample := openai.ChatCompletionRequest{Model: cfg.Name, ReasoningEffort: cfg.ReasoningEffort}
	return slices.DeleteFunc(list, func(s settings) bool {
		refused := openai.NewReasoningValidator().Validate(s.apply(sample, 1, true)) != nil
		return s.temperature != 0 && (cfg.Reasoning || refused)
	})
}

func (s settings) capped(limit limitField) settings {
	s.limit = limit
	return s
}

// apply gives the request with the settings, for an answer of that many tokens.
func (s settings) apply(req openai.ChatCompletionRequest, tokens int, yesOrNo bool) openai.ChatCompletionRequest {
	switch s.limit {
	case inMaxTokens:
		req.MaxTokens = tokens //nolint:staticcheck // Ollama reads no other limit.
	case inMaxCompletionTokens:
		req.MaxCompletionTokens = max(tokens, minCompletionTokens)
	}
	req.Temperature = s.temperature
	if s.odds && yesOrNo {
		req.LogProbs = true
		req.TopLogProbs = 5
	}
	return req
}
