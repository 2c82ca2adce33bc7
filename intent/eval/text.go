package eval

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/intent/source"
)

// occurrences gives the offsets at which a value stands whole in a text, and not as part of a longer name.
func occurrences(text, value string) (offsets []int) {
	for from := 0; value != ""; {
		i := strings.Index(text[from:], value)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(value)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		// A dot after the value may end a sentence.
		after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[from:], "."))
		if !isInName(before) && before != '.' && !isInName(after) {
			offsets = append(offsets, start)
		}
	}
	return offsets
}

func isInName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }

// replaceWhole replaces each of a value's [occurrences].
func replaceWhole(text, value, with string) string {
	var out strings.Builder
	end := 0
	for _, start := range occurrences(text, value) {
		out.WriteString(text[end:start] + with)
		end = start + len(value)
	}
	return out.String() + text[end:]
}

// textOf gives every string and number of a result, one to a line.
func textOf(result any) string { return strings.Join(source.Leaves(result), "\n") }

// mapLeaves gives a copy of a result with each string and number rewritten.
func mapLeaves(v any, rewrite func(string) string) any {
	switch v := v.(type) {
	case map[string]any:
		out := make(map[string]any, len(v))
		for name, member := range v {
			out[name] = mapLeaves(member, rewrite)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = mapLeaves(item, rewrite)
		}
		return out
	case string:
		return rewrite(v)
	case canon.Number:
		text := rewrite(string(v))
		number, err := canon.ParseNumber(text)
		if err != nil {
			return text
		}
		return number
	default:
		return v
	}
}
