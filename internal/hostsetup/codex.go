package hostsetup

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// Codex fires no hook for its hosted web search, nor for what the agent types into a running program.
// These lines of its config.toml turn both off. Each ends in the mark, by which an undo finds it.
const (
	mark       = " # added by remit setup"
	noSearch   = `web_search = "disabled"`
	noTyping   = "unified_exec_tty = false"
	featureTop = "[features]"
)

var (
	featuresLine = regexp.MustCompile(`(?m)^[ \t]*\[[ \t]*features[ \t]*\].*\n`)
	markedLine   = regexp.MustCompile(`(?m)^(web_search|unified_exec_tty) .*` + mark + `\r?\n`)
	// markedTable is the table's heading when nothing else has come to stand under it.
	markedTable = regexp.MustCompile(`(?m)^\[features\]` + mark + `\r?\n(\s*(?:\[|\z))`)
)

// bypasses holds those settings, where they are set.
type bypasses struct {
	WebSearch any `toml:"web_search"`
	Features  struct {
		Typing any `toml:"unified_exec_tty"`
	} `toml:"features"`
}

func parseBypasses(text []byte) (b bypasses, err error) {
	err = toml.Unmarshal(bytes.TrimPrefix(text, []byte(byteOrderMark)), &b)
	return b, err
}

// withoutBypasses adds the lines that the user has not set either way. One that does not fit the file's layout is left out.
func withoutBypasses(text []byte) []byte {
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	line := func(setting string) []byte { return []byte(setting + mark + newline) }
	body, hasMark := bytes.CutPrefix(text, []byte(byteOrderMark))
	// A key that is set twice is not valid, so this also keeps the user's own choice.
	try := func(parts ...[]byte) {
		if _, err := parseBypasses(slices.Concat(parts...)); err == nil {
			body = slices.Concat(parts...)
		}
	}
	try(line(noSearch), body)
	if heading := featuresLine.FindIndex(body); heading != nil {
		try(body[:heading[1]], line(noTyping), body[heading[1]:])
	} else if bytes.HasSuffix(body, []byte("\n")) {
		try(body, line(featureTop), line(noTyping))
	} else {
		try(body, []byte(newline), line(featureTop), line(noTyping))
	}
	if hasMark {
		return append([]byte(byteOrderMark), body...)
	}
	return body
}

func withoutMarkedLines(text []byte) []byte {
	body, hasMark := bytes.CutPrefix(text, []byte(byteOrderMark))
	if !markedLine.Match(body) {
		return text
	}
	body = markedTable.ReplaceAll(markedLine.ReplaceAll(body, nil), []byte("$1"))
	if hasMark {
		return append([]byte(byteOrderMark), body...)
	}
	return append([]byte{}, body...)
}

// isCodex reports whether the host has a config.toml to edit, and skips a hook until the user has trusted it.
func (h *Host) isCodex() bool { return h.Name == "codex" }

// CloseBypasses gives the changes that turn off what the host does without a hook, for the hooks in a file.
func (h *Host) CloseBypasses(file string) ([]Change, error) {
	changes, err := h.ReopenBypasses(file)
	for i, c := range changes {
		changes[i].After = withoutBypasses(c.Before)
		changes[i].record = newRecord(c.Path, c.After, changes[i].After)
	}
	return changes, err
}

// ReopenBypasses takes those changes back.
func (h *Host) ReopenBypasses(file string) ([]Change, error) {
	if !h.isCodex() {
		return nil, nil
	}
	config := h.switchesBeside(file)[0]
	if _, err := readSettings(config); err != nil {
		return nil, err
	}
	change, err := Revert(config)
	if !change.IsNeeded() {
		change.After = withoutMarkedLines(change.Before)
	}
	return []Change{change}, err
}

// CheckBypasses makes sure that the host does nothing without a hook.
func (i Installation) CheckBypasses() error {
	if !i.Host.isCodex() {
		return nil
	}
	config := i.Host.switchesBeside(i.File)[0]
	text, err := readSettings(config)
	if err != nil {
		return err
	}
	switch b, _ := parseBypasses(text); { // It has been read as TOML, and a setting of another shape counts as unset.
	case b.WebSearch != "disabled":
		return fmt.Errorf("Codex can search the web unchecked until %s has %s", config, noSearch) //nolint:staticcheck // It starts with a name.
	case b.Features.Typing != false:
		return fmt.Errorf("Codex can type into a running program unchecked until %s has %s under %s", config, noTyping, featureTop) //nolint:staticcheck // As above.
	default:
		return nil
	}
}
