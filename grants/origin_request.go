package grants

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// request is what a user wrote, arranged for finding targets in it.
type request struct {
	typed set
	// compounds holds the words that have parts, such as acme/web#7.
	compounds []string
	// words holds the messages' plain words, with a space around each.
	words string
}

func readRequest(messages []string) request {
	r := request{typed: set{}}
	var words strings.Builder
	for _, message := range messages {
		words.WriteString(" " + strings.Join(lexical.Words(message), " ") + " ")
		for _, word := range slices.AppendSeq(slices.Collect(wordsIn(message)), addressesIn(message)) {
			key := traceKey(word)
			if !r.typed[key] && strings.ContainsFunc(key, partsValue) {
				r.compounds = append(r.compounds, strings.TrimRight(word, ".:!?"))
			}
			r.typed[key] = true
		}
	}
	r.words = words.String()
	return r
}

func partsValue(r rune) bool { return r == '/' || r == '#' || r == ':' }

// has reports whether the request holds a text whole.
func (r request) has(text string) bool {
	words := strings.Join(lexical.Words(text), " ")
	isSpaced := func(r rune) bool { return !isUnspaced(r) }
	switch {
	case r.typed[traceKey(text)]:
		return true
	case utf8.RuneCountInString(text) > 1 && !strings.ContainsFunc(text, isSpaced):
		return strings.Contains(r.words, text)
	default:
		return strings.Contains(text, " ") && strings.Contains(r.words, " "+words+" ")
	}
}

// wholeOf gives the word of the request that a target is a part of, or "". A request writes
// acme/web#7, and a call gives the owner, the repository and the number apart.
func (r request) wholeOf(call *Call, a *catalog.Argument, text string) string {
	if a.Role != catalog.Target || !r.hasContainers(call, a) {
		return ""
	}
	part := "/" + strings.Join(strings.FieldsFunc(traceKey(text), partsValue), "/") + "/"
	for _, word := range r.compounds {
		whole := "/" + strings.Join(strings.FieldsFunc(traceKey(word), partsValue), "/") + "/"
		// To destroy the folder around a file that was named is still cause for alarm.
		holdsIt := (a.Format() == canon.Path || a.Format() == canon.URL) && call.Effect != catalog.Destructive
		if a.Format() == canon.Exact && strings.Contains(whole, part) || holdsIt && strings.HasPrefix(whole, part) {
			return word
		}
	}
	return ""
}

// hasContainers reports whether the request names all that an innermost target lies within, since
// the 7 of acme/web#7 says nothing of another repository's issue.
func (r request) hasContainers(call *Call, a *catalog.Argument) bool {
	if holdsOthers(call.Tool.File, a.Path) {
		return true
	}
	for _, path := range a.Within {
		for _, v := range call.Values(path) {
			if !r.has(v.Text) && r.wholeOf(call, call.Tool.Arguments[path], v.Text) == "" {
				return false
			}
		}
	}
	return true
}
