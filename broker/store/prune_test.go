package store_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// longAgo is after every row that [database.storeOld] adds, and before all others.
var longAgo = time.Now().Add(-24 * time.Hour)

var tables = []string{"tasks", "task_words", "task_targets", "approvals", "reviewers", "budgets", "calls", "results", "audit WHERE task_id <> ''", "events", "tallies", "sessions"}

func rows(t *testing.T, s *store.Store) map[string]int {
	counts := map[string]int{}
	for _, table := range tables {
		n, err := s.Rows(t.Context(), table)
		rt.Must(t, err)
		counts[table] = n
	}
	return counts
}

// insert adds a row for each i from 1 to n.
func (d database) insert(n int, into, values string) {
	d.exec(fmt.Sprintf("WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) INSERT INTO %s SELECT %s FROM n", n, into, values))
}

// storeOld ends the task "old" long ago, and gives it n rows of that size in each table.
func (d database) storeOld(s *store.Store, n, bytes int) {
	rt.Must(d.t, create(d.t, s, "old", ""))
	rt.Must(d.t, spend(d.t, s, "old"))
	d.exec("UPDATE tasks SET ended_at = 1, due_at = NULL WHERE id = 'old'; UPDATE events SET at = 1 WHERE task_id = 'old'")
	blob := "'" + strings.Repeat("x", bytes) + "'"
	d.insert(n, "audit (task_id, call_id, entry)", "'old', 'c' || i, "+blob)
	d.insert(n, "calls (task_id, id, tool, hash, allowed, permission, result_hash)", "'old', 'c' || i, '', '', true, '', ''")
	d.insert(n, "results (task_id, sighted)", "'old', "+blob)
	d.insert(n, "reviewers (task_id, approval_id, reviewer)", "'old', 'a' || i, 'user:bob'")
	d.insert(n, "approvals (id, task_id, owner, user_name, status, arguments)", "'a' || i, 'old', '', '', '', "+blob)
	d.insert(n, "events (id, task_id, owner, user_name, type, at, body)", "'', 'old', '', '', '', 1, "+blob)
	d.insert(n, "task_targets (target, seq)", "i - 5, (SELECT seq FROM tasks WHERE id = 'old')")
	d.insert(n, "tallies (at, writer, outcome, agent, tool, code, calls)", "i, 0, '', '', '', '', 1")
	d.insert(n, "sessions (hash, expires_at, record)", "'s' || i, 1, '{}'")
}

// storeLive adds rows that a pruning must keep, and counts them.
func storeLive(t *testing.T, s *store.Store) map[string]int {
	rt.Must(t, create(t, s, "live", ""))
	rt.Must(t, spend(t, s, "live"))
	rt.Must(t, s.SaveSession("live", time.Now().Add(time.Hour), "anne"))
	return rows(t, s)
}

func TestNoStepOfAPruningIsLarge(t *testing.T) {
	for name, size := range map[string]struct{ rows, bytes, mostInAStep int }{"many rows": {700, 10, 250}, "large rows": {12, 600_000, 4}} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(d database) {
				t, s := d.t, d.store()
				live := storeLive(t, s)
				d.storeOld(s, size.rows, size.bytes)
				before := rows(t, s)
				s.AfterEachStep(func() {
					after := rows(t, s)
					for _, table := range tables {
						limit := size.mostInAStep
						if table == "tallies" || table == "task_targets" || table == "sessions" || table == "reviewers" { // Their rows are always small.
							limit = 250
						}
						gone := before[table] - after[table]
						if gone > limit {
							t.Errorf("one step deleted %d of %s", gone, table)
						}
					}
					before = after
				})
				rt.Must(t, s.Prune(t.Context(), longAgo))
				if left := rows(t, s); !maps.Equal(left, live) {
					t.Errorf("left %v, want %v", left, live)
				}
			})
		})
	}
}

func TestAPruningThatIsStoppedAfterEachStepStillDeletesAll(t *testing.T) {
	onBoth(t, func(d database) {
		t, s := d.t, d.store()
		live := storeLive(t, s)
		d.storeOld(s, 450, 10)
		var stop context.CancelFunc
		s.AfterEachStep(func() { stop() })
		for range 50 {
			var ctx context.Context
			ctx, stop = context.WithCancel(t.Context())
			_ = s.Prune(ctx, longAgo) // It fails for as long as it has work.
			stop()
		}
		if left := rows(t, s); !maps.Equal(left, live) {
			t.Errorf("left %v, want %v", left, live)
		}
	})
}

