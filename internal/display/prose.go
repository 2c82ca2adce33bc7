package display

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nonJoiner  = '\u200c'
	joiner     = '\u200d'
	textStyle  = '\ufe0e'
	emojiStyle = '\ufe0f'
	keycap     = '\u20e3'
)

// taggedFlags are the flags of England, Scotland and Wales. Any other run of tag characters can spell a hidden text.
var taggedFlags = []string{
	"🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f",
	"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	"🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
}

// joiningScripts are spelt with joiners and non-joiners.
var joiningScripts = []*unicode.RangeTable{unicode.Arabic, unicode.Bengali, unicode.Devanagari, unicode.Gujarati, unicode.Gurmukhi,
	unicode.Kannada, unicode.Malayalam, unicode.Oriya, unicode.Sinhala, unicode.Tamil, unicode.Telugu}

// Prose is [Visible] for text that is read for its meaning, such as a request or a mail's body. It keeps
// tabs, spaces of any width, and the invisible characters that make up an emoji or spell a word.
// Two texts can then look alike, so a target needs [Visible].
func Prose(text string) string {
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	var before rune // The last character, or zero after an escape.
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		after, _ := utf8.DecodeRuneInString(text[size:])
		switch flag := flagAt(text); {
		case flag != "":
			out.WriteString(flag)
			before, size = 0, len(flag)
		case !hidden(r) || belongsInProse(before, r, after):
			out.WriteRune(r)
			before = r
		default:
			out.WriteString(Visible(string(r)))
			before = 0
		}
		text = text[size:]
	}
	return out.String()
}

// ProseLines is [Prose], less its escape of line breaks.
func ProseLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Prose(line)
	}
	return strings.Join(lines, "\n")
}

func flagAt(text string) string {
	for _, flag := range taggedFlags {
		if strings.HasPrefix(text, flag) {
			return flag
		}
	}
	return ""
}

// belongsInProse reports whether a hidden character does its usual job between two others.
func belongsInProse(before, r, after rune) bool {
	inWord := unicode.In(before, joiningScripts...) && unicode.In(after, joiningScripts...)
	switch r {
	case textStyle, emojiStyle:
		return isPicture(before) || after == keycap && strings.ContainsRune("#*0123456789", before)
	case joiner:
		return inWord || (isPicture(before) || before == emojiStyle) && isPicture(after)
	case nonJoiner:
		return inWord
	default:
		return r == '\t' || unicode.Is(unicode.Zs, r)
	}
}

// isPicture reports whether a character is a symbol of the sort that emoji are made of, skin tones included.
func isPicture(r rune) bool {
	return r > unicode.MaxASCII && !hidden(r) && (unicode.In(r, unicode.So, unicode.Sk, unicode.Sm) || strings.ContainsRune("‼⁉ℹ〰〽", r))
}
