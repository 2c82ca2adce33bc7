package console_test

import (
	"testing"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

const inShadow = "policy: {shadow: true}"

func TestTheShadowPageGroupsAllThatEnforcingWouldStop(t *testing.T) {
	o := start(t, inShadow)
	for range 2 {
		o.Expect(task.Allow, o.ask("anne", "<b>Bot</b>", prompt, plan), rt.Call("", "list_channels", `{}`))
	}
	o.ask("stranger", "Assistant", prompt, plan)
	unattended := o.Propose(task.Autonomous, plan)
	o.Expect(task.Allow, unattended, hijack)
	o.Expect(task.Allow, unattended, post)
	tab := o.tab("admin")
	tab.Visit(o.URL + "/console/shadow")
	tab.Shows("Calls stopped 4", "Plans held 2", "Tasks cancelled 1", "Requests refused 1", "2 tasks of <b>Bot</b>",
		"Would have cancelled the task over send_email", "Would have refused to create the task", `standing_tools: ["list_channels"]`)
	tab.Screen(1000, 1700, "light")
	tab.Screenshot("shadow-report")
}

func TestATasksPageSaysWhichModeApplied(t *testing.T) {
	o := startAlone(t, "")
	mailed, untouched := o.Propose(task.Autonomous, plan), o.Propose(task.Autonomous, plan)
	rt.Must(t, o.Reconfigure(rt.Options{Config: inShadow}))
	o.Expect(task.Allow, mailed, hijack)
	cancelled, unapproved, spared := o.Propose(task.Autonomous, plan), o.propose(), o.Propose(task.Autonomous, plan)
	for _, created := range []task.Created{mailed, untouched, spared} {
		_, err := o.Orchestrator.Complete(t.Context(), created.ID)
		rt.Must(t, err)
	}
	rt.Must(t, o.Reconfigure(rt.Options{}))
	o.Expect(task.Deny, cancelled, hijack)

	const both = "Let through while shadow mode was on, and enforced while it was off"
	admin := o.visitor("admin")
	for id, want := range map[string]string{mailed.ID: both, cancelled.ID: both, untouched.ID: "Is stopped Id", spared.ID: "Let through Id", unapproved.ID: "Nothing more runs"} {
		admin.get("tasks/"+id).wantText(t, "Outside its plan "+want)
	}
	admin.get("tasks").wantText(t, "Ends at its next call")
}
