package console_test

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
)

var stored = flag.Int("tasks", 100_000, "how many tasks BenchmarkConsole stores")

// fill stores finished tasks, each with an approval and a call that shadow mode let
// through. One in ten is anne's.
func (o office) fill(count int) {
	model := o.propose()
	call, now := task.Entry{Type: task.CallChecked, Tool: "send_email", Decision: task.Allow, Would: task.Wait}, time.Now().UTC()
	var permissions []grants.Permission
	for _, view := range model.Permissions {
		permissions = append(permissions, grants.Permission(view))
	}
	ceiling, _ := o.Broker.Rules().Ceilings.For("")
	rules := task.Rules{Catalog: o.Broker.Rules().Catalog, Ceiling: ceiling}
	var group errgroup.Group
	group.SetLimit(256)
	for i := range count {
		group.Go(func() error {
			t := &task.Task{ID: fmt.Sprintf("t_%020d", i), Owner: "orchestrator:orchestrator", User: fmt.Sprint("user", i%1000), Agent: fmt.Sprint("agent", i%7),
				Mode: task.Interactive, Status: task.PendingApproval, TTL: canon.Duration(time.Hour)}
			if i%10 == 0 {
				t.User = "anne"
			}
			change, err := task.Step(t, task.Message{Text: fmt.Sprint(prompt, " about item ", i), Permissions: permissions,
				ApprovalID: fmt.Sprintf("a_%020d", i), Rules: rules}, now)
			if err != nil {
				return err
			}
			end, err := task.Step(change.Task, task.End{Status: task.Completed, Reason: "its work is done"}, now)
			if err != nil {
				return err
			}
			change.Task, change.Entries = end.Task, slices.Concat(change.Entries, []task.Entry{call}, end.Entries)
			change.Notices = nil // Publishing them would run on into the measurement.
			return o.Parts.Store.Create(o.t.Context(), change)
		})
	}
	rt.Must(o.t, group.Wait())
}

func report(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "max-ms")
}

// BenchmarkConsole times each page to its last byte, and a new approval from the
// start of its POST /tasks until the browser has put it on the page.
func BenchmarkConsole(b *testing.B) {
	o := start(b, "")
	o.fill(*stored)
	created := o.running()
	o.Expect(task.Wait, created, hijack)
	for _, name := range []string{"anne", "admin"} {
		v := o.visitor(name)
		pages := [][2]string{{"inbox", ""}, {"tasks", "tasks"}, {"task", "tasks/" + created.ID}, {"search", "tasks?q=website+lead"},
			{"search-for-nothing", "tasks?q=zebra"}, {"search-for-nothing-late", "tasks?q=website+lead+zebra"}, {"no-such-status", "tasks?status=failed"},
			{"shadow", "shadow"}, {"revoke", "revoke?agent=agent1"}}
		if name == "admin" {
			pages = append(pages, [2]string{"overview", "overview?over=month"})
		}
		for _, page := range pages {
			b.Run(name+"/"+page[0], func(b *testing.B) {
				var times []time.Duration
				for v.t = b; b.Loop(); {
					began := time.Now()
					v.get(page[1]).want(b, http.StatusOK, "Sign out")
					times = append(times, time.Since(began))
				}
				report(b, times)
			})
		}
	}
	b.Run("new-approval", func(b *testing.B) {
		o := office{Remit: o.Remit, t: b}
		tab := o.tab("anne")
		tab.Until(`(window.seen = {}, !new MutationObserver((changes) => changes.forEach((c) => c.addedNodes.forEach((card) => seen[card.id] = Date.now())))
			.observe(document.getElementById("cards"), {childList: true}))`)
		var times []time.Duration
		for b.Loop() {
			began := time.Now()
			created := o.propose()
			seen := "seen." + created.ApprovalID
			tab.Until(seen)
			times = append(times, time.UnixMilli(consoletest.Eval[int64](tab, seen)).Sub(began))
			_, err := o.Orchestrator.Revoke(b.Context(), created.ID)
			rt.Must(b, err)
			tab.Until("!document.getElementById('" + created.ApprovalID + "')")
		}
		report(b, times)
	})
}
