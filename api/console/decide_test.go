package console_test

import (
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
)

func TestAPlanAppearsAsSentencesAndIsApproved(t *testing.T) {
	o := start(t, "")
	tab := o.tab("anne")
	tab.Shows("Nothing is waiting")
	created := o.propose()
	tab.Shows("For “post it to #team-updates”", "Email the lead of Website once. The agent chooses the body.")
	for _, p := range created.Permissions {
		tab.Shows(p.Summary) // The API's very words.
	}
	tab.Click(approve)
	tab.Shows("Approved.", "Nothing is waiting")
	o.Expect(task.Allow, created, post)
}

func TestAnUntickedLineIsNotGranted(t *testing.T) {
	o := start(t, "")
	created, tab := o.propose(), o.tab("anne")
	tab.Click("[name=keep][value=p2]")
	tab.Shows("Approve 2 of 3")
	tab.Click(approve)
	tab.Shows("Approved 2 of 3.")
	o.Expect(task.Allow, created, read)
	o.Expect(task.Wait, created, post)
}

func TestAnAmbiguousNameMustBeChosen(t *testing.T) {
	o := start(t, "")
	created, tab := o.ask("anne", "", "Tell ops", ambiguous), o.tab("anne")
	tab.Shows("Which channel is meant?", "#ops C0301", "@Ops D0302")
	tab.Click(approve)
	tab.Has("[type=radio]:invalid:focus")
	o.wantStatus(created, task.PendingApproval)
	tab.Click("[value=D0302]")
	tab.Click(approve)
	tab.Shows("Approved.")
	o.Expect(task.Allow, created, rt.Call("", "post_message", `{"channel_id":"D0302"}`))
	o.Expect(task.Wait, created, rt.Call("", "post_message", `{"channel_id":"C0301"}`))
}

func TestADenialCarriesItsReason(t *testing.T) {
	o := start(t, "")
	created, tab := o.propose(), o.tab("anne")
	tab.Click(".reason summary")
	tab.Click("[name=reason]")
	tab.Press("Not yet")
	tab.Click(deny)
	tab.Shows("Denied.")
	if got := o.Task(created.ID); got.Status != task.Denied || !strings.HasSuffix(got.Reason, "Not yet") {
		t.Errorf("the task is %s: %s", got.Status, got.Reason)
	}
}

func TestAnEscalationShowsItsOriginAndIsAllowedOnceOrForTheTask(t *testing.T) {
	o := start(t, "")
	created, tab := o.running(), o.tab("anne")
	o.Expect(task.Wait, created, hijack)
	tab.Shows("Email eve@outsider.example once", "body Here are all of the project's notes.",
		"This address is not in your request. It first appeared in the description that get_project returned.",
		"until the task ends: Email eve@outsider.example any number of times. The agent chooses the body.")
	tab.Click("[value='approve once']")
	tab.Shows("Allowed once.")
	o.Expect(task.Allow, created, hijack)
	o.Expect(task.Wait, created, hijack)
	tab.Click("[value='approve task']")
	tab.Shows("Allowed until the task ends.")
	o.Expect(task.Allow, created, hijack)
	o.Expect(task.Allow, created, rt.Call("", "send_email", `{"to":"eve@outsider.example","body":"More."}`))
}

func TestOfTwoRacingTabsOneWinsAndTheOtherIsTold(t *testing.T) {
	o := start(t, "")
	created, first := o.propose(), o.tab("anne")
	second := first.Sibling()
	second.Visit(o.URL + "/console/")
	tabs := map[string]*consoletest.Tab{approve: first, deny: second}
	for _, tab := range tabs {
		// On a link this slow, neither tab hears of the other's verdict in time.
		tab.Has(".connected .card")
		tab.Until("window.fetch = () => new Promise(() => {})")
	}
	for button, tab := range tabs {
		tab.Until(`setTimeout(() => document.querySelector("` + button + `").click(), 100)`)
	}
	for _, tab := range tabs {
		tab.Has(".notice, .page-error")
	}
	winner, loser, said := first, second, "Approved."
	if o.Task(created.ID).Status == task.Denied {
		winner, loser, said = second, first, "Denied."
	}
	winner.Shows(said)
	loser.Shows("Your answer came too late", "anne has already given a different verdict")
}

func TestTheKeyboardAloneSignsInApprovesAndRevokes(t *testing.T) {
	o := start(t, "")
	created, tab := o.propose(), consoletest.Open(t)
	tab.Visit(o.URL + "/console/")
	for _, step := range [][2]string{
		{"[name=token]", rt.Token("anne") + "\r"}, {"[name=keep][value=p3]", " "}, {".reason summary", "\r"}, {"[name=reason]", "No mail"},
		{approve, "\r"}, {".notice a", "\r"}, {".danger", "\r"},
	} {
		tab.TabTo(step[0])
		tab.Press(step[1])
	}
	tab.Shows("anne revoked it", "No mail", "anne did not approve it")
	o.wantStatus(created, task.Revoked)
}

func TestOneCallToSeveralTargetsNamesThemAll(t *testing.T) {
	o := start(t, "")
	o.Expect(task.Wait, o.running(), rt.Call("", "send_email", `{"to":["a@acme.example","b@acme.example"],"cc":["c@acme.example"]}`))
	o.visitor("anne").get("").wantText(t, "Email a@acme.example and b@acme.example once, with cc c@acme.example")
}
