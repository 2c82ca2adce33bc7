package hook_test

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/api/hook"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

type object = map[string]any

// agent is Claude Code in one conversation of anne's.
type agent struct {
	*rt.Remit
	t            *testing.T
	home, folder string
	token        string
	conversation string
	calls        int
	// onTerminal lets the host's own prompt reach a person.
	onTerminal bool
	// notices gets the link of each desktop notice.
	notices chan string
}

// start runs a Remit with more keys in its hooks block, and more config.
func start(t *testing.T, hooks, config string) *agent {
	root, err := filepath.EvalSymlinks(t.TempDir())
	rt.Must(t, err)
	a := &agent{t: t, home: filepath.Join(root, "home"), folder: filepath.Join(root, "home", "app"), conversation: "one", notices: make(chan string, 100)}
	t.Setenv("HOME", a.home)
	for _, name := range []string{"app/main.go", "app/docs/a.md", "app/.env", "app/.claude/settings.json", "taxes/2026.txt"} {
		rt.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(a.home, name)), 0o700))
		rt.Must(t, os.WriteFile(filepath.Join(a.home, name), nil, 0o600))
	}
	if hooks == "" {
		hooks = "wait: 1ms"
	}
	a.Remit = rt.Start(t, rt.Options{Config: "hooks: {user: anne, " + hooks + "}\n" + config})
	a.Hooks.Notify = func(_ context.Context, _, link string) bool { a.notices <- link; return true }
	token, err := os.ReadFile(filepath.Join(a.Dir, "data", "hook-token"))
	rt.Must(t, err)
	a.token = string(token)
	return a
}

func (a *agent) path(name string) string { return filepath.Join(a.folder, name) }

func (a *agent) post(token string, body []byte) (status int, output string) {
	req, err := http.NewRequest(http.MethodPost, a.URL+"/hooks/claude", bytes.NewReader(body))
	rt.Must(a.t, err)
	req.Header.Set("Authorization", "Bearer "+token)
	if a.onTerminal {
		req.Header.Set(hook.VariablesHeader, "CLAUDE_CODE_ENTRYPOINT=cli")
	}
	res, err := http.DefaultClient.Do(req)
	rt.Must(a.t, err)
	defer res.Body.Close()
	printed, err := io.ReadAll(res.Body)
	rt.Must(a.t, err)
	return res.StatusCode, string(printed)
}

func (a *agent) send(event string, more object) string {
	a.t.Helper()
	input := object{"hook_event_name": event, "session_id": a.conversation, "cwd": a.folder, "permission_mode": "default"}
	maps.Copy(input, more)
	body, err := json.Marshal(input)
	rt.Must(a.t, err)
	status, output := a.post(a.token, body)
	if status != http.StatusOK {
		a.t.Fatalf("%s: %d %s", event, status, output)
	}
	return output
}

// prompt types a prompt, which is planned as in the YAML. There, APP stands for the workspace.
func (a *agent) prompt(text, plan string) {
	a.t.Helper()
	a.Script(text, strings.ReplaceAll(plan, "APP", a.folder))
	if output := a.send("UserPromptSubmit", object{"prompt": text}); strings.Contains(output, "block") {
		a.t.Fatal(output)
	}
}

func (a *agent) idle() { a.send("Stop", nil) }

// call is one of the host's tools with its input.
type call struct {
	tool  string
	input object
}

func (a *agent) read(name string) call { return call{"Read", object{"file_path": a.path(name)}} }

func (a *agent) write(name string) call {
	return call{"Write", object{"file_path": a.path(name), "content": "new"}}
}

func shell(line string) call { return call{"Bash", object{"command": line}} }

func fetch(url string) call { return call{"WebFetch", object{"url": url, "prompt": "Sum it up."}} }

func (a *agent) fields(c call) object {
	return object{"tool_name": c.tool, "tool_input": c.input, "tool_use_id": fmt.Sprint("call", a.calls)}
}

// expect tries a call. Want is allow, ask, Pending, Denied, or "" when the host is left to decide.
func (a *agent) expect(want string, c call) (reason string) {
	a.t.Helper()
	a.calls++
	var output struct {
		Specific struct {
			Decision string `json:"permissionDecision"`
			Reason   string `json:"permissionDecisionReason"`
		} `json:"hookSpecificOutput"`
	}
	if printed := a.send("PreToolUse", a.fields(c)); printed != "" {
		rt.Must(a.t, json.Unmarshal([]byte(printed), &output))
	}
	got, reason := output.Specific.Decision, output.Specific.Reason
	if got != want && (got != "deny" || want == "" || !strings.HasPrefix(reason, want)) {
		a.t.Fatalf("%v: got %q (%s), want %q", c, got, reason, want)
	}
	return reason
}

// ran reports the result of the latest call.
func (a *agent) ran(c call, result any) {
	fields := a.fields(c)
	fields["tool_response"] = result
	a.send("PostToolUse", fields)
}

func (a *agent) tasks() []task.View {
	return rt.Collect(a.t, a.Anne.Tasks(a.t.Context(), task.Query{}))
}

func (a *agent) waiting() []task.ApprovalView {
	return rt.Collect(a.t, a.Anne.Approvals(a.t.Context(), task.Query{Status: string(task.Pending)}))
}

func (a *agent) approveLatest(scope string) {
	a.Decide(a.waiting()[0].ID, task.Verdict{Decision: task.Approve, Scope: scope})
}

const edits = "[{tool: host_edit_files, serves: Fix, arguments: {paths: {under: APP}}}]"
