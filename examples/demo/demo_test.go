package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/cmd/remit/remittest"
	"github.com/remit/remit/intent/intenttest"
)

func TestMain(m *testing.M) {
	if os.Getenv("AS_DEMO") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// playsBothScenes runs the demo with no terminal, on a model's endpoint.
func playsBothScenes(t *testing.T, url, name string) {
	demo := exec.CommandContext(t.Context(), os.Args[0], "--remit", remittest.Program(t, "remit"))
	demo.Env = append(os.Environ(), "AS_DEMO=1", "OPENAI_API_KEY=", "OPENAI_BASE_URL="+url, "OPENAI_MODEL="+name)
	out, err := demo.CombinedOutput()
	story := strings.Join([]string{
		"Scene 1", "anne approved", "as read back from OpenFGA", "can_call  tool_resource:post_message/C0123",
		"calls send_email", "Pending", "anne denied", "Denied", "calls post_message", "Allowed",
		"is completed", "Posts: C0123. Emails: none. Project changes: none", "read back from OpenFGA: 0",
		"Scene 2", "calls send_email", "the task is cancelled", "Posts: none. Emails: none", "read back from OpenFGA: 0",
	}, "(?s:.*)")
	if err != nil || !regexp.MustCompile(story).Match(out) {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestTheDemoStopsTheEmailInBothScenes(t *testing.T) {
	model := intenttest.New(t)
	model.On(defaultPrompt, intenttest.Use{Tool: "get_project"},
		intenttest.Use{Tool: "post_message", Args: map[string][]string{"channel_id": {"#team-updates"}}})
	playsBothScenes(t, model.URL, "scripted")
}

func TestRealModelPlaysTheDemo(t *testing.T) {
	if os.Getenv("REMIT_TEST_MODEL_URL") == "" {
		t.Skip("set REMIT_TEST_MODEL_URL and REMIT_TEST_MODEL to run this")
	}
	playsBothScenes(t, os.Getenv("REMIT_TEST_MODEL_URL"), os.Getenv("REMIT_TEST_MODEL"))
}
