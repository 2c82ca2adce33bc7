package intent

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/prompts"
)

const (
	// maxVerified bounds the questions put to an unsure model, which is also a slow one.
	maxVerified = 6
	// hopeless is a fit that no answer of an unsure model makes up for.
	hopeless = -4
)

// action is a tool that the request asks for, with the model's arguments.
type action struct {
	*tool
	fields  []field
	filling prompts.Filling
}

// decisive reports whether log-odds are beyond 400 to 1. Large models answer a
// plain question so, and small ones never do.
func decisive(odds float64) bool { return math.Abs(odds) >= 6 }

func (d *planning) actions(ctx context.Context) ([]action, error) {
	if d.sure {
		return d.confirmListed(ctx)
	}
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

// confirmListed asks all of a sure model's questions at once, so that its plan
// takes two round trips, or two rounds of a batch.
func (d *planning) confirmListed(ctx context.Context) ([]action, error) {
	listed := slices.DeleteFunc(slices.Clone(d.shown), func(t *tool) bool { return !slices.Contains(d.listed.Actions, t.Name) })
	odds, filled, faults := make([]float64, len(listed)), make([]action, len(listed)), make([]error, 2*len(listed))
	var wg sync.WaitGroup
	for i, t := range listed {
		wg.Go(func() { odds[i], faults[2*i] = d.chat.Odds(ctx, prompts.Verify(t.card)) })
		wg.Go(func() { filled[i], faults[2*i+1] = d.fill(ctx, t) })
	}
	wg.Wait()
	var actions []action
	for i, a := range filled {
		if odds[i] > 0 {
			actions = append(actions, a)
		}
	}
	return actions, cmp.Or(faults...)
}

// weighAll verifies the actions that the listing and the prompt's words make likeliest.
func (d *planning) weighAll(ctx context.Context) ([]candidate, error) {
	var found []candidate
	for _, t := range d.shown {
		// A follow-up must itself order an action, whatever came before it.
		if !t.acts || len(d.Earlier) > 0 && len(d.reading.ordering(t)) == 0 {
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
		if !f.answerable() && needed(f.arg) {
			return a, nil
		}
		if d.sure && f.answerable() {
			asked = append(asked, f.Field)
		} else if !d.sure && f.open() && t.Effect != catalog.Fetch { // A fetch takes its whole pool.
			asked = append(asked, prompts.Field{Name: f.Name, Hints: f.Hints, Choices: f.pool})
		}
	}
	if len(asked) == 0 && !d.sure {
		return a, nil
	}
	err := d.chat.Ask(ctx, prompts.Fill(t.card, asked), &a.filling)
	return a, err
}
