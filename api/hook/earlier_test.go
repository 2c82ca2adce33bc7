package hook_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

func TestAQuestionShowsEarlierPromptsAndWhatWasUntickedInThem(t *testing.T) {
	a := start(t, "", "")
	const first = "Read the release notes at https://example.com/notes"
	a.prompt(first, `[{tool: host_fetch_page, arguments: {url: {one_of: ["https://example.com/notes"]}}}]`)
	a.Decide(a.waiting()[0].ID, task.Verdict{Decision: task.Approve, Permissions: []string{}})
	a.idle()
	a.prompt("yes go on", "[]")
	a.expect("Pending", fetch("https://example.com/notes"))
	asked := a.waiting()[0]
	if asked.Prompt != "yes go on" || !slices.Equal(asked.Earlier, []string{first}) {
		t.Errorf("the question shows %q after %q", asked.Prompt, asked.Earlier)
	}
	warnings := asked.Permissions[0].Warnings
	if !slices.ContainsFunc(warnings, func(w grants.Warning) bool {
		return w.Code == grants.DeclinedTool && strings.Contains(w.Text, "unticked")
	}) {
		t.Errorf("its warnings are %v", warnings)
	}
}
