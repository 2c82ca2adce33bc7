package intent

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
)

const maxServes = 160

var (
	sentenceEnd = regexp.MustCompile(`[.!?;]+['")]?(?:\s+|$)|[\n。！？]+`)
	joint       = regexp.MustCompile(`(?i)[,:]\s+|\s+(?:and|then|but|to|or)\s+`)
	hyphenated  = strings.NewReplacer("e-mail", "email", "E-mail", "email", "E-Mail", "email")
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

// clause is one order, question or remark.
type clause struct {
	// text is a part of the prompt, as typed.
	text string
	// verb is what the clause orders, or empty.
	verb string
	// terms include the kind of each value in the clause: an address says "email".
	terms             []string
	question, negated bool
}

func read(prompt string, box *toolbox, src *source) *reading {
	r := &reading{prompt: prompt, terms: set{}, kinds: set{}, names: mentions(prompt, box.verbs), sweeping: quantifiers.hasAny(canon.Words(prompt))}
	start := 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(prompt, -1), []int{len(prompt), len(prompt)}) {
		r.sentence(prompt[start:end[1]], box.verbs)
		start = end[1]
	}
	for _, kind := range box.kinds {
		values, said := src.evident(kind), terms(nameWords(kind.Name))
		r.kinds.add(said...)
		for _, c := range r.clauses {
			if slices.ContainsFunc(values, func(v string) bool { return strings.Contains(c.text, v) }) {
				c.terms = append(c.terms, said...)
			}
		}
	}
	for _, c := range r.clauses {
		r.terms.add(c.terms...)
	}
	return r
}

// sentence starts a new clause wherever a joint is followed by an order.
func (r *reading) sentence(text string, verbs set) {
	start, first := 0, len(r.clauses)
	for _, at := range joint.FindAllStringIndex(text, -1) {
		ahead := canon.Words(text[at[1]:min(len(text), at[1]+60)])
		if verb, negated := order(ahead); verbs[verb] || negated {
			r.clause(text[start:at[0]], verbs)
			start = at[1]
		}
	}
	r.clause(text[start:], verbs)
	// "Who asked to delete it?" orders nothing, and nor does "don't mail or post".
	for i := first + 1; i < len(r.clauses); i++ {
		before, c := r.clauses[i-1], r.clauses[i]
		c.question = c.question || before.question && strings.HasSuffix(c.text, "?")
		c.negated = c.negated || before.negated && strings.Contains(text, before.text+" or ")
	}
}

func (r *reading) clause(text string, verbs set) {
	words := canon.Words(hyphenated.Replace(text))
	if len(words) == 0 {
		return
	}
	c := &clause{text: strings.TrimSpace(text), terms: terms(words)}
	c.verb, c.negated = order(words)
	c.question = askers[c.verb]
	if !verbs[c.verb] {
		c.verb = ""
	}
	r.clauses = append(r.clauses, c)
}

// order gives the word that stands where an order has its verb.
func order(words []string) (verb string, negated bool) {
	for i, w := range words {
		next := words[min(i+1, len(words)-1)]
		switch {
		case negations[w]:
			negated = true
		case leadIns[w] || w == "t" || w == "do" && next == "not" || w == "make" && next == "sure" || w[0] <= '9':
		case answering[w] && recipients[next]:
			return "show", negated
		default:
			return w, negated
		}
	}
	return "", negated
}

// orders reports whether the clause is an order with one of the verbs.
func (c *clause) orders(verbs set) bool { return c.verb != "" && verbs[c.verb] && !c.question }

// ordering gives the clauses that order an action: those with its verb and its
// object, or else those with its verb.
func (r *reading) ordering(t *tool) []*clause {
	byVerb := slices.DeleteFunc(slices.Clone(r.clauses), func(c *clause) bool { return c.negated || !c.orders(t.verbs) })
	if both := slices.DeleteFunc(slices.Clone(byVerb), func(c *clause) bool { return c.share(t.objects) == 0 }); len(both) > 0 {
		return both
	}
	return byVerb
}

// share gives the part of the terms that the clause holds.
func (c *clause) share(terms []string) float64 {
	found := 0.0
	for _, t := range terms {
		if slices.Contains(c.terms, t) {
			found++
		}
	}
	return found / max(1, float64(len(terms)))
}

// serves quotes the clause that speaks most of a tool and its values.
func (r *reading) serves(t *tool, values []string) string {
	best, most := strings.TrimSpace(r.prompt), 0.0
	for _, c := range r.clauses {
		score := 2*c.share(t.objects) + c.share(t.about) + one(c.orders(t.verbs)) +
			2*one(slices.ContainsFunc(values, func(v string) bool { return strings.Contains(c.text, v) }))
		if score > most && !c.negated {
			best, most = c.text, score
		}
	}
	if runes := []rune(best); len(runes) > maxServes {
		return string(runes[:maxServes])
	}
	return best
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
