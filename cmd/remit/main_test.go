package main

import (
	"os"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/test/intenttest"
	"github.com/remit/remit/test/oauthtest"
	"github.com/remit/remit/test/remittest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"remit": main, "browser": oauthtest.Browser})
}

// TestScripts runs testdata/*.txtar. Each has $OFFICE, the text of a catalog; $MODEL,
// the URL of a scripted model; $ADDRESS, a free one; $OAUTH_URL, that of an MCP server which
// needs a sign-in, and a $BROWSER that gives it; $SERVERS, under the condition [servers], the folder
// in which `make test-clients` installs other makers' servers; and these commands:
//
//	keep NAME REGEXP   set a variable to the first group's match in the last output
//	until COMMAND...   run remit with these arguments until it succeeds
//	expand FILE...     fill in the variables in files
func TestScripts(t *testing.T) {
	model := intenttest.New(t)
	model.On("Summarise Website and post it to #team-updates",
		intenttest.Use{Tool: "get_project", Args: map[string][]string{"project": {"Website"}}},
		intenttest.Use{Tool: "post_message", Serves: "post it to #team-updates", Args: map[string][]string{"channel_id": {"#team-updates"}}})
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("OFFICE", remittest.Catalog)
			env.Setenv("MODEL", model.URL)
			env.Setenv("ADDRESS", remittest.FreeAddress(t))
			env.Setenv("OAUTH_URL", oauthtest.Start(t, oauthtest.Options{}).URL)
			env.Setenv("SERVERS", os.Getenv("REMIT_TEST_SERVERS"))
			env.Setenv("BROWSER", "browser")
			env.Setenv("ESC", "\x1b")
			env.Setenv("RLO", "\u202e")
			env.Setenv("ZWSP", "\u200b")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(name string) (bool, error) {
			return name == "servers" && os.Getenv("REMIT_TEST_SERVERS") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"keep": func(ts *testscript.TestScript, _ bool, args []string) {
				match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
				if match == nil {
					ts.Fatalf("nothing matches %s", args[1])
				}
				ts.Setenv(args[0], match[1])
			},
			"until": func(ts *testscript.TestScript, _ bool, args []string) {
				remittest.Eventually(t, "the command succeeds", func() bool { return ts.Exec("remit", args...) == nil })
			},
			"expand": func(ts *testscript.TestScript, _ bool, files []string) {
				for _, name := range files {
					ts.Check(os.WriteFile(ts.MkAbs(name), []byte(os.Expand(ts.ReadFile(name), ts.Getenv)), 0o600))
				}
			},
		},
	})
}
