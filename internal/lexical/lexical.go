// Package lexical splits text and names into words, and holds sets of words.
package lexical

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Words splits text into its runs of letters and digits, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
}

var camelHump = regexp.MustCompile(`([\p{Ll}\d])(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})`)

// NameWords gives the words of a name in snake, kebab or camel case.
func NameWords(name string) []string {
	if strings.ContainsFunc(name, unicode.IsUpper) {
		name = camelHump.ReplaceAllString(name, "$1$3 $2$4")
	}
	return Words(name)
}

// Set is a set of words or names.
type Set map[string]bool

// SetOf makes a set of the words that spaces part.
func SetOf(words string) Set {
	s := Set{}
	s.Add(strings.Fields(words)...)
	return s
}

// Add puts words into the set.
func (s Set) Add(words ...string) {
	for _, w := range words {
		s[w] = true
	}
}

// HasAny reports whether any of the words is in the set.
func (s Set) HasAny(words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return s[w] })
}
