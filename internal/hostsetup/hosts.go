// Package hostsetup puts Remit's hooks into the settings of coding agents, checks them, and takes them out.
package hostsetup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Host is where a coding agent keeps its hooks, and how it spells them.
type Host struct {
	// Name is the argument of `remit hook`, and Title is what people call the host.
	Name, Title string
	// Advice is what is left for the person to do in the host.
	Advice []string

	// folder, in a home folder or a project, holds the settings. The variables name another folder, or another home.
	folder, folderVariable, homeVariable string
	userFile, projectFile                string
	// prompt and call are the events that can stop something, and news the others that Remit needs.
	prompt, call string
	news         []string
	// isFlat is set where an event lists its hooks, and not groups of them.
	isFlat bool
	// entry spells one hook.
	entry func(event, command string, isGate bool) entry
	// switchFiles, in the folder, can keep the hooks from running.
	switchFiles []string
	shellTool   string
}

// entry is one hook in a host's settings.
type entry struct {
	Name       string `json:"name,omitempty"`
	Type       string `json:"type,omitempty"`
	Command    string `json:"command"`
	Timeout    int64  `json:"timeout"`
	OnFailure  string `json:"onFailure,omitempty"`
	FailClosed bool   `json:"failClosed,omitzero"`
}

const (
	// Timeout is how long a host waits for a hook, which gives up sooner.
	Timeout = 120 * time.Second
	// endSeconds is the most that Codex gives the hook at a session's end.
	endSeconds = 3
)

// Hosts lists the coding agents.
var Hosts = []*Host{
	{
		Name: "claude", Title: "Claude Code", folder: ".claude", folderVariable: "CLAUDE_CONFIG_DIR",
		// A project's settings.json is shared, and the hooks name paths on this machine.
		userFile: "settings.json", projectFile: "settings.local.json", switchFiles: []string{"settings.json", "settings.local.json"},
		prompt: "UserPromptSubmit", call: "PreToolUse", news: []string{"PostToolUse", "PostToolUseFailure", "Stop", "SessionEnd"},
		entry: claudeEntry, shellTool: "Bash",
	},
	{
		Name: "codex", Title: "Codex", folder: ".codex", folderVariable: "CODEX_HOME",
		userFile: "hooks.json", projectFile: "hooks.json", switchFiles: []string{"config.toml"},
		prompt: "UserPromptSubmit", call: "PreToolUse", news: []string{"PermissionRequest", "PostToolUse", "Stop", "SessionEnd"},
		entry: claudeEntry, shellTool: "Bash",
		Advice: []string{
			"Type /hooks in Codex and trust Remit's hooks. Until then Codex skips them, and NOTHING IS CHECKED.",
			"Codex still asks before a command leaves its sandbox. With `--ask-for-approval never` only Remit asks, and the sandbox stays on.",
		},
	},
	{
		Name: "gemini", Title: "Gemini CLI", folder: ".gemini", homeVariable: "GEMINI_CLI_HOME",
		userFile: "settings.json", projectFile: "settings.json", switchFiles: []string{"settings.json"},
		prompt: "BeforeAgent", call: "BeforeTool", news: []string{"AfterTool", "AfterAgent", "SessionEnd"},
		entry: geminiEntry, shellTool: "run_shell_command",
		Advice: []string{
			"Trust the project's folder in Gemini CLI. In another folder it runs no hooks, and NOTHING IS CHECKED.",
			"Gemini CLI asks its own questions on top of Remit's. With `--approval-mode yolo` only Remit asks.",
		},
	},
	{
		Name: "cursor", Title: "Cursor", folder: ".cursor", userFile: "hooks.json", projectFile: "hooks.json", isFlat: true,
		prompt: "beforeSubmitPrompt", call: "preToolUse", news: []string{"postToolUse", "postToolUseFailure", "stop", "sessionEnd"},
		entry: cursorEntry, shellTool: "Shell",
		Advice: []string{"Cursor may ask its own questions on top of Remit's. Its auto-run setting turns those off."},
	},
}

// Named gives the host of that name, or nil.
func Named(name string) *Host {
	for _, h := range Hosts {
		if h.Name == name {
			return h
		}
	}
	return nil
}

// Both endings are for when the shell cannot run the program. Most hosts go on after its status 127.
const (
	orStop = " || exit 2"
	orGoOn = " || true"
	// orStopAloud also gives the reason without which Gemini CLI goes on. That host always uses bash.
	orStopAloud = ` || { [ $? = 2 ] || echo "Remit's hook could not run, so this is stopped. Run remit doctor." >&2; exit 2; }`
)

func claudeEntry(event, command string, isGate bool) entry {
	e := entry{Type: "command", Command: command + orGoOn, Timeout: int64(Timeout.Seconds())}
	if isGate {
		e.Command, e.OnFailure = command+orStop, "block"
	}
	if event == "SessionEnd" {
		e.Timeout = endSeconds
	}
	return e
}

// geminiName is what Gemini CLI shows, and turns a hook off by.
const geminiName = "remit"

func geminiEntry(_, command string, isGate bool) entry {
	e := entry{Name: geminiName, Type: "command", Command: command + orGoOn, Timeout: Timeout.Milliseconds()}
	if isGate {
		e.Command = command + orStopAloud
	}
	return e
}

func cursorEntry(_, command string, isGate bool) entry {
	e := entry{Command: command + orGoOn, Timeout: int64(Timeout.Seconds())}
	if isGate {
		e.Command, e.FailClosed = command+orStop, true
	}
	return e
}

func (h *Host) gates() []string { return []string{h.prompt, h.call} }

func (h *Host) events() []string { return slices.Concat(h.gates(), h.news) }

// UserFile gives the settings that hold for all of the user's projects.
func (h *Host) UserFile() (string, error) {
	folder := os.Getenv(h.folderVariable)
	if folder == "" {
		home, err := os.UserHomeDir()
		if home = cmp.Or(os.Getenv(h.homeVariable), home); home == "" {
			return "", err
		}
		folder = filepath.Join(home, h.folder)
	}
	return filepath.Abs(filepath.Join(folder, h.userFile))
}

// ProjectFile gives the settings of the working folder.
func (h *Host) ProjectFile() (string, error) {
	return filepath.Abs(filepath.Join(h.folder, h.projectFile))
}

// GuardedFiles gives the files that hold the hooks or can turn them off, where this
// process's variables put them and where setup found them.
func GuardedFiles() (files []string) {
	for _, h := range Hosts {
		settings := h.recordedFiles()
		if file, err := h.UserFile(); err == nil {
			settings = append(settings, file)
		}
		for _, file := range settings {
			files = slices.Concat(files, []string{file}, h.switchesBeside(file))
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (h *Host) switchesBeside(file string) (files []string) {
	for _, name := range h.switchFiles {
		files = append(files, filepath.Join(filepath.Dir(file), name))
	}
	return files
}
