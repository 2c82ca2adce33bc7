package service_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/fga"
	rt "github.com/remit/remit/test/remittest"
)

// The dumps in testdata are what a release stored. They never change: a new format gets a migration.
func TestWhatFormat1StoredOpensWhole(t *testing.T) {
	t.Parallel()
	const token = "remit.t_01mbgnb8q9qa3a2rew8skg7331.aDbdVbrcRY14BC1QwzD5mOMsLKht3O7nL_m2d0ppncw"
	options := rt.Options{Config: "policy: {standing_tools: [list_channels]}"}
	r := rt.Start(t, options)
	r.Stop()
	for _, name := range []string{store.File, fga.File} {
		dump, err := os.ReadFile(filepath.Join("testdata", "format-1", name+".sql"))
		rt.Must(t, err)
		rt.Must(t, os.Remove(filepath.Join(r.Dir, "data", name)))
		db, err := sql.Open("sqlite", filepath.Join(r.Dir, "data", name))
		rt.Must(t, err)
		_, err = db.Exec(string(dump))
		rt.Must(t, err)
		rt.Must(t, db.Close())
	}
	r.Advance(time.Until(time.Unix(1799076815, 0)))
	r.Restart(options)

	live := task.Created{Tokens: task.Tokens{Token: token}}
	live.ID, _ = auth.TaskOf(token)
	if tasks := rt.Collect(t, r.Orchestrator.Tasks(t.Context(), task.Query{Search: "job"})); len(tasks) != 2 || tasks[0].Spent["p2"] != 1 || tasks[1].Status != task.Completed {
		t.Fatalf("the tasks are %+v", tasks)
	}
	if entries := rt.Collect(t, r.Admin.Export(t.Context(), task.Query{})); len(entries) != 13 {
		t.Errorf("the audit log has %d entries", len(entries))
	}
	if tasks := rt.Collect(t, r.Admin.Tasks(t.Context(), task.Query{Target: "Eve@outsider.example"})); len(tasks) != 1 || tasks[0].ID != live.ID {
		t.Errorf("a search by target finds %+v", tasks)
	}
	waiting := rt.Collect(t, r.Anne.Approvals(t.Context(), task.Query{Status: string(task.Pending)}))
	if len(waiting) != 1 || !strings.Contains(string(waiting[0].Arguments), "eve@") || waiting[0].Origins[0].Field != "description" {
		t.Fatalf("waiting: %+v", waiting)
	}
	stats, err := r.Admin.Stats(t.Context(), 24*time.Hour)
	rt.Must(t, err)
	counted := task.Frequent{Category: task.Escalated, Tool: "send_email", Code: task.CodeOffPlan, Why: task.CodeOffPlan.Words("send_email"), Calls: 1}
	if len(stats.Frequent) != 1 || stats.Frequent[0] != counted || stats.Hours[0].Calls[task.Allowed] != 2 {
		t.Errorf("the counts are %+v", stats)
	}
	if shown := waiting[0].Permissions[0]; shown.Sentence()[0].Text != shown.Summary || !strings.Contains(shown.Summary, "eve@") {
		t.Errorf("the waiting call is shown as %+v", shown.Sentence())
	}
	toLead := `{"to":"lee@acme.example"}`
	if d := r.Expect(task.Allow, live, rt.Call("mail", "send_email", toLead)); !d.Repeat {
		t.Error("a call would run twice")
	}
	r.Expect(task.Allow, live, rt.Call("", "send_email", toLead))
	r.Expect(task.Wait, live, rt.Call("", "send_email", toLead))
	r.Decide(waiting[0].ID, task.Verdict{Decision: task.Approve})
	r.Expect(task.Allow, live, rt.Call("", "send_email", `{"to":"eve@outsider.example"}`))
}
