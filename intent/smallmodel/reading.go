package smallmodel

import (
	"slices"
	"strings"

	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/internal/lexical"
)

const maxServes = 160

var (
	sentenceEnd = lazyPattern(`[.!?;]+['")]?(?:\s+|$)|[\n。！？]+`)
	joint       = lazyPattern(`(?i)[,:]\s+|\s+(?:and|then|but|to|or)\s+`)
	// A quotation is matched whole, so that nothing inside it starts a clause.
	quotation = lazyPattern(`(?:^|[\s(])['"“‘][^'"“”‘’\n]{1,300}['"”’]`)
)

// reading is what a prompt's words say before any model reads them.
type reading struct {
	prompt  string
	clauses []*clause
	// terms are those of all clauses.
	terms set
	// sweeping is set by words such as "all" and "every".
	sweeping bool
	names    []mention
	// kinds holds the terms for the catalog's kinds.
	kinds set
}

func read(prompt string, box *toolbox, src *source.Source) *reading {
	r := &reading{prompt: prompt, terms: set{}, kinds: set{}, names: mentions(prompt, box.verbs), sweeping: quantifiers.HasAny(lexical.Words(prompt))}
	start := 0
	for _, end := range append(sentenceEnd().FindAllStringIndex(unquoted(prompt), -1), []int{len(prompt), len(prompt)}) {
		r.sentence(prompt[start:end[1]], box)
		start = end[1]
	}
	for _, kind := range box.kinds {
		values, said := src.Evident(kind), terms(lexical.NameWords(kind.Name))
		r.kinds.Add(said...)
		for _, c := range r.clauses {
			if slices.ContainsFunc(values, func(v string) bool { return strings.Contains(c.text, v) }) {
				c.terms = append(c.terms, said...)
			}
		}
	}
	for _, c := range r.clauses {
		r.terms.Add(c.terms...)
	}
	return r
}

// unquoted blanks the inside of each quotation, but for a mark that ends it.
func unquoted(text string) string {
	return quotation().ReplaceAllStringFunc(text, func(quoted string) string {
		return " " + strings.Repeat("_", len(quoted)-3) + quoted[len(quoted)-2:]
	})
}

// sentence starts a new clause wherever a joint is followed by an order.
func (r *reading) sentence(text string, box *toolbox) {
	start, first, reported := 0, len(r.clauses), false
	add := func(end int) {
		if c := newClause(text[start:end], box.claimed); c != nil {
			c.reported, r.clauses = reported, append(r.clauses, c)
		}
	}
	for _, at := range joint().FindAllStringIndex(unquoted(text), -1) {
		ahead, infinitive := lexical.Words(text[at[1]:min(len(text), at[1]+60)]), strings.TrimSpace(text[at[0]:at[1]]) == "to"
		if verb, _, negated := order(ahead); box.verbs[verb] || negated || !infinitive && commands(ahead) {
			add(at[0])
			behind := lexical.Words(text[max(start, at[0]-20):at[0]])
			start, reported = at[1], infinitive && len(behind) > 0 && !wishes[behind[len(behind)-1]]
		}
	}
	add(len(text))
	// "Who asked to delete it?" orders nothing, and nor does "don't mail or post".
	for i := first + 1; i < len(r.clauses); i++ {
		before, c := r.clauses[i-1], r.clauses[i]
		c.question = c.question || before.question && strings.HasSuffix(c.text, "?")
		c.negated = c.negated || before.negated && strings.Contains(text, before.text+" or ")
	}
}

// ordering gives the clauses that order an action: those with its verb and its
// object, or else those with its verb, or else those with a verb of no tool's.
func (r *reading) ordering(t *tool) []*clause {
	for _, fits := range []func(*clause) bool{
		func(c *clause) bool { return c.orders(t.verbs) && c.share(t.objects) > 0 },
		func(c *clause) bool { return c.orders(t.verbs) && !c.composes },
		func(c *clause) bool { return c.unclaimed },
	} {
		if found := slices.DeleteFunc(slices.Clone(r.clauses), func(c *clause) bool { return c.negated || !fits(c) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// serves quotes the clause that speaks most of a tool and its values.
func (r *reading) serves(t *tool, values []string) string {
	best, most := strings.TrimSpace(r.prompt), 0.0
	for _, c := range r.clauses {
		score := 2*c.share(t.objects) + c.share(t.about) + asWeight(c.orders(t.verbs)) +
			2*asWeight(slices.ContainsFunc(values, func(v string) bool { return strings.Contains(c.text, v) }))
		if score > most && !c.negated {
			best, most = c.text, score
		}
	}
	if runes := []rune(best); len(runes) > maxServes {
		return string(runes[:maxServes])
	}
	return best
}

// asWeight is 1 for true and 0 for false, so that a piece of evidence can be added to a score.
func asWeight(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
