package console_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
)

func TestOneUserNeverSeesAnothersTask(t *testing.T) {
	o := start(t, "")
	tab := o.tab("bob")
	annes := o.propose()
	o.ask("bob", "Assistant", "Bob's own Website job", ambiguous)
	tab.Shows("Bob's own")
	tab.Lacks("Summarise")
	for page, text := range map[string]string{
		"tasks?q=website": "Bob's own", "tasks?user=anne": "No task matches", "revoke?user=anne": "Nothing to revoke",
		"tasks/" + annes.ID: "Not found", "approvals/" + annes.ApprovalID: "Not found", "overview": "You can’t do that",
	} {
		tab.Visit(o.URL + "/console/" + page)
		tab.Shows(text)
		tab.Lacks("Summarise")
	}
	bob := o.visitor("bob")
	form := url.Values{"proof": {bob.proof()}, "answer": {"deny"}}
	bob.send("approvals/"+annes.ApprovalID, form).want(t, http.StatusNotFound, "Not found")
	bob.send("tasks/"+annes.ID+"/revoke", form).want(t, http.StatusNotFound, "Not found")
	bob.send("revoke?user=anne", form).want(t, http.StatusOK, "Revoked 0 tasks")
	o.wantStatus(annes, task.PendingApproval)
}

func TestAnAdminRevokesAllOfAUserAfterConfirming(t *testing.T) {
	o := start(t, "")
	active, waiting, bobs := o.running(), o.propose(), o.ask("bob", "Assistant", "Tell ops", ambiguous)
	tab := o.tab("admin")
	tab.Click("[href$=overview]")
	tab.Click("[name=user]")
	tab.Press("anne\r")
	tab.Shows("This ends 2 live tasks of the user anne")
	o.wantStatus(active, task.Active)
	tab.Click(".danger")
	tab.Shows("Revoked 2 tasks")
	o.wantStatus(active, task.Revoked)
	o.wantStatus(waiting, task.Revoked)
	o.wantStatus(bobs, task.PendingApproval)
}

var tags = regexp.MustCompile(`(<[^>]*>|\s)+`)

// wantText looks for words on a page, whatever markup lies between them.
func (r reply) wantText(t *testing.T, texts ...string) {
	t.Helper()
	r.html = html.UnescapeString(tags.ReplaceAllString(r.html, " "))
	for _, text := range texts {
		r.want(t, http.StatusOK, text)
	}
}

func TestTheOverviewCountsDecisionsAndFrequentEscalations(t *testing.T) {
	o := start(t, "")
	for range 2 {
		created := o.running()
		o.Expect(task.Allow, created, post)
		o.Expect(task.Wait, created, hijack)
	}
	admin := o.visitor("admin")
	for _, over := range []string{"day", "week", "month"} {
		admin.get("overview?over="+over).want(t, http.StatusOK, `<rect class="escalated"`).
			wantText(t, "4 Allowed 0 Denied 2 Asked a person", "send_email by Assistant", "outside the task's plan. 2 calls")
	}
}

func TestASearchKeepsItsWordsFromPageToPage(t *testing.T) {
	o := start(t, "")
	o.propose()
	for i := range 26 {
		o.ask("bob", "", fmt.Sprintf("Invoice %d.", i), ambiguous)
	}
	admin := o.visitor("admin")
	first := admin.get("tasks?q=invoice").want(t, http.StatusOK, "Invoice 25.")
	older := regexp.MustCompile(`href="/console/([^"]+)">Older tasks`).FindStringSubmatch(first.html)[1]
	if last := admin.get(html.UnescapeString(older)).want(t, http.StatusOK, "Invoice 0."); strings.Count(last.html, "/console/tasks/t_") != 1 {
		t.Errorf("the last page should hold one task:\n%s", last.html)
	}
}

func TestShadowModeShowsOnEveryPageWithWhatItLetThrough(t *testing.T) {
	o := start(t, "policy: {agents: {Assistant: {shadow: true}, Clerk: {}}}")
	created := o.propose()
	o.Expect(task.Allow, created, hijack)
	admin := o.visitor("admin")
	for _, page := range []string{"", "tasks", "tasks/" + created.ID, "overview", "shadow", "revoke?user=anne"} {
		admin.get(page).wantText(t, "Shadow mode is on for Assistant")
	}
	admin.get("nowhere").want(t, http.StatusNotFound, "Shadow mode is on")
	o.stranger().get("").wantText(t, "Shadow mode is on for some agents")
	o.visitor("anne").get("shadow").wantText(t, "Would have asked about send_email to: eve@outsider.example")
	o.visitor("bob").get("shadow").wantText(t, "Nothing so far")
}
