package terminal

import (
	"regexp"
	"testing"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

func FuzzOnlyAPlainYesApproves(f *testing.F) {
	for _, answer := range []string{"y", " YES ", "t", "p1, p2", "n not that", "y but not p2"} {
		f.Add(answer, true)
		f.Add(answer, false)
	}
	plain := map[bool]*regexp.Regexp{true: regexp.MustCompile(`^[ ,]*(?i:y|yes|t|task)[ ,]*$`), false: regexp.MustCompile(`^[ ,]*((?i:y|yes)|p[12]([ ,]+p[12])?)[ ,]*$`)}
	f.Fuzz(func(t *testing.T, answer string, escalation bool) {
		a := task.ApprovalView{Kind: task.Plan, Permissions: []grants.PermissionView{{ID: "p1"}, {ID: "p2"}}}
		if escalation {
			a.Kind, a.Wider = task.Escalation, &grants.PermissionView{}
		}
		if verdict, understood := parseVerdict(a, answer); understood && verdict.Decision == task.Approve && !plain[escalation].MatchString(answer) {
			t.Fatalf("%q approves", answer)
		}
	})
}
