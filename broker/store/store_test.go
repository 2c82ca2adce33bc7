package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	rt "github.com/remit/remit/test/remittest"
)

// database is one empty database, and the ways to reach it.
type database struct {
	t    *testing.T
	open func() (*store.Store, error)
	exec func(statement string)
}

// onBoth runs a test on SQLite and on PostgreSQL.
func onBoth(t *testing.T, test func(database)) {
	t.Run("sqlite", func(t *testing.T) {
		dir := t.TempDir()
		test(database{t, func() (*store.Store, error) { return store.OpenSQLite(t.Context(), dir) }, func(statement string) {
			db, err := sql.Open("sqlite", filepath.Join(dir, store.File))
			rt.Must(t, err)
			defer db.Close()
			_, err = db.Exec(statement)
			rt.Must(t, err)
		}})
	})
	t.Run("postgres", func(t *testing.T) { test(postgres(t)) })
}

func postgres(t *testing.T) database {
	url := rt.Postgres(t)
	return database{t, func() (*store.Store, error) { return store.OpenPostgres(t.Context(), url) },
		func(statement string) { rt.SQL(t, url, "SET search_path = remit; "+statement) }}
}

func (d database) store() *store.Store {
	s, err := d.open()
	rt.Must(d.t, err)
	d.t.Cleanup(func() { s.Close() })
	return s
}

// replicas gives several stores where the database can be shared, and else one.
func (d database) replicas() []*store.Store {
	all := []*store.Store{d.store()}
	if all[0].Shared() {
		all = append(all, d.store(), d.store())
	}
	return all
}

func create(t *testing.T, s *store.Store, id, key string) error {
	c, err := task.Step(&task.Task{ID: id, Owner: "o", User: "anne", Status: task.PendingApproval, TTL: canon.Duration(time.Hour), IdempotencyKey: key},
		task.Message{Text: "Nul \x00 and ünïcode", Rules: task.Rules{Ceiling: &grants.Ceiling{}}}, time.Now().UTC())
	rt.Must(t, err)
	return s.Create(t.Context(), c)
}

func apply(t *testing.T, s *store.Store, id string, event task.Event) error {
	_, err := s.Update(t.Context(), id, "", func(current *task.Task, _ *task.CallRecord) (*task.Change, error) {
		return task.Step(current, event, time.Now().UTC())
	})
	return err
}

func spend(t *testing.T, s *store.Store, id string) error {
	_, err := s.Update(t.Context(), id, "", func(current *task.Task, _ *task.CallRecord) (*task.Change, error) {
		next := *current
		next.Spent = map[string]int{"p1": current.Spent["p1"] + 1}
		return &task.Change{Task: &next, Spend: "p1", Entries: []task.Entry{{Type: task.CallChecked}}}, nil
	})
	return err
}

func TestRacingUpdatesLoseNothing(t *testing.T) {
	onBoth(t, func(d database) {
		t, replicas := d.t, d.replicas()
		ids := []string{"a", "b", "c"}
		for _, id := range ids {
			rt.Must(t, create(t, replicas[0], id, ""))
		}
		var all sync.WaitGroup
		for i := range 90 {
			all.Go(func() {
				if err := spend(t, replicas[i%len(replicas)], ids[i/3%3]); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
		for _, s := range replicas {
			for _, id := range ids {
				got, err := s.Get(t.Context(), id)
				audit, _ := s.Audit(t.Context(), id, 0, 100)
				if rt.Must(t, err); got.Spent["p1"] != 30 || len(audit) != 31 {
					t.Errorf("%s spent %v, with %d entries", id, got.Spent, len(audit))
				}
			}
		}
	})
}

func TestAFollowerOfEventsSkipsNone(t *testing.T) {
	onBoth(t, func(d database) {
		t, replicas := d.t, d.replicas()
		const writers, each = 12, 25
		var all sync.WaitGroup
		defer all.Wait()
		for i := range writers {
			all.Go(func() {
				for n := range each {
					rt.Must(t, create(t, replicas[i%len(replicas)], fmt.Sprint(i, "-", n), ""))
				}
			})
		}
		var after int64
		for seen, limit := 0, time.Now().Add(time.Minute); seen < writers*each; {
			events, err := replicas[0].Events(t.Context(), after)
			if err != nil || time.Now().After(limit) {
				t.Fatalf("it saw %d events: %v", seen, err)
			}
			if seen += len(events); len(events) > 0 {
				after = events[len(events)-1].Seq
			}
		}
	})
}

func TestOneRequestWinsAnIdempotencyKey(t *testing.T) {
	onBoth(t, func(d database) {
		t, replicas := d.t, d.replicas()
		rt.Must(t, create(t, replicas[0], "first", "key"))
		rt.Refused(t, create(t, replicas[len(replicas)-1], "second", "key"), http.StatusConflict, "came first")
		if got, err := replicas[0].ByKey(t.Context(), "o", "key"); err != nil || got.ID != "first" || got.Messages[0] != "Nul \x00 and ünïcode" {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestAFailedWriteLeavesNothingAndTheNextOneWorks(t *testing.T) {
	onBoth(t, func(d database) {
		t, s := d.t, d.store()
		rt.Must(t, create(t, s, "a", ""))
		d.exec("ALTER TABLE audit RENAME TO away")
		rt.Refused(t, spend(t, s, "a"), http.StatusServiceUnavailable, "the database")
		d.exec("ALTER TABLE away RENAME TO audit")
		rt.Must(t, spend(t, s, "a"))
		if got, err := s.Get(t.Context(), "a"); err != nil || got.Spent["p1"] != 1 {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestTextThatNoRowCouldHoldFindsNothing(t *testing.T) {
	onBoth(t, func(d database) {
		s := d.store()
		for _, id := range []string{"a\x00", "\xff"} {
			_, err := s.Get(d.t.Context(), id)
			rt.Refused(d.t, err, http.StatusNotFound, "no task")
		}
	})
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	onBoth(t, func(d database) {
		rt.Must(d.t, d.store().Close())
		d.exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)")
		if _, err := d.open(); err == nil || !strings.Contains(err.Error(), "a newer Remit wrote it") {
			d.t.Errorf("got %v", err)
		}
	})
}

func TestReplicasCanStartTogetherOnAnEmptyDatabase(t *testing.T) {
	d, faults := postgres(t), make([]error, 5)
	var all sync.WaitGroup
	for i := range faults {
		all.Go(func() {
			s, err := d.open()
			if faults[i] = err; err == nil {
				faults[i] = errors.Join(s.Ready(), s.Close())
			}
		})
	}
	all.Wait()
	rt.Must(t, errors.Join(faults...))
}

func TestAWaiterHearsOfAnotherReplicasChange(t *testing.T) {
	replicas := postgres(t).replicas()
	rt.Must(t, create(t, replicas[0], "a", ""))
	changed, stop := replicas[0].Watch("a")
	defer stop()
	go replicas[0].Listen(t.Context()) //nolint:errcheck // It has no error.
	<-changed                          // It has found its place.
	rt.Must(t, apply(t, replicas[1], "a", task.End{Status: task.Revoked}))
	<-changed
	if got, err := replicas[0].Get(t.Context(), "a"); err != nil || got.Status != task.Revoked {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestADatabaseThatCouldForgetACommitIsRefused(t *testing.T) {
	if _, err := store.OpenPostgres(t.Context(), rt.Postgres(t)+"&synchronous_commit=off"); err == nil || !strings.Contains(err.Error(), "could undo a revocation") {
		t.Errorf("got %v", err)
	}
}
