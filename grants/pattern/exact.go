package pattern

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// id is a pattern for the values of a kind with no format.
type id struct {
	sense Sense
	text  string
}

func compileExact(text string, sense Sense) ([]Pattern, error) {
	if sense == Deny {
		text = foldID(text)
	}
	return []Pattern{id{sense, text}}, nil
}

// Matches implements [Pattern]. A denial of acme/web also takes acme/web/7, which
// lies within it, and its wildcards pass over slashes.
func (p id) Matches(value string) bool {
	if p.sense == Allow {
		return matchName(p.text, value) || strings.HasPrefix(p.text, "#") && matchName(p.text[1:], value)
	}
	glob, name := flatten(strings.TrimSuffix(p.text, "/**")), flatten(foldID(value))
	return matchName(glob, name) || matchName(glob+flatten("/*"), name)
}

// Allows is Matches for an allowance and a value in parts of which letter case does not count.
// A denial needs no such thing, since case never counts in one.
func Allows(p Pattern, value string, folding canon.Folding) bool {
	written, isID := p.(id)
	if !isID || folding == nil {
		return p.Matches(value)
	}
	head, tail, spans := strings.Cut(written.text, "**")
	if !spans || !slices.Contains(folding, false) {
		return id{Allow, folding.Fold(written.text)}.Matches(folding.Fold(value))
	}
	// What follows ** may stand for any part, and so for one whose case counts.
	return id{Allow, folding.Fold(head) + "**" + tail}.Matches(folding.Fold(value)) || p.Matches(value)
}

// flatten hides the slashes of a text from the matcher.
func flatten(text string) string { return strings.ReplaceAll(text, "/", "\x00") }

// foldID gives one form to the spellings that a service may take for one id, such as #Board
// and board, or 007 and 7.
func foldID(text string) string {
	parts := strings.Split(catalog.FoldName(fold(text)), "/")
	for i, part := range parts {
		digits := strings.TrimPrefix(strings.TrimSpace(part), "+")
		if digits != "" && strings.Trim(digits, "0123456789") == "" {
			parts[i] = strings.TrimLeft(digits[:len(digits)-1], "0") + digits[len(digits)-1:]
		}
	}
	return strings.Join(parts, "/")
}

// Name is a pattern for the names that a directory gives to ids. Names compare as
// they do in a plan: letter case and a leading # or @ do not count.
type Name struct {
	// Text is the pattern as it was written.
	Text  string
	globs []string
}

// CompileName reads a text that [Compile] may have refused, since a name can be anything.
func CompileName(text string) Name {
	n := Name{Text: text}
	for _, alternative := range expand(text) {
		n.globs = append(n.globs, flatten(catalog.FoldName(fold(alternative))))
	}
	return n
}

// Matches reports whether a name fits the pattern.
func (n Name) Matches(name string) bool {
	name = flatten(catalog.FoldName(fold(name)))
	for _, glob := range n.globs {
		if matchName(glob, name) {
			return true
		}
	}
	return false
}

// IsMarked reports whether the text can only be a name, because it starts with # or @.
func (n Name) IsMarked() bool { return strings.IndexAny(n.Text, "#@") == 0 }
