package model

import (
	"context"

	"github.com/remit/remit/prompts"
)

// Support is what an endpoint makes of the first request of every plan.
type Support struct {
	// KeepsSchema is set when the answer fits its schema, although the question asks for something else.
	KeepsSchema bool
	// RejectsSchemaMode and RejectsSettings each cost every plan a request more.
	RejectsSchemaMode bool
	RejectsSettings   bool
}

// Probe puts one small question to the model.
func (c *Client) Probe(ctx context.Context) (Support, error) {
	ctx, cancel := c.Bound(ctx)
	defer cancel()
	q := prompts.Probe()
	chat := c.Chat(nil, "")
	first := chat.spoken.Load()
	choice, err := chat.send(ctx, turn{messages: []prompts.Message{{Role: "user", Text: q.Text}}, schema: q.Schema, maxTokens: shortAnswerTokens})
	if err != nil {
		return Support{}, err
	}
	last := chat.spoken.Load()
	return Support{
		KeepsSchema:       readJSON(choice, q.Schema, new(any)) == nil,
		RejectsSchemaMode: last.schemaInPrompt != first.schemaInPrompt,
		RejectsSettings:   len(last.settings) != len(first.settings),
	}, nil
}
