package grants

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/remit/remit/grants/catalog"
)

// plainPhrase follows the name of a tool that no phrase of its catalog fits. It is true of any tool.
const plainPhrase catalog.Phrase = " in {this service}"

// phraseFor gives the first of a tool's phrases whose arguments every call under a permission gives, or "".
func (w wording) phraseFor(tool *catalog.Tool, p *Permission) catalog.Phrase {
	mayLack := func(path string) bool {
		a := tool.Arguments[path]
		c, mentioned := p.Arguments[path]
		return !mentioned || slices.Contains(p.Free, path) || w.mayOmit(a, &c) || len(w.ways(a, &c)) == 0
	}
	for _, candidate := range tool.Phrases {
		if !slices.ContainsFunc(candidate.Paths(), mayLack) {
			return candidate
		}
	}
	return ""
}

// mayOmit reports whether a call can leave out an argument that its permission constrains.
func (w wording) mayOmit(a *catalog.Argument, c *Constraint) bool {
	return (c.Absent || a.Optional) && !w.oneCall
}

// opening says what is done and how often. Without a phrase, it names the tool and its service.
func (w wording) opening(chosen catalog.Phrase, tool *catalog.Tool, p *Permission) (sentence phrase) {
	if chosen == "" {
		sentence, chosen = say("Use ", literal(tool.UpstreamName)), plainPhrase
	}
	pieces := chosen.Pieces()
	if often := (catalog.PhrasePiece{Slot: catalog.HowOften}); !slices.Contains(pieces, often) {
		pieces = append(pieces, often)
	}
	for _, piece := range pieces {
		switch piece.Slot {
		case catalog.OwnWords:
			sentence = say(sentence, piece.Text)
		case catalog.ServiceName:
			sentence = say(sentence, quote(tool.File.Service()))
		case catalog.HowOften:
			sentence = counted(sentence.trimmed(), howOften(p))
		case catalog.Values, catalog.NamedValues:
			c := p.Arguments[piece.Text]
			sentence = say(sentence, w.values(tool.Arguments[piece.Text], &c, piece.Slot == catalog.NamedValues))
		}
	}
	return sentence
}

// howOften is silent on unlimited reads, which a note covers.
func howOften(p *Permission) string {
	switch {
	case p.MaxCalls == 1:
		return " once"
	case p.MaxCalls > 1:
		return fmt.Sprintf(" up to %d times", p.MaxCalls)
	case p.Effect == catalog.Read:
		return ""
	default:
		return " any number of times"
	}
}

var clauseStart = regexp.MustCompile(` (that|which|who|whose|whoever|if|as) |, or `)

// counted puts a count after some words, with a comma if the count could be read into a clause of theirs.
func counted(words phrase, often string) phrase {
	opensClause := func(part Part) bool { return !part.Value && clauseStart.MatchString(part.Text) }
	if often != "" && slices.ContainsFunc(words, opensClause) {
		often = "," + often
	}
	return say(words, often)
}
