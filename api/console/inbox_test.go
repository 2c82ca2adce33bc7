package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// lacks fails the test if one of the texts is in the page.
func (r reply) lacks(t *testing.T, texts ...string) reply {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(r.html, text) {
			t.Errorf("%s has %q:\n%s", r.Request.URL, text, r.html)
		}
	}
	return r
}

func (o office) followUp(created task.Created, text, plan string) task.View {
	o.t.Helper()
	o.Script(text, plan)
	_, err := o.Orchestrator.AddMessage(o.t.Context(), created.ID, text)
	rt.Must(o.t, err)
	return o.Task(created.ID)
}

func TestARequestDecidedElsewhereSaysByWhomAndKeepsTheTypedReason(t *testing.T) {
	for _, others := range []int{1, 29} {
		t.Run(fmt.Sprint(others, " others"), func(t *testing.T) {
			o := start(t, "")
			created := o.propose()
			for range others {
				o.ask("anne", "", "Tell ops", ambiguous)
			}
			tab := o.tab("anne")
			tab.Screen(900, 1100, "light")
			tab.Click(in(created, ".reason summary"))
			tab.Click(in(created, "[name=reason]"))
			tab.Press("Not in pub")
			_, err := o.Admin.Decide(t.Context(), created.ApprovalID, task.Verdict{Decision: task.Approve})
			rt.Must(t, err)
			tab.Shows("admin has decided this. Approved.", "What you entered here was not sent.")
			tab.Press("lic")
			tab.Until(fmt.Sprintf(`document.querySelector(%q).value === "Not in public"`, in(created, "textarea")))
			tab.Until(fmt.Sprintf(`!document.querySelector(%q)`, in(created, ":is(.deadline, [name=answer])")))
			tab.Screenshot(fmt.Sprint("decided-elsewhere-", others))
			tab.Click(".dismiss")
			tab.Lacks("has decided this")
		})
	}
}

func TestTheInboxGivesATotalAndTheNearestDeadlineFirst(t *testing.T) {
	o := start(t, "policy: {agents: {Assistant: {}, Hurried: {approval_timeout: 2m}}}")
	var all []task.Created
	for i := range 29 {
		all = append(all, o.ask("anne", "Assistant", fmt.Sprintf("Job %d.", i), ambiguous))
	}
	o.ask("anne", "Hurried", "The urgent job.", ambiguous)
	anne := o.visitor("anne")
	first := anne.get("").want(t, http.StatusOK, "<title>(30) Inbox").lacks(t, "Job 24.")
	first.wantText(t, "30 requests waiting", "This page has 1 to 25.", "Job 23.")
	if urgent := strings.Index(first.html, "The urgent job."); urgent < 0 || urgent > strings.Index(first.html, "Job 0.") {
		t.Error("the urgent job is not the first")
	}
	anne.get("?skip=25").lacks(t, "Job 23.", "Less urgent").wantText(t, "This page has 26 to 30.", "Job 24.", "More urgent requests")
	for _, created := range all[24:] {
		o.Decide(created.ApprovalID, task.Verdict{Decision: task.Reject})
	}
	anne.get("?skip=25").lacks(t, "Nothing is waiting").wantText(t, "25 requests waiting", "The urgent job.")
	anne.get("?skip=-1").want(t, http.StatusUnprocessableEntity, "must be a number")
	o.visitor("bob").get("").wantText(t, "Nothing is waiting")
}

func TestChoosingNoneSaysThatTheLineWasDroppedUntilTheNextRequestComes(t *testing.T) {
	o := start(t, "")
	o.ask("anne", "", "Tell ops", ambiguous)
	tab := o.tab("anne")
	tab.Click("[type=radio][value='']")
	tab.Shows("Approve 0 of 1")
	tab.Click(approve)
	tab.Shows("Approved 0 of 1. The plan for “Tell ops”.", "Dropped, since none of the matches was chosen: Post")
	tab.Screenshot("none-of-these")
	o.propose()
	tab.Has(".card")
	tab.Lacks("Approved")
}

