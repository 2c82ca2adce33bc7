package main

import (
	"encoding/json/v2"
	"log/slog"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/remit/remit/internal/display"
	rt "github.com/remit/remit/test/remittest"
)

func FuzzPrintedJSONHidesNothingAndKeepsItsValue(f *testing.F) {
	for _, text := range []string{"\u009b2J", "a\u202eb\u2066", "\x7f\x1b\n", "\\\u0085", "\U000e0041\ufe0f", "\ufffd\u00a0", "Zoë 日本 🙂"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		var printed, logged strings.Builder
		rt.Must(t, printJSON(&printed, map[string]string{"msg": text}))
		slog.New(slog.NewJSONHandler(visibleJSON{&logged}, nil)).Info(text)
		for _, output := range []string{printed.String(), logged.String()} {
			line := strings.TrimSuffix(output, "\n")
			var read map[string]string
			rt.Must(t, json.Unmarshal([]byte(line), &read))
			if read["msg"] != text || display.Visible(line) != line {
				t.Errorf("%q came out as %q", text, line)
			}
		}
	})
}
