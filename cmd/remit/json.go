package main

import (
	"encoding/json/v2"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"

	"github.com/remit/remit/internal/display"
)

// printJSON writes a value as one line of JSON that is safe to show in a terminal.
func printJSON(out io.Writer, value any) error {
	line, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return err
	}
	_, err = visibleJSON{out}.Write(append(line, '\n'))
	return err
}

// visibleJSON passes JSON on with an escape for each character that [display.Visible]
// would escape. JSON itself escapes only the controls below the space, which leaves
// C1 and direction controls to act on a terminal. Each write must hold whole values.
type visibleJSON struct{ out io.Writer }

func (v visibleJSON) Write(text []byte) (int, error) {
	escaped := make([]byte, 0, len(text))
	for _, r := range string(text) {
		// From DEL on, a character can stand only in a string, where its escape means the same.
		if r < unicode.MaxASCII || display.Visible(string(r)) == string(r) {
			escaped = append(escaped, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	if _, err := v.out.Write(escaped); err != nil {
		return 0, err
	}
	return len(text), nil
}
