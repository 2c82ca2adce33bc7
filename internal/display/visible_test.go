package display_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/remit/remit/internal/display"
)

func TestVisibleShowsWhatHides(t *testing.T) {
	got := display.Visible("é <b>\x1b[2J\n\u202e\u200b\u3164\ufe0f\U000e0041")
	if want := `é <b>\u001b[2J\n\u202e\u200b\u3164\ufe0f\U000e0041`; got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzVisible(f *testing.F) {
	f.Add("a.b \x1b%41\xff")
	f.Fuzz(func(t *testing.T, text string) {
		if shown := display.Visible(text); strings.ContainsFunc(shown, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("%q is shown as %q", text, shown)
		}
	})
}
