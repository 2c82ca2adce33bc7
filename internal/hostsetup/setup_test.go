package hostsetup

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/hookclient"
)

var command = Command{Program: "/opt/it's $HOME/remit", Config: `/a "b"/remit.yaml`}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func apply(t *testing.T) func(Change, error) Change {
	return func(c Change, err error) Change {
		t.Helper()
		must(t, err)
		must(t, c.Apply())
		return c
	}
}

func newFile(t *testing.T, name, text string) string {
	t.Setenv("HOME", t.TempDir())
	file := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(file, []byte(text), 0o640))
	return file
}

var layouts = []string{"", "{}", "{ }\n", `{"hooks":{}}`, "\ufeff{\r\n\t\"a\": 1,\r\n}\r\n", "// top\n{\n    \"z\": 1, /* b */\n    \"a\": 2 // last\n} // end",
	`{"hooks":{"Stop":[],"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"other hook claude"}]}]}}`}

func TestSetupCanBeRunTwiceAndUndoneToTheSameBytes(t *testing.T) {
	for _, h := range Hosts {
		for _, text := range layouts {
			file := newFile(t, "settings.json", text)
			apply(t)(h.Install(file, Command{Program: "/old/remit", Config: "/old.yaml"}))
			installed := apply(t)(h.Install(file, command))
			if again := apply(t)(h.Install(file, command)); again.IsNeeded() || bytes.Contains(installed.After, []byte("/old")) {
				t.Errorf("%s, %q: %s", h.Name, text, again.After)
			}
			found := h.Installations(command.Program)
			if len(found) != 1 || found[0].Command != command || found[0].CheckEntries() != nil {
				t.Errorf("%s, %q: found %+v", h.Name, text, found)
			}
			apply(t)(h.Uninstall(file, command.Program))
			if now, err := os.ReadFile(file); err != nil || string(now) != text {
				t.Errorf("%s: %q became %q, %v", h.Name, text, now, err)
			}
		}
	}
}

func TestAnUndoKeepsWhatHasChangedSince(t *testing.T) {
	const text = "{\n  \"theme\": \"dark\", // mine\n  \"hooks\": {\n    \"Stop\": [\n      {\"hooks\": [{\"command\": \"say\"}]} // aloud\n    ]\n  }\n}\n"
	h, file := Named("claude"), newFile(t, "settings.json", text)
	installed := apply(t)(h.Install(file, command))
	must(t, os.WriteFile(file, bytes.Replace(installed.After, []byte("dark"), []byte("light"), 1), 0))
	if undone := apply(t)(h.Uninstall(file, command.Program)); string(undone.After) != strings.Replace(text, "dark", "light", 1) {
		t.Errorf("%s", undone.After)
	}
}

func TestLinksAndModesStay(t *testing.T) {
	target := newFile(t, "dotfile", "{}")
	link, hard := target+".json", target+".hard"
	must(t, os.Symlink(target, link))
	must(t, os.Link(target, hard))
	before, _ := os.Stat(target)
	installed := apply(t)(Named("gemini").Install(link, command))
	after, _ := os.Stat(target)
	if text, _ := os.ReadFile(hard); !bytes.Equal(text, installed.After) || after.Mode() != before.Mode() {
		t.Errorf("%v %s", after.Mode(), text)
	}
}

func TestSettingsThatCannotBeEditedAreRefused(t *testing.T) {
	for text, want := range map[string]string{`{"key": "secret" x}`: "not valid JSON", "[]": "not a JSON object", `{"hooks": 1}`: "not an object",
		`{"hooks": {"Stop": {}}}`: "not a list"} {
		_, err := Named("claude").Install(newFile(t, "settings.json", text), command)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestCodexsBypassesAreClosedUnlessTheUserChose(t *testing.T) {
	const later = "\n[hooks.state]\n"
	for text, closed := range map[string]bool{"": true, "model = 'm'\n[features] # mine\nx = true\n[b]\n": true, "\ufeff[a]\r\nb = 1\r\n": true,
		"web_search = 'live'\n": false, "features = {x = true}\n": false} {
		config := newFile(t, "config.toml", text)
		i := Installation{Host: Named("codex"), File: filepath.Join(filepath.Dir(config), "hooks.json")}
		changes, err := i.Host.CloseBypasses(i.File)
		written := apply(t)(changes[0], err).After
		if err := i.CheckBypasses(); (err == nil) != closed || !bytes.Equal(withoutBypasses(written), written) {
			t.Errorf("%v\n%s", err, written)
		}
		must(t, os.WriteFile(config, append(written, later...), 0))
		if changes, _ = i.Host.ReopenBypasses(i.File); string(changes[0].After) != text+later {
			t.Errorf("%q became %q", text, changes[0].After)
		}
	}
}

func TestAMissingProgramStopsCallsAloudAndNothingElse(t *testing.T) {
	for _, h := range Hosts {
		for event, want := range map[string]int{h.prompt: 2, h.call: 2, h.news[0]: 0} {
			shell := exec.Command("sh", "-c", h.entry(event, command.line(h), want == 2).Command)
			said, _ := shell.CombinedOutput()
			if shell.ProcessState.ExitCode() != want || !bytes.Contains(said, []byte(command.Program)) {
				t.Errorf("%s %s: %v %s", h.Name, event, shell.ProcessState, said)
			}
		}
	}
	if hookclient.Deadline >= Timeout {
		t.Error("a host would give up on the hook first")
	}
}

func FuzzEditedSettingsStayValid(f *testing.F) {
	for _, text := range layouts {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		h := Named("claude")
		once, err := h.withHooks(text, command)
		if err != nil {
			return
		}
		twice, err := h.withHooks(once, command)
		must(t, err)
		undone, err := h.withoutHooks(once, command.Program)
		must(t, err)
		if _, err := parseSettings(undone); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("%v\n%s\n%s", err, twice, undone)
		}
	})
}
