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

// maxVerified bounds the questions put to an unsure model, which is also a slow one.
const maxVerified = 6

// action is a tool that the request asks for, with the model's arguments.
type action struct {
	*tool
	fields  []field
	filling prompts.Filling
}

// decisive reports whether log-odds are beyond 400 to 1. Large models answer a
// plain question so, and small ones never do.
func decisive(odds float64) bool { return math.Abs(odds) >= 6 }

func (d *draft) actions(ctx context.Context) ([]action, error) {
	if d.sure {
		return d.confirmListed(ctx)
	}
	found, err := d.weighAll(ctx)
	if err != nil {
		return nil, err
	}
	var actions []action
	for _, t := range choose(found) {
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
func (d *draft) confirmListed(ctx context.Context) ([]action, error) {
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
func (d *draft) weighAll(ctx context.Context) ([]evidence, error) {
	var found []evidence
	for _, t := range d.shown {
		// A follow-up must itself speak of an action, whatever came before it.
		if e := d.evidence(t); t.acts && (len(d.Earlier) == 0 || e.clause != nil) {
			found = append(found, e)
		}
	}
	slices.SortStableFunc(found, func(a, b evidence) int { return cmp.Compare(b.score(), a.score()) })
	found = found[:min(len(found), maxVerified)]
	for i := range found {
		var err error
		if found[i].odds, err = d.chat.Odds(ctx, prompts.Verify(found[i].tool.card)); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (d *draft) fill(ctx context.Context, t *tool) (action, error) {
	a := action{tool: t, fields: d.fields(t)}
	var asked []prompts.Field
	for _, f := range a.fields {
		if !f.answerable() && needed(f.arg) {
			return a, nil
		}
		if d.sure && f.answerable() {
			asked = append(asked, f.Field)
		} else if !d.sure && f.open() {
			asked = append(asked, prompts.Field{Name: f.Name, Hints: f.Hints, Choices: f.pool})
		}
	}
	if len(asked) == 0 && !d.sure {
		return a, nil
	}
	err := d.chat.Ask(ctx, prompts.Fill(t.card, asked), &a.filling)
	return a, err
}

// evidence is all that speaks for or against one action.
type evidence struct {
	tool *tool
	// clause is the one that speaks most of the tool, or nil.
	clause *clause
	// odds and acts are the model's, for this action and for any.
	odds, acts float64
	listed     float64
	// The rest are from the prompt's words, each from 0 to 1.
	verb, ownVerb, object, ordered, negated, asking, valued, unbound float64
}

func (d *draft) evidence(t *tool) evidence {
	e := evidence{tool: t, acts: d.acts, listed: one(slices.Contains(d.listed.Actions, t.Name)), asking: 1}
	most := 0.0
	for _, c := range d.reading.clauses {
		verb, object := one(c.orders(t.verbs)), max(c.share(t.objects), 0.5*one(c.share(t.objects) > 0))
		if c.negated {
			e.negated = max(e.negated, verb*one(c.verb == t.verb || object > 0))
			continue
		}
		if c.verb != "" && !c.question && !getting.spoken[c.verb] || verb > 0 {
			e.asking = 0
		}
		own := verb * one(c.verb == t.verb)
		e.verb, e.ownVerb, e.object, e.ordered = max(e.verb, verb), max(e.ownVerb, own), max(e.object, object), max(e.ordered, verb*object)
		if fit := verb + own/2 + object; fit > most {
			e.clause, most = c, fit
		}
	}
	for _, a := range t.Args {
		if a.Role == catalog.Target && needed(a) {
			f := d.field(t, a)
			e.valued = max(e.valued, one(len(f.evident)+len(d.reading.attached(a)) > 0))
			e.unbound = max(e.unbound, one(!f.answerable()))
		}
	}
	return e
}

// score is the log-odds that the action is asked for.
func (e evidence) score() float64 {
	return -3 + e.odds + 0.3*e.acts + e.listed + e.verb + 0.5*e.ownVerb + 0.5*e.object + 1.5*e.ordered - 4*e.negated - e.asking -
		0.5*one(e.tool.Effect == catalog.Destructive) + e.valued + 2*e.valued*one(e.tool.Effect == catalog.Fetch) - 2*e.unbound
}

// choose takes the likely actions. Those that speak of one clause compete for it.
func choose(found []evidence) (chosen []*tool) {
	slices.SortStableFunc(found, func(a, b evidence) int { return cmp.Compare(b.score(), a.score()) })
	taken := map[*clause]bool{}
	for _, e := range found {
		score := e.score() - 2*one(taken[e.clause])
		if decisive(e.odds) {
			score = e.odds
		}
		if score > 0 {
			chosen, taken[e.clause], taken[nil] = append(chosen, e.tool), true, true
		}
	}
	return chosen
}
