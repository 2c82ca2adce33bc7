package grants

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/display"
)

// Part is a stretch of a summary: either Remit's own words, or a value that a channel may set apart.
type Part struct {
	Text  string
	Value bool
}

// phrase is some words of a summary while it is being put together.
type phrase []Part

// say strings together words and phrases.
func say(pieces ...any) (p phrase) {
	for _, piece := range pieces {
		switch piece := piece.(type) {
		case string:
			p = append(p, Part{Text: piece})
		case phrase:
			p = append(p, piece...)
		}
	}
	return p
}

// literal is a value that somebody else wrote.
func literal(text string) phrase { return stress(quote(text)) }

func literals(texts []string) (phrases []phrase) {
	for _, text := range texts {
		phrases = append(phrases, literal(text))
	}
	return phrases
}

// stress sets Remit's own words apart as it would a value.
func stress(words string) phrase { return phrase{{Text: words, Value: true}} }

// join lists items as in "a, b or c".
func join(items []phrase, conjunction string) (p phrase) {
	for i, item := range items {
		switch i {
		case 0:
		case len(items) - 1:
			p = append(p, Part{Text: " " + conjunction + " "})
		default:
			p = append(p, Part{Text: ", "})
		}
		p = append(p, item...)
	}
	return p
}

// trimmed gives the phrase without the spaces at its end.
func (p phrase) trimmed() phrase {
	p = slices.Clone(p)
	if last := len(p) - 1; last >= 0 {
		p[last].Text = strings.TrimRight(p[last].Text, " ")
	}
	return p
}

func (p phrase) String() string {
	var out strings.Builder
	for _, part := range p {
		out.WriteString(part.Text)
	}
	return out.String()
}

var oneWord = regexp.MustCompile(`^[\w#@/][\w#@/.:+=~-]*$`)

// quote keeps a value from passing for part of the sentence around it.
func quote(text string) string {
	if oneWord.MatchString(text) {
		return text
	}
	return `"` + display.Visible(escapeQuotes.Replace(text)) + `"`
}

var escapeQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// maxShown bounds a value in a reason, which goes into the audit log.
const maxShown = 200

// shown is [quote] for a value that may be very long.
func shown(text string) string { return quote(display.Clip(text, maxShown)) }

// Layout marks places in a summary, in bytes, so that no channel has to parse one.
type Layout struct {
	// Values holds where each value starts and ends.
	Values [][2]int `json:"values,omitempty"`
	// Notes is where the notes after the first sentence start, or zero when there are none.
	Notes int `json:"notes,omitzero"`
}

// lay gives the summary that a sentence and its notes make.
func lay(sentence phrase, notes []string) (summary string, layout Layout) {
	at := 0
	for _, part := range sentence {
		if part.Value {
			layout.Values = append(layout.Values, [2]int{at, at + len(part.Text)})
		}
		at += len(part.Text)
	}
	summary = sentence.String() + "."
	if len(notes) > 0 {
		layout.Notes = len(summary) + len(" ")
		summary += " " + strings.Join(notes, " ")
	}
	return summary, layout
}

// Sentence gives the first sentence of the summary in parts.
func (v PermissionView) Sentence() (parts []Part) {
	sentence, at := strings.TrimSuffix(v.Summary, " "+v.Notes()), 0
	for _, value := range v.Layout.Values {
		parts = append(parts, Part{Text: sentence[at:value[0]]}, Part{Text: sentence[value[0]:value[1]], Value: true})
		at = value[1]
	}
	return append(parts, Part{Text: sentence[at:]})
}

// Notes gives the rest of the summary, which says what the first sentence leaves open.
func (v PermissionView) Notes() string {
	if v.Layout.Notes == 0 {
		return ""
	}
	return v.Summary[v.Layout.Notes:]
}
