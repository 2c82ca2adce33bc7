package service_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

const day, year = 24 * time.Hour, 365 * 24 * time.Hour

func TestRetentionCountsTimeButNotJumpsOfTheClock(t *testing.T) {
	t.Parallel()
	// The clock moves by each step in turn, and the service then starts and prunes. The
	// task, which is kept for 90 days, must go at the last step and not before.
	for name, steps := range map[string][]time.Duration{
		"a start every month":          {30 * day, 30 * day, 29 * day, 2 * day},
		"one start a year ahead":       {day, year, -year, 44 * day, 44 * day, 2 * day},
		"many starts a year ahead":     {day, year, 0, time.Hour, day, year, -2 * year, 43 * day, 43 * day, 3 * day},
		"one start decades behind":     {day, -50 * year, 50 * year, 44 * day, 44 * day, 2 * day},
		"a stop for a year":            {day, year, 44 * day, 44 * day, 2 * day},
		"a first pruning a year ahead": {year, -year, 44 * day, 44 * day, 3 * day},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onBothDatabases(t, func(t *testing.T, options rt.Options) {
				r := rt.Start(t, options)
				id := endedTask(t, r)
				for i, step := range steps {
					r.Advance(step)
					r.Restart(options)
					// As on a real start, events with the new time may come before the pruning.
					r.Activate(task.Autonomous, threeTuples)
					if gone := prunes(t, r, id); gone != (i == len(steps)-1) {
						t.Fatalf("after step %d, gone is %t", i, gone)
					}
				}
			})
		})
	}
}

func TestAClockThatStaysAheadIsReportedAndInTheEndBelieved(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{Idle: true})
	r.Activate(task.Autonomous, threeTuples)
	rt.Must(t, r.Broker.Prune(t.Context()))
	r.Advance(year)
	id := endedTask(t, r)
	for i, step := range []time.Duration{0, 44 * day, 44 * day, 3 * day} {
		r.Advance(step)
		if gone := prunes(t, r, id); gone != (i == 3) {
			t.Fatalf("after step %d, gone is %t", i, gone)
		}
	}
	if n := strings.Count(r.Log.String(), "check the clock"); n != 1 {
		t.Errorf("%d warnings in\n%s", n, r.Log)
	}
}

// onBothDatabases gives options for an idle service on SQLite, and on PostgreSQL.
func onBothDatabases(t *testing.T, test func(*testing.T, rt.Options)) {
	t.Run("sqlite", func(t *testing.T) { test(t, rt.Options{Idle: true}) })
	t.Run("postgres", func(t *testing.T) {
		test(t, rt.Options{Idle: true, Config: "database: {url: '" + rt.Postgres(t) + "'}"})
	})
}

func endedTask(t *testing.T, r *rt.Remit) (id string) {
	id = r.Activate(task.Autonomous, threeTuples).ID
	_, err := r.Orchestrator.Revoke(t.Context(), id)
	rt.Must(t, err)
	rt.Must(t, r.Broker.Sweep(t.Context()))
	return id
}

// prunes runs a pruning, and reports whether the task is gone after it.
func prunes(t *testing.T, r *rt.Remit, id string) bool {
	rt.Must(t, r.Broker.Prune(t.Context()))
	_, err := r.Admin.Task(t.Context(), id, 0)
	return problem.Is(err, http.StatusNotFound)
}
