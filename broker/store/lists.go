package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/internal/lexical"
)

// Filter selects a page of tasks or approvals. Empty fields select all.
type Filter struct {
	Owner, User, Status string
	// Agent and Search apply to tasks, and TaskID to approvals.
	Agent, Search, TaskID string
	// Cursor is where the last page stopped.
	Cursor int64
	Limit  int
}

// Listed is a task or an approval in a list.
type Listed struct {
	Seq int64
	ID  string
}

// where gives the conditions of a page, whose limit is $2. The columns come with the
// most selective first. SQLite has no statistics by which to choose among their
// indexes, so only the first that is given, and the status, are written so that it can use one.
func (f Filter) where(table string, equal ...[2]string) (string, []any) {
	where, args := table+"seq < $1", []any{cmp.Or(f.Cursor, math.MaxInt64), f.Limit}
	for _, column := range equal {
		name, value := column[0], column[1]
		if value == "" {
			continue
		}
		if len(args) > 2 && name != "status" {
			name += " || ''"
		}
		args = append(args, value)
		where += fmt.Sprintf(" AND %s = $%d", name, len(args))
	}
	return where, args
}

// Tasks lists tasks, newest first. Each word of a search must stand in the
// task's id, user, agent or prompt.
func (s *Store) Tasks(ctx context.Context, f Filter) ([]Listed, error) {
	from, table, words := "tasks t", "t.", lexical.Words(f.Search)
	if len(words) == 0 && strings.TrimSpace(f.Search) != "" {
		return nil, nil
	}
	if len(words) > 0 {
		// A cross join has SQLite read the words first.
		from, table = "task_words w CROSS JOIN tasks t", "w."
	}
	where, args := f.where(table, [][2]string{{"user_name", f.User}, {"status", f.Status}, {"agent", f.Agent}, {"owner", f.Owner}}...)
	for _, word := range words {
		args = append(args, "%"+word+"%")
		where += fmt.Sprintf(" AND words LIKE $%d AND t.seq = w.seq", len(args))
	}
	return s.listed(ctx, "SELECT t.seq, id FROM "+from+" WHERE "+where+" ORDER BY "+table+"seq DESC LIMIT $2", args...)
}

// Approvals lists approvals, newest first.
func (s *Store) Approvals(ctx context.Context, f Filter) ([]Listed, error) {
	where, args := f.where("", [][2]string{{"task_id", f.TaskID}, {"user_name", f.User}, {"status", f.Status}, {"owner", f.Owner}}...)
	return s.listed(ctx, "SELECT seq, id FROM approvals WHERE "+where+" ORDER BY seq DESC LIMIT $2", args...)
}

// Due lists tasks on which the sweeper has work, the most urgent first.
func (s *Store) Due(ctx context.Context, now time.Time, limit int) ([]Listed, error) {
	return s.listed(ctx, "SELECT seq, id FROM tasks WHERE due_at <= $1 ORDER BY due_at LIMIT $2", now.UnixMilli(), limit)
}

// Backlog counts the tasks that may have tuples, and gives the earliest end among
// those whose tuples are still to be deleted, or zero.
func (s *Store) Backlog(ctx context.Context) (tasks int, since time.Time, err error) {
	var ended sql.NullInt64
	_, err = one(ctx, s.db, "SELECT (SELECT COUNT(*) FROM tasks WHERE due_at IS NOT NULL), (SELECT MIN(ended_at + 0) FROM tasks WHERE due_at = 0)",
		nil, &tasks, &ended)
	if ended.Valid {
		since = time.UnixMilli(ended.Int64)
	}
	return tasks, since, err
}

func (s *Store) listed(ctx context.Context, query string, args ...any) ([]Listed, error) {
	return all(ctx, s.db, query, args, func(row *Listed) []any { return []any{&row.Seq, &row.ID} })
}

// Approval gives an approval's task, and the arguments of an escalation.
func (s *Store) Approval(ctx context.Context, id string) (taskID string, arguments []byte, err error) {
	found, err := one(ctx, s.db, "SELECT task_id, arguments FROM approvals WHERE id = $1", []any{id}, &taskID, &arguments)
	if err == nil && !found {
		err = fault.Missing("approval", id)
	}
	return taskID, arguments, err
}
