package task_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/broker/task"
)

// The model keeps the names that were read, and those that an approving person has seen.
func TestNoMailLeavesWithAReadThatNobodySaw(t *testing.T) {
	sentAfterLooking := 0
	rapid.Check(t, func(t *rapid.T) {
		w := activeWorld(t, task.Interactive, "", `[{tool: find, explore: true, arguments: {who: {any: true}}},
 {tool: mail, arguments: {to: {one_of: [ann@acme.test]}}}]`)
		var read []string
		seenForTask, seenForCall := "", map[string]string{}
		t.Repeat(map[string]func(*rapid.T){
			"look": func(t *rapid.T) {
				who := fmt.Sprint("person", rapid.IntRange(1, 4).Draw(t, "who"))
				if w.must(w.check("find", `{"who":"`+who+`"}`)).Decision.Decision == task.Allow {
					read = append(read, who)
				}
			},
			"mail": func(t *rapid.T) {
				to, body := rapid.SampledFrom([]string{"ann", "bob"}).Draw(t, "to"), rapid.IntRange(1, 2).Draw(t, "body")
				check := w.check("mail", fmt.Sprintf(`{"to":"%s@acme.test","body":"%d"}`, to, body))
				if w.must(check).Decision.Decision != task.Allow || len(read) == 0 {
					return
				}
				sentAfterLooking++
				if slices.ContainsFunc(read, func(who string) bool { return !strings.Contains(seenForTask+seenForCall[check.Attempt.Hash], who) }) {
					t.Fatalf("a mail left after %v, and the user saw %q", read, seenForTask)
				}
			},
			"answer": func(t *rapid.T) {
				waiting := slices.IndexFunc(w.task.Approvals, func(a task.Approval) bool { return a.Status == task.Pending })
				if waiting < 0 {
					t.Skip()
				}
				asked := w.task.Approvals[waiting]
				answer := w.verdict(asked.ID, task.Approve)
				answer.Verdict.Scope = rapid.SampledFrom([]string{task.ScopeOnce, task.ScopeTask}).Draw(t, "scope")
				w.must(answer)
				w.must(w.written())
				seenForCall[asked.Permissions[0].Exact] += fmt.Sprint(asked.Call.Read)
				if answer.Verdict.Scope == task.ScopeTask {
					seenForTask += fmt.Sprint(asked.Call.Read)
				}
			},
		})
	})
	if sentAfterLooking < 20 {
		t.Errorf("only %d mails left after looking around", sentAfterLooking)
	}
}

func TestNoSideDoorReadsWithoutAMark(t *testing.T) {
	for _, c := range []struct {
		tool, arguments string
		want            task.Answer
	}{
		{"patch", `{"file":"/w/app/a.go","dry":true}`, task.Allow},
		{"patch", `{"file":"/w/todo.md"}`, task.Allow},
		{"patch", `{"file":"/w/hr/pay.md","dry":true}`, task.Wait},
		{"patch", `{"file":"/w/hr/pay.md"}`, task.Wait},
		{"inbox", `{"to":"ann@acme.test"}`, task.Allow},
		{"keys", `{"to":"ann@acme.test"}`, task.Wait},
	} {
		w := activeWorld(t, task.Interactive, "auto_approve: [read]", `[{tool: patch, arguments: {file: {under: /w, one_of: [/w/todo.md]}}},
 {tool: open, arguments: {file: {under: /w/app}}},`+mailAnnOnce[1:])
		first := w.must(w.check(c.tool, c.arguments)).Decision.Decision
		if then := w.must(w.mail("ann@acme.test")).Decision.Decision; first != task.Allow || then != c.want {
			t.Errorf("%s %s: got %s, and then %s for the mail", c.tool, c.arguments, first, then)
		}
	}
}
