package smallmodel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
)

// The weights here are log-odds. They were set for SmolLM2-1.7B, on the tasks in intent/testdata/tuning among others.

// candidate is an action that the prompt may ask for.
type candidate struct {
	*tool
	// fits holds, for each clause, how well its words ask for the action.
	fits []float64
	// odds is the model's answer.
	odds float64
}

func (d *planning) candidate(t *tool) candidate {
	overall := -3 + 0.5*asWeight(slices.Contains(d.listed.Actions, t.Name)) - 0.5*asWeight(t.Effect == catalog.Destructive)
	var values []string
	for _, a := range t.Args {
		if a.Role == catalog.Target && t.expects(a) {
			f := d.field(t, a)
			values = slices.Concat(values, f.evident, d.reading.attached(a), d.reading.addressees(a), d.reading.ids(a))
			overall -= 2 * asWeight(!f.answerable())
		}
	}
	// A clause may say "it" for what another has named.
	overall += 0.5*asWeight(len(values) > 0) + 0.5*asWeight(d.reading.terms.HasAny(t.objects))
	if slices.ContainsFunc(d.reading.clauses, func(c *clause) bool {
		return c.negated && c.orders(t.verbs) && (c.verb == t.verb || c.share(t.objects) > 0)
	}) {
		overall -= 4
	}
	found := candidate{tool: t}
	for _, c := range d.reading.clauses {
		found.fits = append(found.fits, overall+fit(t, c, values))
	}
	return found
}

// fit weighs a clause's verb, its object, and the action's values in it.
func fit(t *tool, c *clause, values []string) (score float64) {
	object := c.share(t.objects)
	switch {
	case c.negated:
		return -4
	case c.question || c.composes && object == 0:
		return -2
	case c.orders(t.verbs):
		score = 1.5 + 0.5*asWeight(c.verb == t.verb) + 1.5*object
	case c.unclaimed:
		score = 1.2 + object
	case getting.spoken[c.verb] || thinking[c.verb]:
		return -1.5 + object/2
	case c.verb != "":
		score = -0.3 + 1.3*object
	default:
		score = -0.7 + object
	}
	score -= 2 * asWeight(c.reported)
	for _, v := range values {
		before, _, found := strings.Cut(c.text, v)
		switch {
		case !found:
		case origin().MatchString(before):
			return score - 1
		default:
			return score + 0.5 + 0.7*asWeight(destination().MatchString(before))
		}
	}
	// It names someone or some place that this action does not take.
	return score - 0.7*asWeight(addressed().MatchString(c.text))
}

func (c candidate) best() float64 { return slices.Max(append(c.fits, -10)) }

// choose gives each clause to the action that it most likely asks for.
// Acts is the log-odds of any action.
func choose(found []candidate, acts float64) (chosen []*tool) {
	type bid struct {
		candidate
		clause int
		score  float64
	}
	var bids []bid
	for _, c := range found {
		favourite := !slices.ContainsFunc(found, func(other candidate) bool { return other.odds > c.odds })
		for i, fit := range c.fits {
			score := fit + c.odds + 0.3*acts + 0.4*asWeight(favourite)
			if decisive(c.odds) {
				score = c.odds
			}
			bids = append(bids, bid{c, i, score})
		}
	}
	slices.SortStableFunc(bids, func(a, b bid) int { return cmp.Compare(b.score, a.score) })
	taken := map[int]bool{}
	for _, b := range bids {
		isFree := !taken[b.clause] || decisive(b.odds)
		if isFree && !slices.Contains(chosen, b.tool) && b.score > 0.5*asWeight(len(taken) > 0) {
			chosen = append(chosen, b.tool)
			taken[b.clause] = true
		}
	}
	return chosen
}
