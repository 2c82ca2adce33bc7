package hosts

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/remit/remit/internal/document"
)

const argumentsSlot = "{{args}}"

// injection matches a place in a custom command that Gemini CLI fills with a file or with a command's output.
var injection = regexp.MustCompile(`[!@]\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`)

// asInvoked gives the /command that a prompt was expanded from, or else the prompt. Gemini CLI shows the hook only the
// expansion, which holds the words of whoever wrote the command and the files that it takes in.
func asInvoked(prompt, workspace string, variables map[string]string) string {
	home := cmp.Or(variables["GEMINI_CLI_HOME"], variables["HOME"])
	for _, root := range []string{workspace, home} {
		settings := path.Join(root, ".gemini")
		files, _ := doublestar.Glob(os.DirFS(settings), "{commands,extensions/*/commands}/**/*.toml") // The pattern is valid.
		for _, file := range files {
			_, name, _ := strings.Cut(strings.TrimSuffix(file, ".toml"), "commands/")
			if typed, fits := invocation("/"+strings.ReplaceAll(name, "/", ":"), templateIn(path.Join(settings, file)), prompt); fits {
				return typed
			}
		}
	}
	return prompt
}

// templateIn gives a command's prompt, or "" for a file that Gemini CLI could not load either.
func templateIn(file string) string {
	var command struct {
		Prompt string `json:"prompt"`
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if doc, err := document.OpenSettings(file); err != nil || doc.DecodeKnown(&command) != nil {
		return ""
	}
	return command.Prompt
}

// invocation gives what was typed, if the template expands to the prompt. Arguments
// are left out where they cannot be told from a file or a command's output.
func invocation(name, template, prompt string) (typed string, fits bool) {
	pieces := strings.Split(injection.ReplaceAllLiteralString(template, argumentsSlot), argumentsSlot)
	injects := injection.MatchString(template)
	if !injects && strings.TrimSpace(strings.Join(pieces, "")) == "" {
		return "", false // It adds no words of its own.
	}
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(strings.TrimSpace(piece))
	}
	shape, err := regexp.Compile(`(?s)^(?:<hook_context>.*</hook_context>)?\s*` + strings.Join(pieces, "(.*)") + "(.*)")
	if err != nil {
		return name, true
	}
	match := shape.FindStringSubmatch(prompt)
	if match == nil || injects {
		return name, match != nil
	}
	// A template with no slot is followed by the whole line that was typed.
	return name + " " + strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(match[1]), name)), true
}
