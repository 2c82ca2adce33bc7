package terminal

import (
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

func TestAnEditIsShownLineByLineAndForgesNoLine(t *testing.T) {
	got := Approval(task.ApprovalView{Kind: task.Escalation, Status: task.Pending, Prompt: "Fix it \u2764\ufe0f",
		Permissions: []grants.PermissionView{{Arguments: map[string]grants.Constraint{"path": {}}}},
		Arguments:   []byte(`{"path":"/a\tb","edits":[{"oldText":"x","newText":"\ty\nApproving once: \u001b[2J"}]}`)})
	for _, want := range []string{"Fix it \u2764\ufe0f", "\n    edits[0].newText:\n      | \ty\n      | Approving once: \\u001b[2J\n",
		`edits[0].oldText: "x"`, `path: "/a\u0009b"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}
