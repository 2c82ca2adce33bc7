package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/prompts"
)

const (
	answerTokens = 512
	// turnTokens is what a chat template adds to a message.
	turnTokens = 6
)

// Chat asks independent questions about one subject. It is safe for concurrent use.
type Chat struct {
	client  *Client
	opening []prompts.Message
	subject string
}

// Chat starts a chat, in which each question follows the opening and the subject.
func (c *Client) Chat(opening []prompts.Message, subject string) *Chat {
	return &Chat{client: c, opening: opening, subject: subject}
}

// Ask decodes an answer that fits the question's schema.
func (c *Chat) Ask(ctx context.Context, q prompts.Question, into any) error {
	return c.ask(ctx, q, answerTokens, func(choice openai.ChatCompletionChoice) error { return readJSON(choice, q.Schema, into) })
}

// MayDoubt is false when the endpoint is known to give no log-probabilities.
func (c *Chat) MayDoubt() bool { return c.client.dialects[c.client.spoken.Load()].samples }

// Odds asks a question of yes or no, and gives the log-odds of yes. They are
// plus or minus [Certain] when the endpoint gives no log-probabilities.
func (c *Chat) Odds(ctx context.Context, q prompts.Question) (odds float64, err error) {
	err = c.ask(ctx, q, 1, func(choice openai.ChatCompletionChoice) (err error) {
		odds, err = readOdds(choice)
		return err
	})
	return odds, err
}

// Enforces reports whether the endpoint holds its model to a schema that the
// question itself gives no hint of.
func (c *Client) Enforces(ctx context.Context) (bool, error) {
	ctx, cancel := c.Bound(ctx)
	defer cancel()
	q := prompts.Probe()
	choice, err := c.Chat(nil, "").send(ctx, []prompts.Message{{Role: "user", Text: q.Text}}, q.Schema, answerTokens)
	return err == nil && readJSON(choice, q.Schema, new(any)) == nil, err
}

// ask gives the model one chance to repair an answer that read refuses.
func (c *Chat) ask(ctx context.Context, q prompts.Question, maxTokens int, read func(openai.ChatCompletionChoice) error) error {
	messages := append(slices.Clone(c.opening), prompts.Message{Role: "user", Text: c.subject + q.Text})
	for repaired := false; ; repaired = true {
		choice, err := c.send(ctx, messages, q.Schema, maxTokens)
		if err != nil {
			return err
		}
		fault := read(choice)
		if fault == nil {
			return nil
		}
		cause := display.Visible(display.Clip(fault.Error(), 200))
		if repaired {
			return fmt.Errorf("%w: %s", ErrAnswer, cause)
		}
		messages = append(messages, prompts.Message{Role: "assistant", Text: display.Clip(choice.Message.Content+" ", 200)},
			prompts.Message{Role: "user", Text: prompts.Repair(cause)})
		maxTokens = answerTokens
	}
}

func (c *Chat) send(ctx context.Context, messages []prompts.Message, schema prompts.Schema, maxTokens int) (choice openai.ChatCompletionChoice, err error) {
	var req openai.ChatCompletionRequest
	size := maxTokens
	for _, m := range messages {
		req.Messages = append(req.Messages, openai.ChatCompletionMessage{Role: m.Role, Content: neutralize(m.Text)})
		size += Tokens(m.Text) + turnTokens
	}
	// Some servers would drop the start of the chat without a word.
	if limit := c.client.Config.ContextTokens; size > limit {
		return choice, fmt.Errorf("%w: it needs about %d tokens, and model.context_tokens is %d", ErrTooLong, size, limit)
	}
	if schema != nil {
		req.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: schema, Strict: true}}
	}
	reply, err := c.client.complete(ctx, req, maxTokens)
	if err != nil {
		return choice, err
	}
	switch {
	case len(reply.Choices) != 1:
		return choice, fmt.Errorf("%w: it gave %d answers to one question", ErrAnswer, len(reply.Choices))
	case reply.Choices[0].Message.Refusal != "" || reply.Choices[0].FinishReason == openai.FinishReasonContentFilter:
		return choice, fmt.Errorf("%w: it is a refusal", ErrAnswer)
	}
	return reply.Choices[0], nil
}