func TestAQuestionAfterAFollowUpShowsTheWholeRequestAndWhatWasUnticked(t *testing.T) {
	o := start(t, "")
	created := o.propose()
	o.Decide(created.ApprovalID, task.Verdict{Decision: task.Approve, Permissions: []string{"p1", "p3"}})
	for i := range 6 {
		o.followUp(created, fmt.Sprint("Aside ", i), "[]")
	}
	o.followUp(created, "yes go on", "[]")
	asked, err := o.Anne.Approval(t.Context(), o.Expect(task.Wait, created, post).ApprovalID)
	rt.Must(t, err)
	const unticked = "Earlier, anne unticked this tool in a plan: “Post"
	o.visitor("anne").get("").lacks(t, "Aside 1").wantText(t, "You said earlier "+prompt+" 2 more messages Aside 2", "Aside 5 You then asked yes go on", unticked)
	for _, text := range []string{"anne said earlier: " + prompt, "anne asked: yes go on", unticked} {
		if shown := terminal.Approval(asked); !strings.Contains(shown, text) {
			t.Errorf("the terminal lacks %q:\n%s", text, shown)
		}
	}
	o.Decide(asked.ID, task.Verdict{Decision: task.Reject})
	o.Expect(task.Wait, created, hijack)
	o.visitor("anne").get("").lacks(t, "unticked")
}

func TestAQuestionLeavesTheInboxOnceItsCallHasRun(t *testing.T) {
	for name, allow := range map[string]func(office, task.Created){
		"under a follow-up": func(o office, created task.Created) {
			o.Decide(o.followUp(created, "Read Payroll", `[{tool: get_project, arguments: {project: {one_of: [Payroll]}}}]`).ApprovalID, task.Verdict{Decision: task.Approve})
		},
		"as a standing tool": func(o office, _ task.Created) { o.reconfigure("policy: {standing_tools: [get_project]}") },
		"looking around":     func(o office, _ task.Created) { o.reconfigure("policy: {auto_approve: [read]}") },
		"in shadow mode":     func(o office, _ task.Created) { o.reconfigure("policy: {shadow: true}") },
	} {
		t.Run(name, func(t *testing.T) {
			o := start(t, "")
			created, call := o.running(), rt.Call("", "get_project", `{"project":"Payroll"}`)
			o.Expect(task.Wait, created, call)
			allow(o, created)
			o.Expect(task.Allow, created, call)
			o.visitor("anne").get("").wantText(t, "Nothing is waiting")
		})
	}
}

func TestARepeatOfAnEarlierCallLeavesTheQuestionAboutASecondOne(t *testing.T) {
	o := start(t, "")
	created, first := o.running(), post
	first.CallID = "first"
	o.Expect(task.Allow, created, first)
	o.Expect(task.Wait, created, post)
	o.Expect(task.Allow, created, first)
	o.visitor("anne").get("").wantText(t, "1 request waiting")
}

func TestRevokeAllCountsExactlyAndSaysWhoseTasksGoOn(t *testing.T) {
	o := start(t, "")
	for i := range 57 {
		o.ask([]string{"bob", "anne"}[i%2], "Assistant", "Tell ops", ambiguous)
	}
	anne, admin := o.visitor("anne"), o.visitor("admin")
	admin.get("revoke?agent=Assistant").lacks(t, "Other people").wantText(t, "This ends 57 live tasks")
	anne.get("revoke?agent=Assistant").wantText(t, "This ends your 28 live tasks", "Other people’s tasks go on.")
	done := anne.send("revoke?agent=Assistant", url.Values{"proof": {anne.proof()}})
	done.wantText(t, "Revoked your 28 tasks", "None of your tasks", "Other people’s tasks go on.")

	later := o.propose()
	if done.Request.Method != http.MethodGet {
		t.Fatal("a reload would send the form again")
	}
	anne.get(strings.TrimPrefix(done.Request.URL.String(), anne.url)).lacks(t, "None of").wantText(t, "You now have 1 live task")
	o.wantStatus(later, task.PendingApproval)
}
