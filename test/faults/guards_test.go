package faults

import (
	"cmp"
	"encoding/json/v2"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	rt "github.com/remit/remit/test/remittest"
)

var withoutGuards = flag.Bool("guards", false, "run the fault test once without each guard")

// guards are taken out of a copy of the source, so the product has no switch for them.
var guards = []struct{ name, file, with, without, breaks string }{
	{"the lock on a task's row", "broker/store/postgres.go", " FOR UPDATE", "", unexplained},
	{"the version of a cached task", "broker/store/tasks.go", "locked && version == t.Version", "locked && version >= 0", unexplained},
	{"the task's status in a check", "broker/task/judge.go", "case t.IsOver():", "case false:", unexplained},
	{"the lock on a child's ancestors", "broker/store/tasks.go", "}, known.LineIDs()...)", "}, known.ID)", unexplained},
	{"the first verdict wins", "broker/task/verdict.go", "a := c.Task.Approval(e.ApprovalID)\n",
		"a := new(*c.Task.Approval(e.ApprovalID))\na.Verdict, a.Status = nil, Pending\n", verdictLost},
	{"the scan for late tuples", "broker/reconcile.go", "if ended[id] {", "if false {", tupleLeft},
	{"the retry of a deletion", "broker/sweep.go", "Delete(t.Tuples()); err != nil {", "Delete(t.Tuples()); err != nil && false {", tupleLeft},
	{"the place from which events resume", "broker/events.go", "b.published.Store(last.Seq)", "last.Seq, _ = b.parts.Store.LastEvent(ctx)", eventLost},
}

func TestTheFaultTestFailsWithoutEachGuard(t *testing.T) {
	if !*withoutGuards {
		t.Skip("run this with `make test-guards`")
	}
	for _, guard := range guards {
		t.Run(guard.name, func(t *testing.T) {
			path, changed := source(t, guard.file, guard.with, guard.without)
			dir := t.TempDir()
			overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{path: filepath.Join(dir, "changed.go")}})
			rt.Must(t, cmp.Or(err, os.WriteFile(filepath.Join(dir, "changed.go"), []byte(changed), 0o600), os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600)))
			*tasks = max(*tasks, 600) // Enough for long-lived tasks to end while faults go on.
			broken := run(t, buildReplica(t, "-overlay", filepath.Join(dir, "overlay.json")))
			if t.Logf("%s: %d times", guard.breaks, len(broken[guard.breaks])); len(broken[guard.breaks]) == 0 {
				t.Error("the test did not notice")
			}
		})
	}
}

func TestEachGuardIsStillWhereItIsTakenFrom(t *testing.T) {
	for _, guard := range guards {
		source(t, guard.file, guard.with, guard.without)
	}
}

func source(t *testing.T, file, with, without string) (path, changed string) {
	path, err := filepath.Abs("../../" + file)
	rt.Must(t, err)
	text, err := os.ReadFile(path)
	if rt.Must(t, err); strings.Count(string(text), with) != 1 {
		t.Fatalf("%s does not have %q once", file, with)
	}
	return path, strings.Replace(string(text), with, without, 1)
}
