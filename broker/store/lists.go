package store

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
)

// Filter selects a page of tasks or approvals. Empty fields select all.
type Filter struct {
	Owner, User, Status string
	// Agent applies to tasks, and TaskID to approvals.
	Agent, TaskID string
	// Cursor is where the last page stopped.
	Cursor int64
	Limit  int
}

// Listed is a task or an approval in a list.
type Listed struct {
	Seq int64
	ID  string
}

// Tasks lists tasks, newest first.
func (s *Store) Tasks(ctx context.Context, f Filter) ([]Listed, error) {
	return s.list(ctx, "tasks", f, [2]string{"agent", f.Agent})
}

// Approvals lists approvals, newest first.
func (s *Store) Approvals(ctx context.Context, f Filter) ([]Listed, error) {
	return s.list(ctx, "approvals", f, [2]string{"task_id", f.TaskID})
}

func (s *Store) list(ctx context.Context, table string, f Filter, own [2]string) ([]Listed, error) {
	if f.Cursor == 0 {
		f.Cursor = math.MaxInt64
	}
	query, args := "SELECT seq, id FROM "+table+" WHERE seq < $1", []any{f.Cursor, f.Limit}
	for _, equal := range [][2]string{{"owner", f.Owner}, {"user_name", f.User}, {"status", f.Status}, own} {
		if equal[1] != "" {
			args = append(args, equal[1])
			query += fmt.Sprintf(" AND %s = $%d", equal[0], len(args))
		}
	}
	return s.listed(ctx, query+" ORDER BY seq DESC LIMIT $2", args...)
}

// Due lists the tasks on which the sweeper has work.
func (s *Store) Due(ctx context.Context, now time.Time) ([]Listed, error) {
	return s.listed(ctx, "SELECT seq, id FROM tasks WHERE due_at <= $1 ORDER BY due_at", now.UnixMilli())
}

func (s *Store) listed(ctx context.Context, query string, args ...any) ([]Listed, error) {
	var all []Listed
	var row Listed
	err := each(ctx, s.db, query, args, []any{&row.Seq, &row.ID}, func() error { all = append(all, row); return nil })
	return all, err
}

// Approval gives an approval's task, and the arguments of an escalation.
func (s *Store) Approval(ctx context.Context, id string) (taskID string, arguments []byte, err error) {
	found, err := one(ctx, s.db, "SELECT task_id, arguments FROM approvals WHERE id = $1", []any{id}, &taskID, &arguments)
	if err == nil && !found {
		err = problem.NotFound("approval", id)
	}
	return taskID, arguments, err
}

// Audit gives a task's entries after a sequence number, oldest first.
func (s *Store) Audit(ctx context.Context, taskID string, after int64, limit int) ([]task.Entry, error) {
	var entries []task.Entry
	var seq int64
	var data []byte
	err := each(ctx, s.db, "SELECT seq, entry FROM audit WHERE task_id = $1 AND seq > $2 ORDER BY seq LIMIT $3",
		[]any{taskID, after, limit}, []any{&seq, &data}, func() error {
			entries = append(entries, task.Entry{Seq: seq})
			return json.Unmarshal(data, &entries[len(entries)-1])
		})
	return entries, err
}
