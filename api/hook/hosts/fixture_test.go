package hosts

import (
	"encoding/json/v2"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHome makes a home folder with the workspace app, in which out is a link to a folder outside.
func newHome(t testing.TB) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, folder := range []string{"app/sub", "app/@types", "far/away"} {
		must(t, os.MkdirAll(filepath.Join(home, folder), 0o700))
	}
	must(t, os.WriteFile(home+"/app/a.txt", nil, 0o600))
	must(t, os.Symlink(home+"/far/away", home+"/app/out"))
	return home
}

var kindsOf = map[string]map[string]Kind{"claude": claudeKinds, "codex": codexKinds, "gemini": geminiKinds, "cursor": cursorKinds}

// read has a host read an event of some kind, with more fields.
func read(host, home string, kind Kind, fields object) (Event, error) {
	input := object{"session_id": "s1", "cwd": home + "/app"}
	if host == "cursor" {
		input = object{"conversation_id": "s1", "workspace_roots": []string{home + "/app"}, "cursor_version": "2.0.77"}
	}
	names := slices.Sorted(maps.Keys(kindsOf[host]))
	input["hook_event_name"] = names[slices.IndexFunc(names, func(name string) bool { return kindsOf[host][name] == kind })]
	maps.Copy(input, fields)
	text, err := json.Marshal(input)
	if err != nil {
		return Event{}, err
	}
	return byName[host].Read(text, map[string]string{"HOME": home, "CLAUDE_CODE_ENTRYPOINT": "cli"})
}

// describe puts what a call does in one line.
func describe(e Event, err error, home string) string {
	var calls []string
	for _, call := range e.Calls {
		words := append([]string{strings.TrimPrefix(call.Tool, "host_"), call.URL, call.Query, call.HostTool}, call.Paths...)
		calls = append(calls, strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " "))
	}
	if e.MCP != nil {
		calls = append(calls, "mcp "+e.MCP.Server+" "+e.MCP.Tool)
	}
	if err != nil {
		calls = []string{"error: " + err.Error()}
	}
	return strings.ReplaceAll(strings.Join(calls, "; "), home, "~")
}
