// Package display makes untrusted text fit to show to a person.
package display

import (
	"fmt"
	"strings"
	"unicode"
)

// Visible makes untrusted text safe to show on one line. Control, direction,
// zero-width and other invisible characters become escapes such as \u202e.
func Visible(text string) string {
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case !hidden(r):
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

func hidden(r rune) bool {
	return !unicode.IsPrint(r) || r == unicode.ReplacementChar ||
		r > unicode.MaxLatin1 && unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// Clip shortens text to at most limit characters, for use in a message.
func Clip(text string, limit int) string {
	for offset := range text {
		limit--
		if limit < 0 {
			return text[:offset] + "…"
		}
	}
	return text
}
