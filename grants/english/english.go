// Package english reads the names of arguments and kinds as English words, so that a
// permission can be put to someone who knows nothing of tools. It knows no particular tool.
package english

import (
	"cmp"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

const (
	maxPlainWords  = 4
	maxLabelLength = 60
)

// turningWords can change what the rest of a sentence says.
var turningWords = lexical.SetOf("no not none never nobody nothing without only except but unless and or once")

// Label gives an argument's name in words. A server chose that name, so one that
// could pass for part of the sentence around it is put in quotes.
func Label(path string) string {
	words := lexical.NameWords(path)
	last := len(words) - 1
	if last > 0 && (words[last] == "id" || words[last] == "ids") {
		words = words[:last]
	}
	label := display.Visible(display.Clip(cmp.Or(strings.Join(words, " "), path), maxLabelLength))
	if len(words) == 0 || len(words) > maxPlainWords || turningWords.HasAny(words) {
		return "“" + label + "”"
	}
	return label
}

// Noun says what one value of an argument is.
func Noun(a *catalog.Argument) string {
	switch a.Format() {
	case canon.Email:
		return "email address"
	case canon.URL:
		return "web address"
	default:
		return Label(cmp.Or(a.KindName, a.Path))
	}
}
