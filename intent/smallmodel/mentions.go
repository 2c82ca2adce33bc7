package smallmodel

import (
	"slices"
	"strings"
	"unicode"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/internal/lexical"
)

var (
	// A mention is in quotes, or is a run of capitalised words, a handle, or a word with a digit.
	mentioned = lazyPattern(`(?:^|[\s(])['"“‘]([^'"“”‘’\n]{1,60})['"”’](?:$|[^\pL])|` +
		`[#@]?[\pL\pN]*\pN[\pL\pN_-]*|[#@][\pL\pN_-]+|\p{Lu}[\pL\pN_-]*(?: \p{Lu}[\pL\pN_-]*)*|[\pL\pN_-]+(?:[.@/][\pL\pN_-]+)*`)
	ordinal = lazyPattern(`^\d+\pL{1,2}$`)
	joiner  = lazyPattern(`^['"]?(?: \([^)]*\))?(?:,|,? and|,? &|,? \+)(?: to| in)? ['"]?$`)
)

// mention is a piece of the prompt that may name something.
type mention struct {
	text string
	// before and after are the terms of the words beside it, and inner its own.
	before, after string
	inner         []string
	// plain marks a lower-case word, which is a name only as in "the sales room".
	quoted, plain bool
	// addressed marks a capitalised name after "to".
	addressed bool
}

func mentions(prompt string, verbs set) (found []mention) {
	for _, at := range mentioned().FindAllStringSubmatchIndex(prompt, -1) {
		start, end, quoted := at[0], at[1], at[2] >= 0
		if quoted {
			start, end = at[2], at[3]
		}
		lead, rest := prompt[max(0, start-40):start], prompt[end:min(len(prompt), end+40)]
		before, after := lexical.Words("the "+lead), append(lexical.Words(rest), "")
		m := mention{text: prompt[start:end], quoted: quoted, before: term(before[len(before)-1])}
		if next := strings.TrimLeft(rest, `'"”’`); strings.HasPrefix(next, " ") {
			m.after = term(after[0])
		}
		// A sentence's first word has a capital whatever it is.
		opening := strings.TrimRight(lead, ` '"(`)
		if !quoted && (opening == "" || strings.ContainsAny(opening[len(opening)-1:], ".!?:\n")) && !strings.ContainsFunc(m.text, unicode.IsDigit) {
			first, others, _ := strings.Cut(m.text, " ")
			first = strings.ToLower(first)
			if others != "" && !verbs[first] && !stopWords[first] && !leadIns[first] {
				found = append(found, mention{text: m.text, inner: terms(lexical.Words(m.text))})
			}
			m.text = others
		}
		words := lexical.Words(m.text)
		m.inner = terms(words)
		m.plain = !quoted && m.text == strings.ToLower(m.text) && !strings.ContainsAny(m.text, "#@0123456789")
		m.addressed = before[len(before)-1] == "to" && !quoted && !m.plain && !strings.ContainsAny(m.text, "#0123456789")
		format, _ := source.Recognize(m.text)
		switch {
		case len(m.inner) == 0 || len(words) > 6 || calendar.HasAny(words) || ordinal().MatchString(m.text):
		case !quoted && (format != canon.Exact || strings.HasPrefix(rest, "@") || strings.HasSuffix(lead, "@")):
		case m.plain && (before[len(before)-1] != "the" || strings.HasSuffix(m.text, "est") || strings.HasSuffix(after[0], "s")):
		case len(found) < source.MaxCandidates:
			found = append(found, m)
		}
	}
	return found
}

func term(word string) string { return strings.Join(terms([]string{word}), "") }

// fits is false of words for an argument that takes an id.
func (m mention) fits(a *catalog.Argument) bool {
	wantsID := source.Numeric(a) || slices.Contains(lexical.NameWords(a.Path), "id") || strings.Contains(a.Description, "ID")
	return !wantsID || strings.ContainsFunc(m.text, unicode.IsDigit) && !strings.ContainsAny(m.text, " .")
}

// marks reports whether the prompt says that the mention is of a kind.
func (m mention) marks(kind set) bool {
	return kind[m.after] && !kind.HasAny(m.inner) || !m.plain && kind[m.before] || len(m.inner) > 1 && kind.HasAny(m.inner)
}

// attached gives the mentions that stand beside the noun for an argument's kind,
// as in "the sales room" or "invoice 7".
func (r *reading) attached(a *catalog.Argument) (found []string) {
	if a.Kind == nil || a.Format() != canon.Exact {
		return nil
	}
	kind := lexical.SetOf(strings.Join(terms(lexical.NameWords(a.Kind.Name)), " "))
	for _, m := range r.names {
		if m.marks(kind) && m.fits(a) || m.text[0] == '#' && kind[term("channel")] {
			found = source.Collect(found, m.text)
		}
	}
	return found
}

// addressees gives the names that something goes to, if the argument takes a person.
func (r *reading) addressees(a *catalog.Argument) (found []string) {
	for _, m := range r.names {
		if m.addressed && a.Kind != nil && !m.marks(r.kinds) && (a.Format() == canon.Email || term(a.Kind.Name) == term("person")) {
			found = source.Collect(found, m.text)
		}
	}
	return found
}

// ids gives the mentions that look like an id, and that nothing marks as of another kind.
func (r *reading) ids(a *catalog.Argument) (found []string) {
	for _, m := range r.names {
		if _, isNumber := source.PlainNumber(m.text); a.Format() == canon.Exact && source.LooksLikeID(m.text) && !m.marks(r.kinds) && (!isNumber || len(m.text) > 5) {
			found = source.Collect(found, m.text)
		}
	}
	return found
}

// unattached gives the mentions that may be an argument's value, because
// nothing says that they are something else.
func (r *reading) unattached(t *tool, a *catalog.Argument) (found []string) {
	for _, m := range r.names {
		_, isNumber := source.PlainNumber(m.text)
		ownWord := len(m.inner) == 1 && (slices.Contains(t.objects, m.inner[0]) || r.kinds[m.inner[0]])
		if !m.plain && !m.marks(r.kinds) && !ownWord && m.fits(a) && (!isNumber || m.quoted || len(m.text) > 4) {
			found = source.Collect(found, m.text)
		}
	}
	return found
}

// joins reports whether the prompt lists a value together with a chosen one.
func (r *reading) joins(chosen []string, value string) bool {
	for _, other := range chosen {
		for _, pair := range [][2]string{{other, value}, {value, other}} {
			_, rest, _ := strings.Cut(r.prompt, pair[0])
			if between, _, found := strings.Cut(rest, pair[1]); found && joiner().MatchString(between) {
				return true
			}
		}
	}
	return false
}