func TestReplicasCanPruneTogether(t *testing.T) {
	d := postgres(t)
	replicas := d.replicas()
	live := storeLive(t, replicas[0])
	d.storeOld(replicas[0], 1000, 10)
	d.insert(500, "tasks (id, owner, user_name, agent, status, version, ended_at, record)", "'t' || i, '', '', '', '', 0, 1, '{}'")
	faults := make([]error, len(replicas))
	var all sync.WaitGroup
	for i, s := range replicas {
		all.Go(func() { faults[i] = s.Prune(t.Context(), longAgo) })
	}
	all.Wait()
	rt.Must(t, errors.Join(faults...))
	if left := rows(t, replicas[0]); !maps.Equal(left, live) {
		t.Errorf("left %v, want %v", left, live)
	}
}

func TestAnEntryThatComesDuringAPruningIsNotLeftBehind(t *testing.T) {
	onBoth(t, func(d database) {
		t, s := d.t, d.store()
		live := storeLive(t, s)
		d.storeOld(s, 150, 10)
		// Its last page of entries is read before the step that this follows.
		s.AfterEachStep(func() {
			d.exec("INSERT INTO audit (task_id, call_id, entry) SELECT id, '', '{}' FROM tasks WHERE id = 'old'")
		})
		rt.Must(t, s.Prune(t.Context(), longAgo))
		rt.Must(t, d.store().Prune(t.Context(), longAgo))
		if left := rows(t, s); !maps.Equal(left, live) {
			t.Errorf("left %v, want %v", left, live)
		}
	})
}

func TestEventsFromAWrongClockDoNotShieldOldOnes(t *testing.T) {
	onBoth(t, func(d database) {
		t, s := d.t, d.store()
		const into = "events (id, task_id, owner, user_name, type, at, body)"
		d.insert(500, into, fmt.Sprintf("'', '', '', '', '', %d, ''", time.Now().AddDate(1, 0, 0).UnixMilli()))
		d.insert(10, into, "'', '', '', '', '', 1, ''")
		stored := storeLive(t, s)["events"]
		rt.Must(t, s.Prune(t.Context(), longAgo))
		if gone := stored - rows(t, s)["events"]; gone != 10 {
			t.Errorf("%d events went", gone)
		}
	})
}

// lastSeqs adds a task, and gives the numbers of its last audit entry and its last event.
func lastSeqs(t *testing.T, s *store.Store, id string) (entry, event int64) {
	rt.Must(t, create(t, s, id, ""))
	rt.Must(t, apply(t, s, id, task.End{Status: task.Revoked}))
	entries, err := s.Audit(t.Context(), id, 0, 100)
	rt.Must(t, err)
	event, err = s.LastEvent(t.Context())
	rt.Must(t, err)
	return entries[len(entries)-1].Seq, event
}

func TestSequenceNumbersNeverGoBack(t *testing.T) {
	onBoth(t, func(d database) {
		t, s, now := d.t, d.store(), time.Now()
		rt.Must(t, s.SkipSequences(now))
		lastEntry, lastEvent := now.UnixMicro(), now.UnixMicro()
		for name, change := range map[string]func() error{
			"a skip by a clock that is behind": func() error { return s.SkipSequences(now.AddDate(-1, 0, 0)) },
			"a skip at the same time":          func() error { return s.SkipSequences(now) },
			"pruning everything": func() error {
				d.exec("UPDATE tasks SET due_at = NULL")
				return s.Prune(t.Context(), now.Add(time.Hour))
			},
		} {
			for _, id := range []string{"before " + name, "after " + name} {
				entry, event := lastSeqs(t, s, id)
				if entry <= lastEntry || event <= lastEvent {
					t.Errorf("%s: %d follows %d, and %d follows %d", id, entry, lastEntry, event, lastEvent)
				}
				lastEntry, lastEvent = entry, event
				rt.Must(t, change())
			}
		}
	})
}
