package model

import (
	"fmt"
	"slices"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/prompts"
)

const (
	// turnTokens is what a chat template adds to a message.
	turnTokens = 6
	// shortAnswerTokens is the room that the context must have left for an answer.
	shortAnswerTokens = 512
	// longAnswerTokens caps an answer that holds a whole plan.
	longAnswerTokens = 8192

	schemaLead = "\n\nAnswer with one JSON object, and nothing else. It must fit this JSON Schema:\n"
)

// turn is a request before it has a dialect.
type turn struct {
	messages []prompts.Message
	// schema is nil for a question of yes or no.
	schema    prompts.Schema
	maxTokens int
	// showSchema puts the schema in the last message too, for an endpoint that may have ignored it.
	showSchema bool
}

// request words a turn in a dialect. It fails when the turn does not fit the model's context,
// since some servers would drop the start of the chat without a word.
func (t turn) request(cfg Config, d dialect) (openai.ChatCompletionRequest, error) {
	req := openai.ChatCompletionRequest{Model: cfg.Name, ReasoningEffort: cfg.ReasoningEffort}
	messages := t.messages
	if t.schema != nil && d.schemaInPrompt {
		messages = t.withSchema()
	}
	if t.schema != nil && !d.schemaInPrompt {
		req.ResponseFormat = responseFormat(cfg, t.schema)
	}
	if t.schema != nil && t.showSchema && tokensOf(t.withSchema())+shortAnswerTokens <= cfg.ContextTokens {
		messages = t.withSchema()
	}
	size := tokensOf(messages)
	needed := size + min(t.maxTokens, shortAnswerTokens)
	if needed > cfg.ContextTokens {
		return req, fmt.Errorf("%w: it needs about %d tokens, and model.context_tokens is %d", ErrTooLong, needed, cfg.ContextTokens)
	}
	for _, m := range messages {
		req.Messages = append(req.Messages, openai.ChatCompletionMessage{Role: m.Role, Content: neutralize(m.Text)})
	}
	return d.settings[0].apply(req, min(t.maxTokens, cfg.ContextTokens-size), t.schema == nil), nil
}

func (t turn) withSchema() []prompts.Message {
	messages := slices.Clone(t.messages)
	messages[len(messages)-1].Text += schemaLead + string(t.schema)
	return messages
}

func tokensOf(messages []prompts.Message) (n int) {
	for _, m := range messages {
		n += Tokens(m.Text) + turnTokens
	}
	return n
}

// responseFormat gives a small model the full schema. Its server is a local one, which takes
// every keyword, and the bounds on lists are what stops such a model from repeating itself.
func responseFormat(cfg Config, schema prompts.Schema) *openai.ChatCompletionResponseFormat {
	if !cfg.Small {
		schema = portable(schema)
	}
	return &openai.ChatCompletionResponseFormat{
		Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
		JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: schema, Strict: true},
	}
}
