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

func TestProseKeepsEmojiAndSpacesAndShowsWhatHides(t *testing.T) {
	for _, text := range []string{"\u2764\ufe0f", "👩🏽\u200d💻", "🏳\ufe0f\u200d🌈", "1\ufe0f\u20e3", "10\u00a0kg\u202f!\tx\u3000y", "می\u200cروم",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"} {
		if display.Prose(text) != text || display.Visible(text) == text {
			t.Errorf("%+q is %s in prose, and %s as a target", text, display.Prose(text), display.Visible(text))
		}
	}
	for text, want := range map[string]string{
		"a\u200db\u200cc\ufe0f": `a\u200db\u200cc\ufe0f`, "😀\u200d": `😀\u200d`, "😀\u200d\u200d😀": `😀\u200d\u200d😀`,
		"\u2764\ufe0f\ufe0f": "\u2764\ufe0f" + `\ufe0f`, "😀\U000e0101": `😀\U000e0101`, "🏴\U000e0068\U000e007f": `🏴\U000e0068\U000e007f`,
		"\u202e\u200b\u2028\x1b\r\n": `\u202e\u200b\u2028\u001b\u000d\n`,
	} {
		if got := display.Prose(text); got != want {
			t.Errorf("%+q is shown as %+q", text, got)
		}
	}
}

func FuzzProse(f *testing.F) {
	f.Add("👩\u200d💻\t\u202e\xff")
	f.Fuzz(func(t *testing.T, text string) {
		acts := func(r rune) bool {
			return r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		}
		if shown := display.Prose(text); strings.ContainsFunc(shown, acts) {
			t.Fatalf("%q is shown as %q", text, shown)
		}
	})
}
