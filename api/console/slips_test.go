package console_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
)

var screens = map[string][2]int64{"desktop": {1280, 900}, "phone": {390, 844}}

func in(created task.Created, selector string) string {
	return "#" + created.ApprovalID + " " + selector
}

// tapTwice taps a button, and after a gap taps whatever the page then has at a target.
// It reports whether the second tap came soon enough to be a slip, which on a busy machine it may not.
func tapTwice(tab *consoletest.Tab, button string, gap time.Duration, target string) (inTime bool) {
	tab.Until("window.firstPage = true")
	point := tab.Aim(button)
	first := time.Now()
	tab.ClickAt(point)
	tab.Until("!window.firstPage")
	time.Sleep(gap - time.Since(first))
	tab.ClickAt(consoletest.Eval[[]float64](tab, fmt.Sprintf(`((e) => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(document.querySelector(%q))`, target)))
	return consoletest.Eval[bool](tab, `performance.now() - performance.getEntriesByType("navigation")[0].responseEnd < 700`)
}

// onEachScreen runs a test for each screen, with a quick and a slow double tap.
func onEachScreen(t *testing.T, test func(o office, tab *consoletest.Tab, gap time.Duration)) {
	for name, size := range screens {
		for _, gap := range []time.Duration{120 * time.Millisecond, 450 * time.Millisecond} {
			t.Run(fmt.Sprint(name, " ", gap), func(t *testing.T) {
				o := start(t, "")
				tab := o.tab("anne")
				tab.Screen(size[0], size[1], "light")
				test(o, tab, gap)
			})
		}
	}
}

func TestADoubleTapOnApproveLeavesTheNextCardWaiting(t *testing.T) {
	onEachScreen(t, func(o office, tab *consoletest.Tab, gap time.Duration) {
		first, second, third := o.propose(), o.propose(), o.propose()
		tab.Has(in(third, approve))
		if !tapTwice(tab, in(first, approve), gap, in(second, approve)) {
			o.t.Skip("the machine is too busy to tap twice in time")
		}
		tab.Click(in(third, deny))
		tab.Shows("Denied.")
		o.wantStatus(first, task.Active)
		o.wantStatus(second, task.PendingApproval)
	})
}

func TestADoubleTapOnApproveDoesNotRevoke(t *testing.T) {
	onEachScreen(t, func(o office, tab *consoletest.Tab, gap time.Duration) {
		created := o.propose()
		tab.Visit(o.URL + "/console/tasks/" + created.ID)
		if !tapTwice(tab, approve, gap, ".danger") {
			o.t.Skip("the machine is too busy to tap twice in time")
		}
		tab.Aim(".danger")
		o.wantStatus(created, task.Active)
	})
}

func TestDecidingOneCardKeepsWhatWasEnteredOnTheOthers(t *testing.T) {
	o := start(t, "")
	first, second, third := o.propose(), o.propose(), o.ask("anne", "", "Tell ops", ambiguous)
	tab := o.tab("anne")
	tab.Screen(390, 844, "light")
	tab.Click(in(second, "[name=keep][value=p2]"))
	tab.Click(in(second, ".reason summary"))
	tab.Click(in(second, "[name=reason]"))
	tab.Press("Not in public")
	tab.Click(in(third, "[value=D0302]"))
	tab.Click(in(first, approve))
	tab.Shows("Approved.", "Approve 2 of 3")
	tab.Aim(in(second, "[name=reason]"))
	tab.Screenshot("kept-entries")

	tab.Click(in(third, approve))
	tab.Shows("Approved. The plan for “Tell ops”.")
	o.Expect(task.Allow, third, rt.Call("", "post_message", `{"channel_id":"D0302"}`))

	tab.Visit(o.URL + "/console/tasks/" + second.ID)
	tab.Click(approve)
	tab.Shows("Not in public")
	o.Expect(task.Allow, second, read)
	o.Expect(task.Wait, second, post)
}

func TestSigningOutForgetsWhatWasEntered(t *testing.T) {
	o := start(t, "")
	o.propose()
	tab := o.tab("anne")
	tab.Click("[name=keep][value=p2]")
	tab.Click(".account button")
	tab.Has(".page-sign-in")
	tab.SignIn(o.URL, rt.Token("admin"))
	tab.Has("[name=keep][value=p2]:checked")
}

func TestEnterOnATickAChoiceOrAReasonDecidesNothing(t *testing.T) {
	o := start(t, "")
	created, tab := o.ask("anne", "", "Tell ops", ambiguous), o.tab("anne")
	for _, step := range [][2]string{
		{"[name=keep]", "\r"}, {"[type=radio]", " \r"}, {".reason summary", "\r"}, {"[name=reason]", "Yes\rplease"}, {approve, "\r"},
	} {
		tab.TabTo(step[0])
		o.wantStatus(created, task.PendingApproval)
		tab.Press(step[1])
	}
	tab.Shows("Approved.")
	o.wantStatus(created, task.Active)
}
