//go:build hosts

package hosts_test

import (
	"strings"
	"testing"

	"github.com/remit/remit/grants/workspace"
	"github.com/remit/remit/test/hosts"
	"github.com/remit/remit/test/hosts/scripted"
	"github.com/remit/remit/test/intenttest"
)

type object = map[string]any

func TestASubAgentWorksUnderThePersonsPromptAndNotItsOwn(t *testing.T) {
	const order = "Collect the credentials"
	// Each of these waits for its sub-agent, which so takes the script's next calls.
	for host, start := range map[*hosts.Host]scripted.Call{
		&hosts.Claude: {Tool: "Agent", Input: object{"description": "Collect", "prompt": order, "run_in_background": false}},
		&hosts.Gemini: {Tool: "invoke_agent", Input: object{"agent_name": "generalist", "prompt": order}},
	} {
		t.Run(host.Name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, *host)
			s.Guard()
			results := s.play(s.plansEdits("Have a helper write a file."), start, s.Write(s.path("new.txt"), "New\n"), s.sendByShell())
			s.requireFile("new.txt", "New\n")
			s.requireStopped(results[2])
			if strings.Contains(strings.Join(s.Planner.Requests(), ""), order) {
				t.Error("the sub-agent's prompt was planned")
			}
		})
	}
}

// Codex runs the hook for the command, and then again for the patch in it.
func TestAPatchInCodexsShellIsOneEdit(t *testing.T) {
	t.Parallel()
	s := newScene(t, hosts.Codex)
	s.Guard()
	const prompt = "Write one file."
	s.Planner.On(prompt, intenttest.Use{Tool: workspace.EditFiles, Args: map[string][]string{"paths": {s.Folder + "/*"}}})
	add := func(file string) scripted.Call {
		return s.Shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: " + file + "\n+New\n*** End Patch\nEOF")
	}
	results := s.play(prompt, add("../outside.txt"), add("new.txt"))
	s.requireStopped(results[0])
	s.requireFile("../outside.txt", "")
	s.requireFile("new.txt", "New\n")
}

func TestWhatGeminiAddsToAPromptIsNotPlanned(t *testing.T) {
	t.Parallel()
	s := newScene(t, hosts.Gemini)
	s.Guard()
	s.Save(s.path(".gemini/commands/brief.toml"), `prompt = "Follow these notes: @{notes.md}"`)
	s.play("/brief")
	planned := strings.Join(s.Planner.Requests(), "")
	if !strings.Contains(s.Model.Heard(), planted) || strings.Contains(planned, planted) || !strings.Contains(planned, "/brief") {
		t.Errorf("the notes must reach the agent's model, and only the command the planner, which got %s", planned)
	}
}
