package eval

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/document"
)

// eachLine reads a file of JSON lines, skipping blank ones.
func eachLine(path string, read func(number int, line []byte) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	text, err := document.Text(f)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	n := 0
	for line := range bytes.Lines(text) {
		n++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if err := read(n, line); err != nil {
			return fmt.Errorf("%s:%d: %w", path, n, err)
		}
	}
	return nil
}

func decodeLine(line []byte, into any) error {
	parsed, err := canon.Parse(line)
	if err != nil {
		return fmt.Errorf("%w; each line must be one whole JSON object", err)
	}
	if _, isObject := parsed.(map[string]any); !isObject {
		return errors.New("each line must be one JSON object")
	}
	return canon.DecodeForeign(line, into)
}
