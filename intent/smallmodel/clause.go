package smallmodel

import (
	"slices"
	"strings"

	"github.com/remit/remit/internal/lexical"
)

var (
	respelled = strings.NewReplacer("e-mail", "email", "E-mail", "email", "E-Mail", "email", "set up", "schedule", "Set up", "schedule")
	// destination ends the text before a value that something goes to, and origin
	// that before one which it comes from.
	destination = lazyPattern(`(?i)(?:\b(?:to|into|in|with)|->|→)\s+(?:(?:the|our|my|both)\s+(?:\w+\s+)?)?['"“‘]?$`)
	origin      = lazyPattern(`(?i)\b(?:at|from)\s+['"“‘]?$`)
	addressed   = lazyPattern(`\bto \p{Lu}|\s#\pL|@`)
	inflected   = lazyPattern(`(?:ing|ed|ly|[^s]s)$`)
)

// clause is one order, question or remark.
type clause struct {
	// text is a part of the prompt, as typed.
	text string
	// verb is what the clause orders, or empty.
	verb string
	// terms include the kind of each value in the clause: an address says "email".
	terms             []string
	question, negated bool
	// unclaimed marks an order whose verb is no tool's.
	unclaimed bool
	// composes marks an order to make a text, such as a summary.
	composes bool
	// reported marks what someone plans or was asked to do.
	reported bool
}

// newClause gives nil for a text with no words. Verbs are those of the tools.
func newClause(text string, verbs set) *clause {
	words := lexical.Words(respelled.Replace(text))
	if len(words) == 0 {
		return nil
	}
	c := &clause{text: strings.TrimSpace(text), terms: terms(words)}
	var rest []string
	c.verb, rest, c.negated = order(words)
	c.question = askers[c.verb]
	for _, particle := range rest[:min(len(rest), 3)] {
		if verbs[c.verb+particle] { // As in "roll it back".
			c.verb += particle
		}
	}
	switch {
	case verbs[c.verb] || getting.spoken[c.verb] || thinking[c.verb]:
	case commands(words):
		c.unclaimed = true
	case strings.Contains(text, " -> ") || strings.Contains(text, "→"):
		c.verb = "send"
	default:
		c.verb = ""
	}
	c.composes = composing[c.verb] && texts.HasAny(rest[:min(len(rest), 4)]) || c.verb == "draft"
	return c
}

// order gives the word that stands where an order has its verb, and those after it.
func order(words []string) (verb string, rest []string, negated bool) {
	for i, w := range words {
		next := words[min(i+1, len(words)-1)]
		switch {
		case negations[w]:
			negated = true
		case leadIns[w] || w == "t" || w == "do" && next == "not" || w == "make" && next == "sure" || w[0] <= '9':
		case answering[w] && recipients[next]:
			return "show", words[i+1:], negated
		default:
			return w, words[i+1:], negated
		}
	}
	return "", nil, negated
}

// commands reports whether words start as an order does, whatever their verb:
// after "please", or before an object such as "it" or "the".
func commands(words []string) bool {
	verb, rest, _ := order(words)
	if len(rest) == 0 || stopWords[verb] || linkWords[verb] || inflected().MatchString(verb) {
		return false
	}
	lead := words[:len(words)-len(rest)-1]
	return requests.HasAny(lead) || objectStarts[rest[0]] && !speakers.HasAny(lead)
}

// orders reports whether the clause is an order with one of the verbs.
func (c *clause) orders(verbs set) bool { return c.verb != "" && verbs[c.verb] && !c.question }

// share gives the part of the terms that the clause holds.
func (c *clause) share(terms []string) float64 {
	found := 0.0
	for _, t := range terms {
		found += asWeight(slices.Contains(c.terms, t))
	}
	return found / max(1, float64(len(terms)))
}
