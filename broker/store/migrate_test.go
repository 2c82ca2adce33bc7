package store_test

import (
	"database/sql"
	"maps"
	"testing"
	"time"

	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestFormat1TalliesAreSummedByCodeOnPostgres(t *testing.T) {
	url := rt.Postgres(t)
	rt.SQL(t, url, "CREATE SCHEMA remit")
	db, err := sql.Open("pgx", url+"&search_path=remit")
	rt.Must(t, err)
	defer db.Close()
	rt.Must(t, store.MakeFirstPostgresSchema(t.Context(), db))
	hour := time.Now().Truncate(time.Hour)
	add := func(outcome task.Category, why string, calls int64) {
		_, err := db.Exec("INSERT INTO tallies (hour, outcome, agent, tool, why, calls) VALUES ($1, $2, 'bot', 'send', $3, $4)",
			hour.UnixMilli(), string(outcome), why, calls)
		rt.Must(t, err)
	}
	add(task.Allowed, "", 1<<40)
	add(task.Escalated, "the task has used up its 3 calls", 1)
	add(task.Escalated, "the task has used up its 5 calls", 2)
	add(task.Escalated, "the operator's policy asks about send", 4)
	add(task.Escalated, "the task's plan is not granted yet", 8)
	add(task.Escalated, "its permission is being written", 16)
	add(task.Escalated, "no permission covers this call", 32)

	s, err := store.OpenPostgres(t.Context(), url)
	rt.Must(t, err)
	defer s.Close()
	// A new count must be summed with the migrated row that has its code.
	rt.Must(t, s.Create(t.Context(), &task.Change{Now: hour, Task: &task.Task{ID: "t_1", Agent: "bot"},
		Entries: []task.Entry{{Type: task.CallChecked, Tool: "send"}}, Outcome: task.Outcome{Answer: task.Wait, Asks: true, Code: task.CodeOffPlan}}))

	stats, err := s.Stats(t.Context(), hour)
	rt.Must(t, err)
	got := map[task.Code]int64{}
	for _, row := range stats.Frequent {
		got[row.Code] = row.Calls
	}
	want := map[task.Code]int64{"over_budget": 3, "always_ask": 4, "plan_pending": 8, "being_written": 16, "off_plan": 33}
	if !maps.Equal(got, want) {
		t.Errorf("the counts by code are %v", got)
	}
	if len(stats.Hours) != 1 || stats.Hours[0].Calls[task.Allowed] != 1<<40 || stats.Hours[0].Calls[task.Escalated] != 64 {
		t.Errorf("the counts by hour are %+v", stats.Hours)
	}
}
