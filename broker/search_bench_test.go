package broker_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	rt "github.com/remit/remit/test/remittest"
)

// storeMillionCalls stores 50,000 ended tasks of 20 calls each. Every task mails the team, five
// mail eve too, and one in a hundred is anne's. Each also has four targets that nobody seeks.
func storeMillionCalls(b *testing.B, r *rt.Remit) {
	const tasks = 50_000
	now := time.Now().UTC()
	var group errgroup.Group
	group.SetLimit(256)
	for i := range tasks {
		group.Go(func() error {
			t := &task.Task{ID: fmt.Sprintf("t_%020d", i), Owner: "orchestrator:orchestrator", User: fmt.Sprint("user", i%1000), TTL: canon.Duration(time.Hour),
				Mode: task.Autonomous, Status: task.Completed, Messages: []string{"Mail the weekly report."}, CreatedAt: now, EndedAt: now, Cleaned: true}
			if i%100 == 0 {
				t.User = "anne"
			}
			to := []canon.Scalar{{Text: "team@acme.example"}}
			if i%(tasks/5) == 0 {
				to = append(to, canon.Scalar{Text: "eve@evil.example"})
			}
			call := task.Entry{At: now, Type: task.CallChecked, Tool: "send_email", Decision: task.Allow, Targets: grants.Targets{"to": to}}
			return r.Parts.Store.Create(b.Context(), &task.Change{Now: now, Task: t, Entries: []task.Entry{call}})
		})
	}
	rt.Must(b, group.Wait())

	// The other calls are written in bulk, which takes a tenth of the time.
	db, err := sql.Open("sqlite", filepath.Join(r.Dir, "data", store.File))
	rt.Must(b, err)
	defer db.Close()
	const upTo = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) "
	_, err = db.Exec("PRAGMA cache_size = -400000; " +
		fmt.Sprintf(upTo, 19) + "INSERT INTO audit (task_id, call_id, entry) SELECT task_id, call_id, entry FROM audit CROSS JOIN n; " +
		fmt.Sprintf(upTo, 4) + "INSERT INTO task_targets (target, seq) SELECT random(), seq FROM tasks CROSS JOIN n")
	rt.Must(b, err)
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
