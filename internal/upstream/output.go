package upstream

import (
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/remit/remit/internal/display"
)

// Of a server's output, this many lines are kept from the start and from the end. Node puts an
// error's message before its stack, and Python after it.
const (
	firstLines = 20
	lastLines  = 60
)

var terminalCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// output is what a process has written besides its messages, without the secrets that it was given.
type output struct {
	log     *slog.Logger
	secrets secrets

	mu      sync.Mutex
	lines   []string
	dropped int
}

func (o *output) add(line []byte) {
	text := o.secrets.hide(terminalCodes.ReplaceAllString(string(line), ""))
	text = display.Clip(strings.TrimRight(strings.ReplaceAll(text, "\t", "    "), " \r"), 500)
	if text == "" {
		return
	}
	o.log.Debug("upstream output", "line", text)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lines = append(o.lines, text)
	if len(o.lines) > firstLines+lastLines {
		o.lines = slices.Delete(o.lines, firstLines, firstLines+1)
		o.dropped++
	}
}

// latest gives the last line, or "".
func (o *output) latest() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.lines) == 0 {
		return ""
	}
	return o.lines[len(o.lines)-1]
}

// quote gives the lines that were kept. Each starts with a line break and a bar, so that none passes for Remit's own.
func (o *output) quote() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	var text strings.Builder
	for i, line := range o.lines {
		if i == firstLines && o.dropped > 0 {
			fmt.Fprintf(&text, "\n  (%d lines left out)", o.dropped)
		}
		text.WriteString("\n  | " + display.Visible(line))
	}
	return text.String()
}
