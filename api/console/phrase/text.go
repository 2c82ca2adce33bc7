package phrase

import (
	"cmp"
	"strings"

	"github.com/remit/remit/grants/canon"
)

// Text is a sentence in parts, so that a value cannot pass for the words around it.
type Text []Part

// Part is some of our words, or one value.
type Part struct {
	Text  string
	Value bool
}

func (t Text) String() string {
	var out strings.Builder
	for _, part := range t {
		out.WriteString(part.Text)
	}
	return out.String()
}

// say strings together words and texts.
func say(pieces ...any) (t Text) {
	for _, piece := range pieces {
		switch piece := piece.(type) {
		case string:
			t = append(t, Part{Text: piece})
		case Text:
			t = append(t, piece...)
		}
	}
	return t
}

func value(text string) Text { return Text{{canon.Visible(cmp.Or(text, `""`)), true}} }

// join lists items as in "a, b or c".
func join(items []Text, conjunction string) (t Text) {
	for i, item := range items {
		switch i {
		case 0:
		case len(items) - 1:
			t = append(t, Part{Text: " " + conjunction + " "})
		default:
			t = append(t, Part{Text: ", "})
		}
		t = append(t, item...)
	}
	return t
}
