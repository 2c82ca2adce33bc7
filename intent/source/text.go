package source

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// text is searched without regard to case, and answers with its own spelling.
type text struct{ typed, folded string }

func newText(parts []string) text {
	typed := strings.Join(parts, "\n")
	return text{typed, fold(typed)}
}

// find gives a value as it was typed, if it stands in the text as a whole: not
// as a part of a longer word, number, address or, by more joiners, path.
func (t text) find(value, joiners string) (typed string, ok bool) {
	needle := fold(value)
	for from := 0; needle != ""; {
		at := strings.Index(t.folded[from:], needle)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(needle)
		if !t.joinedBefore(start, joiners) && !t.joinedAfter(end, joiners) && (!ok || t.typed[start:end] == value) {
			typed, ok = t.typed[start:end], true
		}
		from = start + 1
	}
	return typed, ok
}

const innerMarks = "-_.@+"

func (t text) joinedBefore(at int, joiners string) bool {
	r, size := utf8.DecodeLastRuneInString(t.typed[:at])
	beyond, _ := utf8.DecodeLastRuneInString(t.typed[:at-size])
	return inWord(r) || strings.ContainsRune(joiners, r) || strings.ContainsRune(innerMarks, r) && inWord(beyond)
}

func (t text) joinedAfter(at int, joiners string) bool {
	r, size := utf8.DecodeRuneInString(t.typed[at:])
	beyond, _ := utf8.DecodeRuneInString(t.typed[at+size:])
	return inWord(r) || strings.ContainsRune(innerMarks+joiners, r) && (inWord(beyond) || r == '/' && beyond == '.')
}

// inWord is false in scripts that put no space between words.
func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul)
}

// fold lowers the case of a text without moving any of its bytes.
func fold(text string) string {
	out := []byte(text)
	for i, r := range text {
		if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
			utf8.EncodeRune(out[i:], lower)
		}
	}
	return string(out)
}
