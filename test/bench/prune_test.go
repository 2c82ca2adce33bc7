package bench

import (
	"database/sql"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/store"
	rt "github.com/remit/remit/test/remittest"
)

// oldRecord is the shape of what is past retention.
type oldRecord struct {
	name                   string
	tasks, entries, events int
	// rowBytes is the size of an entry or an event.
	rowBytes int
	// taskOf is the SQL for the number of the task that has entry i.
	taskOf string
}

var oldRecords = []oldRecord{
	{"200-tasks", 200, 1_000_000, 100_000, 300, "i % 200"},
	{"one-task-has-most", 200, 1_000_000, 100_000, 300, "CASE WHEN i % 10 = 0 THEN i / 10 % 200 ELSE 100 END"},
	{"large-rows", 10, 500, 200, 900_000, "i % 10"},
}

func BenchmarkPrune(b *testing.B) {
	for _, old := range oldRecords {
		b.Run(old.name, func(b *testing.B) {
			r := startRemit(b, rt.Options{}, 100, fivePermissions)
			db, err := sql.Open("sqlite", filepath.Join(filepath.Dir(r.Cmd.Args[3]), "data", store.File))
			rt.Must(b, err)
			defer db.Close()
			r.Kill()
			old.store(b, db, "randomblob(%d)", "hex(randomblob(13))")
			_, err = db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
			rt.Must(b, err)
			checkWhilePruning(b, r, db, "SELECT 1 FROM events WHERE seq = (SELECT MAX(seq) FROM events) AND at = 1")
		})
	}
}

func BenchmarkPostgresPrune(b *testing.B) {
	for _, old := range oldRecords {
		b.Run(old.name, func(b *testing.B) {
			url := rt.Postgres(b)
			r := startRemit(b, rt.Options{Config: "database: {url: '" + url + "'}"}, 100, fivePermissions)
			db, err := sql.Open("pgx", url+"&search_path=remit,remit_openfga")
			rt.Must(b, err)
			defer db.Close()
			r.Kill()
			old.store(b, db, "(SELECT substr(string_agg(sha256(int4send(n)), ''), 1, %[1]d) FROM generate_series(0, %[1]d / 32) n)", "md5(i::text)")
			rt.SQL(b, url, fmt.Sprintf(`INSERT INTO remit_openfga.remit_changes
				SELECT store, 'task:old', 'can_call', 'tool', 'a', '', '', 0, lpad(i::text, 26, '0'), true
				FROM remit_openfga.remit_documents, generate_series(1, %d) i WHERE kind = 'store';
				ANALYZE; CHECKPOINT`, old.entries))
			checkWhilePruning(b, r, db, fmt.Sprintf("SELECT 1 FROM remit_changes c JOIN remit_documents USING (store) WHERE c.id = '%026d'", old.entries))
		})
	}
}

// store adds the old rows. Blob and callID are the database's SQL for so many bytes and for a random id.
func (o oldRecord) store(b *testing.B, db *sql.DB, blob, callID string) {
	count := func(n int) string {
		return fmt.Sprintf("WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %d) ", n)
	}
	blob = fmt.Sprintf(blob, o.rowBytes)
	_, err := db.Exec(strings.Join([]string{
		"DELETE FROM events",
		count(o.tasks) + `INSERT INTO tasks (id, owner, user_name, agent, status, version, ended_at, record)
			SELECT 'old' || i, 'o', 'anne', '', 'completed', 0, i + 1, '{}' FROM n`,
		count(o.entries) + "INSERT INTO audit (task_id, call_id, entry) SELECT 'old' || (" + o.taskOf + "), " + callID + ", " + blob + " FROM n",
		`INSERT INTO calls (task_id, id, tool, hash, allowed, permission, result_hash)
			SELECT task_id, call_id, 'post_message', call_id || call_id, true, 'p1', '' FROM audit WHERE task_id LIKE 'old%' ORDER BY call_id`,
		count(o.events) + "INSERT INTO events (id, task_id, owner, user_name, type, at, body) SELECT 'e' || i, 'old', 'o', 'anne', 't', 1, " + blob + " FROM n",
	}, ";"))
	rt.Must(b, err)
}

// checkWhilePruning starts the service again, which starts a pruning, and checks calls
// until the query for the last row to go finds nothing. It then checks for as long again,
// up to a limit, to show what the machine's own delays are.
func checkWhilePruning(b *testing.B, r *remit, db *sql.DB, lastToGo string) {
	r.Process = rt.Serve(b, exec.Command(r.Cmd.Path, r.Cmd.Args[1:]...))
	during, after, began := r.checks(), r.checks(), time.Now()
	for left := true; left; {
		if time.Since(began) > 20*time.Minute {
			b.Fatalf("the pruning does not end:\n%s", r.Log)
		}
		during.run(1, time.Second)
		rt.Must(b, db.QueryRow("SELECT EXISTS ("+lastToGo+")").Scan(&left))
	}
	took := time.Since(began)
	after.run(1, min(took, 20*time.Second))
	b.ReportMetric(took.Seconds(), "prune-s")
	b.ReportMetric(slices.Max(during.times).Seconds()*1000, "slowest-ms")
	b.ReportMetric(slices.Max(after.times).Seconds()*1000, "slowest-after-ms")
	during.report(b)
}
