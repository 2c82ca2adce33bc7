package broker_test

import (
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	rt "github.com/remit/remit/test/remittest"
)

// storeMillionCalls stores 50,000 ended tasks of 20 calls each. Every task mails the team and four
// people of its own, five tasks mail eve, and one in a hundred is anne's.
func storeMillionCalls(b *testing.B, r *rt.Remit) {
	const tasks, calls = 50_000, 20
	now := time.Now().UTC()
	var group errgroup.Group
	group.SetLimit(32)
	for i := range tasks {
		group.Go(func() error {
			change := &task.Change{Now: now, Task: &task.Task{ID: fmt.Sprintf("t_%020d", i), Owner: "orchestrator:orchestrator", User: fmt.Sprint("user", i%1000),
				Mode: task.Autonomous, Status: task.Completed, Messages: []string{"Mail the weekly report."}, CreatedAt: now, EndedAt: now, Cleaned: true}}
			if i%100 == 0 {
				change.Task.User = "anne"
			}
			for call := range calls {
				to := fmt.Sprintf("person%d.%d@acme.example", i, call%4)
				switch {
				case call == 0:
					to = "team@acme.example"
				case call == 1 && i%(tasks/5) == 0:
					to = "eve@evil.example"
				}
				change.Entries = append(change.Entries, task.Entry{At: now, Type: task.CallChecked, Tool: "send_email", CallID: fmt.Sprint("c", call),
					Decision: task.Allow, Code: task.CodePermitted, Targets: grants.Targets{"to": {{Text: to}}}})
			}
			return r.Parts.Store.Create(b.Context(), change)
		})
	}
	rt.Must(b, group.Wait())
}

// BenchmarkSearchByTarget times the first page of GET /tasks?target= among a million audit rows.
func BenchmarkSearchByTarget(b *testing.B) {
	r := rt.Start(b, rt.Options{Idle: true})
	storeMillionCalls(b, r)
	for _, c := range []struct {
		name   string
		caller *client.Client
		query  task.Query
		want   int
	}{
		{"five tasks", r.Admin, task.Query{Target: "eve@evil.example"}, 5},
		{"no task", r.Admin, task.Query{Target: "nobody@evil.example"}, 0},
		{"every task", r.Admin, task.Query{Target: "team@acme.example"}, 100},
		{"every task, as an approver", r.Anne, task.Query{Target: "team@acme.example"}, 100},
		{"every task, of which none is active", r.Admin, task.Query{Target: "team@acme.example", Status: "active"}, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				found := 0
				for _, err := range c.caller.Tasks(b.Context(), c.query) {
					rt.Must(b, err)
					if found++; found == 100 {
						break
					}
				}
				if found != c.want {
					b.Fatalf("found %d tasks, want %d", found, c.want)
				}
			}
		})
	}
}

// BenchmarkCheckOfATarget times a check over HTTP whose target the task has had before, and one whose target is new.
func BenchmarkCheckOfATarget(b *testing.B) {
	r := rt.Start(b, rt.Options{Idle: true})
	for _, targets := range []int{1, 1 << 30} {
		b.Run(fmt.Sprint("new=", targets > 1), func(b *testing.B) {
			created := r.Activate(task.Interactive, `[{tool: get_project, arguments: {project: {any: true}}}]`)
			for i := 0; b.Loop(); i++ {
				r.Expect(task.Allow, created, look(fmt.Sprint("project", i%targets)))
			}
		})
	}
}
