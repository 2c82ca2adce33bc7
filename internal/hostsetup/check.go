package hostsetup

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/remit/remit/internal/document"
)

// Installation is a file of a host's settings that has Remit's hooks, or should have.
type Installation struct {
	Host *Host
	File string
	// Command is what the hook before a call runs, and line is how. Both are empty when that hook is missing.
	Command Command
	line    string
}

// Installations finds the host's in the user's settings, the working folder's, and all that setup has written.
func (h *Host) Installations(program string) (found []Installation) {
	recorded := h.recordedFiles()
	user, _ := h.UserFile() // With no home there is no such file to read.
	project, _ := h.ProjectFile()
	files := append([]string{user, project}, recorded...)
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		i := Installation{Host: h, File: file, line: h.callLine(file, program)}
		i.Command, _ = parseLine(i.line, h, program)
		_, noFolder := os.Stat(filepath.Dir(file)) // The whole project may be gone.
		if i.line != "" || slices.Contains(recorded, file) && noFolder == nil {
			found = append(found, i)
		}
	}
	return found
}

// listIn gives a file's list of hooks for an event, if that can be read.
func listIn(file, event string) (list *hujson.Array, found bool) {
	text, err := readSettings(file)
	if err != nil {
		return nil, false
	}
	s, err := parseSettings(text)
	if err != nil {
		return nil, false
	}
	hooks, _ := memberAs[*hujson.Object](s.root, "hooks")
	return memberAs[*hujson.Array](hooks, event)
}

func (h *Host) callLine(file, program string) string {
	list, found := listIn(file, h.call)
	if !found {
		return ""
	}
	if lines := h.linesIn(list, program); len(lines) > 0 {
		return lines[0]
	}
	return ""
}

// CheckEntries makes sure that the hooks are as setup writes them.
func (i Installation) CheckEntries() error {
	text, err := readSettings(i.File)
	if err != nil {
		return err
	}
	if i.line == "" {
		return errors.New("the hook before a call is missing")
	}
	wanted, err := i.Host.withHooks(text, i.Command)
	if err == nil && !bytes.Equal(wanted, text) {
		return errors.New("some are missing or have been changed")
	}
	return err
}

// CheckProgram makes sure that the hooks' program can be run.
func (i Installation) CheckProgram() error {
	_, err := exec.LookPath(i.Command.Program)
	return err
}

// switches are the settings by which the hosts turn hooks off.
type switches struct {
	DisableAllHooks bool `json:"disableAllHooks"`
	HooksConfig     struct {
		Enabled  *bool    `json:"enabled"`
		Disabled []string `json:"disabled"`
	} `json:"hooksConfig"`
	Features struct {
		Hooks      *bool `json:"hooks"`
		CodexHooks *bool `json:"codex_hooks"`
	} `json:"features"`
	Hooks struct {
		// State holds what the user has told Codex of each hook, by its file and place.
		State map[string]struct {
			Enabled     *bool  `json:"enabled"`
			TrustedHash string `json:"trusted_hash"`
		} `json:"state"`
	} `json:"hooks"`
}

func isOff(setting *bool) bool { return setting != nil && !*setting }

func readSwitches(file string) (s switches, err error) {
	if text, err := readFile(file); err != nil || isBlank(text) {
		return s, err
	}
	doc, err := document.OpenSettings(file)
	if err == nil {
		err = doc.DecodeKnown(&s)
	}
	return s, err
}

// CheckSwitches makes sure that neither the user's settings nor the working folder's turn the hooks off.
func (i Installation) CheckSwitches() error {
	h := i.Host
	user, _ := h.UserFile()
	project, _ := h.ProjectFile()
	for _, file := range slices.Concat(h.switchesBeside(i.File), h.switchesBeside(user), h.switchesBeside(project)) {
		s, err := readSwitches(file)
		switch {
		case err != nil:
			return err
		case s.DisableAllHooks:
			return fmt.Errorf("%s sets disableAllHooks", file)
		case isOff(s.HooksConfig.Enabled):
			return fmt.Errorf("%s sets hooksConfig.enabled to false", file)
		case slices.Contains(s.HooksConfig.Disabled, geminiName):
			return fmt.Errorf("%s lists %q in hooksConfig.disabled", file, geminiName)
		case isOff(s.Features.Hooks) || isOff(s.Features.CodexHooks):
			return fmt.Errorf("%s turns hooks off under [features]", file)
		}
	}
	return nil
}

// RoundTrip runs the hook as the host would, for a call in a conversation that has had no prompt. The service must deny it.
func (i Installation) RoundTrip(ctx context.Context) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	const id = "remit-doctor"
	input, err := json.Marshal(map[string]any{"hook_event_name": i.Host.call, "session_id": id, "conversation_id": id, "tool_use_id": id,
		"cwd": here, "workspace_roots": []string{here}, "tool_name": i.Host.shellTool, "tool_input": map[string]string{"command": "cat README.md"}})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	hook := exec.CommandContext(ctx, "/bin/sh", "-c", i.line)
	hook.Stdin = bytes.NewReader(input)
	output, err := hook.CombinedOutput()
	reason, _, _ := strings.Cut(string(output), "\n")
	switch {
	case err != nil:
		return fmt.Errorf("%w: %s", err, reason)
	case !bytes.Contains(output, []byte(`"deny"`)):
		return fmt.Errorf("a call with no prompt was not denied: the hook printed %.200q", output)
	default:
		return nil
	}
}
