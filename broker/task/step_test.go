package task_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
)

// events are the columns of the table, each made for the task at hand.
var events = []struct {
	name string
	make func(*world) task.Event
}{
	{"a follow-up", func(w *world) task.Event { return w.message(`[{tool: now}]`) }},
	{"approving the plan", func(w *world) task.Event { return w.verdict(w.task.Approvals[0].ID, task.Approve) }},
	{"denying the plan", func(w *world) task.Event { return w.verdict(w.task.Approvals[0].ID, task.Reject) }},
	{"tuples written", (*world).written},
	{"a planned call", func(w *world) task.Event { return w.mail("ann@acme.test") }},
	{"an unplanned call", func(w *world) task.Event { return w.mail("eve@evil.test") }},
	{"a result", func(w *world) task.Event { return w.result() }},
	{"completion", func(*world) task.Event { return task.End{Status: task.Completed} }},
	{"revocation", func(*world) task.Event { return task.End{Status: task.Revoked} }},
	{"two hours", func(w *world) task.Event { w.now = w.now.Add(2 * time.Hour); return task.Tick{} }},
	{"tuples deleted", func(*world) task.Event { return task.Deleted{} }},
}

// stateOf names a state: the status, then +write or +delete for tuples that are owed.
func stateOf(t *task.Task) string {
	state := strings.TrimSuffix(string(t.Status), "_approval")
	switch {
	case t.OwesWrite():
		return state + "+write"
	case t.OwesDelete():
		return state + "+delete"
	default:
		return state
	}
}

func TestEveryStateByEveryEvent(t *testing.T) {
	waiting := func() *world { return newWorld(t, task.Interactive, "", mailAnnOnce) }
	active := func() *world { return activeWorld(t, task.Interactive, "", mailAnnOnce) }
	then := func(start func() *world, event func(*world) task.Event) func() *world {
		return func() *world {
			w := start()
			w.must(event(w))
			return w
		}
	}
	approveLatest := func(w *world) task.Event { return w.verdict(w.task.View().ApprovalID, task.Approve) }

	// A cell is "=" for no change of state, "!" for an error, or the next state. A check adds its answer.
	type row struct {
		state string
		reach func() *world
		cells string
	}
	rows := []row{
		{"pending", waiting, "! pending+write denied = =:pending =:pending = completed revoked denied ="},
		{"pending+write", then(waiting, approveLatest), "! = ! active =:pending =:pending = completed+delete revoked+delete expired+delete ="},
		{"active", active, "= = ! = =:allow =:pending = completed+delete revoked+delete expired+delete ="},
		{"active+write", then(then(active, events[0].make), approveLatest), "= = ! active =:allow =:pending = completed+delete revoked+delete expired+delete ="},
		{"denied", then(waiting, events[2].make), "! ! = = =:deny =:deny ! = = = ="},
	}
	for _, status := range task.Statuses {
		if status.Ended() {
			ended := then(active, func(*world) task.Event { return task.End{Status: status} })
			rows = append(rows, row{string(status) + "+delete", ended, "! = ! = =:deny =:deny ! = = = " + string(status)},
				row{string(status), then(ended, events[10].make), "! = ! = =:deny =:deny ! = = = ="})
		}
	}
	for _, r := range rows {
		for i, event := range events {
			w := r.reach()
			if stateOf(w.task) != r.state {
				t.Fatalf("reached %s, not %s", stateOf(w.task), r.state)
			}
			change, err := w.step(event.make(w))
			got := stateOf(w.task)
			switch {
			case err != nil:
				got = "!"
			case got == r.state:
				got = "="
			}
			if err == nil && change.Decision.Decision != "" {
				got = fmt.Sprint(got, ":", change.Decision.Decision)
			}
			if want := strings.Fields(r.cells)[i]; got != want {
				t.Errorf("%s, then %s: got %s (%v), want %s", r.state, event.name, got, err, want)
			}
		}
	}
}

func TestACheckThatWasPreparedForAnOlderTaskRecordsNothing(t *testing.T) {
	w := activeWorld(t, task.Autonomous, "", mailAnnOnce)
	stale := w.mail("bob@acme.test")
	w.must(w.message(`[{tool: mail, arguments: {to: {one_of: [bob@acme.test]}}}]`))
	unready := w.mail("ann@acme.test")
	unready.Runnable = false
	for _, check := range []task.Check{stale, unready} {
		if change := w.must(check); !change.Unprepared || len(change.Entries) > 0 || change.Spend != "" || w.task.Status != task.Active {
			t.Errorf("got %+v", change)
		}
	}
}

func TestAHeldPermissionIsRewordedWhenAReadWidensIt(t *testing.T) {
	w := activeWorld(t, task.Autonomous, "", `[{tool: mail, arguments: {to: {from: find}}}, {tool: find, arguments: {who: {one_of: [Ann]}}}]`)
	before := w.task.View().Permissions[0].Summary
	w.must(w.message(`[{tool: find, arguments: {who: {any: true}}}]`))
	if after := w.task.View().Permissions[0].Summary; !strings.Contains(before, "of Ann") || strings.Contains(after, "of Ann") {
		t.Errorf("%q became %q", before, after)
	}
}
