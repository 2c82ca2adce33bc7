package hook_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	rt "github.com/remit/remit/test/remittest"
)

func TestCodexsOwnQuestionIsSparedOnlyForACallThatRemitAllowed(t *testing.T) {
	a := start(t, "", "")
	send := func(event, fields string) string {
		body := fmt.Sprintf(`{"hook_event_name": %q, "session_id": "one", "cwd": %q, %s}`, event, a.folder, fields)
		req, err := http.NewRequest(http.MethodPost, a.URL+"/hooks/codex", strings.NewReader(body))
		rt.Must(t, err)
		req.Header.Set("Authorization", "Bearer "+a.token)
		res, err := http.DefaultClient.Do(req)
		rt.Must(t, err)
		defer res.Body.Close()
		printed, err := io.ReadAll(res.Body)
		rt.Must(t, err)
		return string(printed)
	}
	a.Script("Look up Website", "[{tool: get_project, arguments: {project: {one_of: [Website]}}}]")
	send("UserPromptSubmit", `"prompt": "Look up Website"`)
	a.approveLatest("")
	for call, spared := range map[string]bool{
		`"tool_name": "mcp__catalog__get_project", "tool_input": {"project": "Website"}`: true,
		`"tool_name": "mcp__other__get_project", "tool_input": {"project": "Website"}`:   false,
	} {
		if printed := send("PermissionRequest", call); printed != "" {
			t.Errorf("before it was checked, %s got %s", call, printed)
		}
		send("PreToolUse", call+`, "tool_use_id": "c1"`)
		if printed := send("PermissionRequest", call); strings.Contains(printed, `"behavior":"allow"`) != spared {
			t.Errorf("%s got %q", call, printed)
		}
	}
}
