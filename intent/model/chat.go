package model

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/prompts"
)

// shortText is how much of a fault or an answer is always fit to show.
const shortText = 200

// errRefusal is for an answer that the model, or a filter before it, would not give.
var errRefusal = fmt.Errorf("%w: it is a refusal", ErrAnswer)

// Chat asks independent questions about one subject, for one plan. It is safe for concurrent use.
type Chat struct {
	client  *Client
	opening []prompts.Message
	subject string
	// spoken is the dialect of the last request that the endpoint took.
	spoken atomic.Pointer[dialect]
}

// Chat starts a chat, in which each question follows the opening and the subject.
func (c *Client) Chat(opening []prompts.Message, subject string) *Chat {
	chat := &Chat{client: c, opening: opening, subject: subject}
	chat.spoken.Store(new(firstDialect(c.Config)))
	return chat
}

// Ask decodes an answer that fits the question's schema.
func (c *Chat) Ask(ctx context.Context, q prompts.Question, into any) error {
	return c.ask(ctx, q, c.answerTokens(), func(choice openai.ChatCompletionChoice) error { return readJSON(choice, q.Schema, into) })
}

// MayDoubt is false when the endpoint is not asked for log-probabilities.
func (c *Chat) MayDoubt() bool { return c.spoken.Load().settings[0].odds }

// Odds asks a question of yes or no, and gives the log-odds of yes. They are
// plus or minus [Certain] when the endpoint gives no log-probabilities.
func (c *Chat) Odds(ctx context.Context, q prompts.Question) (odds float64, err error) {
	err = c.ask(ctx, q, 1, func(choice openai.ChatCompletionChoice) (err error) {
		odds, err = readOdds(choice)
		return err
	})
	return odds, err
}

func (c *Chat) answerTokens() int {
	if c.client.Config.Small {
		return shortAnswerTokens
	}
	return longAnswerTokens
}

// ask gives the model one chance to repair an answer that read refuses.
func (c *Chat) ask(ctx context.Context, q prompts.Question, maxTokens int, read func(openai.ChatCompletionChoice) error) error {
	question := prompts.Message{Role: "user", Text: c.subject + q.Text}
	t := turn{messages: append(slices.Clone(c.opening), question), schema: q.Schema, maxTokens: maxTokens}
	for repaired := false; ; repaired = true {
		choice, err := c.send(ctx, t)
		if err != nil {
			return err
		}
		fault := read(choice)
		if fault == nil {
			return nil
		}
		if repaired {
			return fmt.Errorf("%w: %s", ErrAnswer, display.Visible(display.Clip(fault.Error(), shortText)))
		}
		t = c.repair(t, choice.Message, fault)
	}
}

// repair gives the turn that asks for a faulty answer again. A small model is shown only the start of
// its answer. Any other is shown all that fits, so that it can keep what was right, and the schema.
func (c *Chat) repair(t turn, answer openai.ChatCompletionMessage, fault error) turn {
	cfg := c.client.Config
	faultSize, answerSize := shortText, shortText
	if !cfg.Small {
		spare := cfg.ContextTokens - tokensOf(t.withSchema()) - shortAnswerTokens
		faultSize = max(shortText, spare/4)
		answerSize = max(shortText, spare/2)
		t.showSchema = true
	}
	t.maxTokens = c.answerTokens()
	t.messages = append(t.messages,
		prompts.Message{Role: "assistant", Text: excerpt(answer, answerSize)},
		prompts.Message{Role: "user", Text: prompts.Repair(display.Visible(display.Clip(fault.Error(), faultSize)))})
	return t
}

func (c *Chat) send(ctx context.Context, t turn) (choice openai.ChatCompletionChoice, err error) {
	reply, err := c.negotiate(ctx, t)
	switch {
	case err != nil:
		return choice, c.client.failure(ctx, err)
	case len(reply.Choices) != 1:
		return choice, fmt.Errorf("%w: it gave %d answers to one question", ErrAnswer, len(reply.Choices))
	case reply.Choices[0].Message.Refusal != "" || reply.Choices[0].FinishReason == openai.FinishReasonContentFilter:
		return choice, errRefusal
	}
	return reply.Choices[0], nil
}

// negotiate sends a turn in ever plainer dialects until one is not rejected.
func (c *Chat) negotiate(ctx context.Context, t turn) (openai.ChatCompletionResponse, error) {
	d := *c.spoken.Load()
	for {
		req, err := t.request(c.client.Config, d)
		if err != nil {
			return openai.ChatCompletionResponse{}, err
		}
		reply, err := c.client.Endpoint.Complete(ctx, req)
		if err == nil {
			c.spoken.Store(&d)
			return reply, nil
		}
		next, found := d.plainer(req, err)
		if !found {
			return reply, err
		}
		d = next
	}
}
