package smallmodel

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/prompts"
)

const (
	// maxVerified bounds the questions put to the model, which is slow.
	maxVerified = 6
	// hopeless is a fit that no answer of the model makes up for.
	hopeless = -4
)

// action is a tool that the request asks for, with the model's arguments.
type action struct {
	*tool
	fields  []field
	filling prompts.Filling
}

// decisive reports whether log-odds are beyond 400 to 1. The prompt's words never overrule such an answer.
func decisive(odds float64) bool { return math.Abs(odds) >= 6 }

func (d *planning) actions(ctx context.Context) ([]action, error) {
	found, err := d.weighAll(ctx)
	if err != nil {
		return nil, err
	}
	var actions []action
	for _, t := range choose(found, d.acts) {
		a, err := d.fill(ctx, t)
		if err != nil {
			return nil, err
		}
		actions = append(actions, a)
	}
	return actions, nil
}

// weighAll verifies the actions that the listing and the prompt's words make likeliest.
func (d *planning) weighAll(ctx context.Context) ([]candidate, error) {
	var found []candidate
	for _, t := range d.shown {
		// A follow-up must itself order an action, whatever came before it.
		if !t.acts || len(d.src.Earlier) > 0 && len(d.reading.ordering(t)) == 0 {
			continue
		}
		if c := d.candidate(t); c.best() > hopeless {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.best(), a.best()) })
	found = found[:min(len(found), maxVerified)]
	for i := range found {
		var err error
		found[i].odds, err = d.chat.Odds(ctx, prompts.Verify(found[i].card))
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (d *planning) fill(ctx context.Context, t *tool) (action, error) {
	a := action{tool: t, fields: d.fields(t)}
	var asked []prompts.Field
	for _, f := range a.fields {
		if !f.answerable() && source.Needed(f.arg) {
			return a, nil
		}
		if f.open() {
			asked = append(asked, prompts.Field{Name: f.Name, Hints: f.Hints, Choices: f.pool})
		}
	}
	if len(asked) == 0 {
		return a, nil
	}
	err := d.chat.Ask(ctx, prompts.Fill(t.card, asked), &a.filling)
	return a, err
}
