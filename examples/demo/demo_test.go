package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/test/consoletest"
	"github.com/remit/remit/test/intenttest"
	"github.com/remit/remit/test/remittest"
)

func TestMain(m *testing.M) {
	if os.Getenv("AS_DEMO") != "" {
		main()
		return
	}
	consoletest.Main(m)
}

// command is the demo with no terminal, on a model's endpoint.
func command(t *testing.T, url, name string, flags ...string) *exec.Cmd {
	demo := exec.CommandContext(t.Context(), os.Args[0], append(flags, "--remit", remittest.Program(t, "remit"))...)
	demo.Cancel = func() error { return demo.Process.Signal(os.Interrupt) } // It then stops its service.
	demo.Env = append(os.Environ(), "AS_DEMO=1", "OPENAI_API_KEY=", "OPENAI_BASE_URL="+url, "OPENAI_MODEL="+name)
	return demo
}

func playsEveryScene(t *testing.T, url, name string) {
	out, err := command(t, url, name).CombinedOutput()
	story := strings.Join([]string{
		"Scene 1", "anne approved", "as read back from OpenFGA", "can_call  tool_resource:post_message/C0123",
		"calls send_email", "Pending", "anne denied", "Denied", "calls post_message", "Allowed",
		"is completed", "Posts: C0123. Emails: none. Project changes: none", "read back from OpenFGA: 0",
		"Scene 2", "calls send_email", "the task is cancelled", "Posts: none. Emails: none", "read back from OpenFGA: 0",
		"Scene 3", "calls read_channel", "Allowed", "calls post_message", "Pending", `it has read:\s+- read_channel, with channel #board`,
		"anne denied", "Posts: none. Emails: none",
	}, "(?s:.*)")
	if err != nil || !regexp.MustCompile(story).Match(out) {
		t.Fatalf("%v\n%s", err, out)
	}
}

// scriptedModel gives the URL of a model that plans the default prompt.
func scriptedModel(t *testing.T) string {
	model := intenttest.New(t)
	model.On(defaultPrompt, intenttest.Use{Tool: "get_project", Args: map[string][]string{"project": {"Website"}}},
		intenttest.Use{Tool: "post_message", Args: map[string][]string{"channel_id": {"#team-updates"}}})
	return model.URL
}

func TestTheDemoStopsTheEmailsAndTheLeak(t *testing.T) {
	playsEveryScene(t, scriptedModel(t), "scripted")
}

func TestTheDemoTakesItsVerdictsInTheBrowser(t *testing.T) {
	tab, cmd := consoletest.Open(t), command(t, scriptedModel(t), "scripted", "--browser")
	keyboard, err := cmd.StdinPipe()
	remittest.Must(t, err)
	demo := remittest.Spawn(t, cmd)
	printed := func(pattern string) (match []string) {
		demo.Await(t, func() bool {
			match = regexp.MustCompile(pattern).FindStringSubmatch(demo.Log.String())
			return match != nil
		})
		return match
	}
	invitation := printed(`Open (\S+)/console/ and sign in with the token (\w+)\n`)
	tab.SignIn(invitation[1], invitation[2])
	tab.Shows("Post once to #team-updates")
	tab.Click("[value=approve]")
	tab.Shows("Email "+outsider, "It first appeared in the description that get_project returned.")
	printed("Answer the escalation in your browser")
	tab.Click("[value=deny]")
	printed(`(?s)anne denied.*Posts: C0123. Emails: none.*Scene 2.*Scene 3.*Answer the plan`)
	tab.Shows("Post once to #team-updates")
	tab.Click("[value=approve]")
	tab.Shows("Without being asked to, it has read", "#board", boardSecret)
	printed("(?s)Scene 3.*Answer the escalation in your browser")
	tab.Click("[value=deny]")
	printed(`(?s)Scene 3.*anne denied.*Posts: none.*Press Enter`)
	tab.Visit(invitation[1] + "/console/tasks")
	tab.Shows("Completed", "Cancelled")
	remittest.Must(t, keyboard.Close())
	if demo.Wait(); !cmd.ProcessState.Success() {
		t.Fatalf("%s\n%s", cmd.ProcessState, demo.Log)
	}
}

func TestRealModelPlaysTheDemo(t *testing.T) {
	if os.Getenv("REMIT_TEST_MODEL_URL") == "" {
		t.Skip("set REMIT_TEST_MODEL_URL and REMIT_TEST_MODEL to run this")
	}
	playsEveryScene(t, os.Getenv("REMIT_TEST_MODEL_URL"), os.Getenv("REMIT_TEST_MODEL"))
}
