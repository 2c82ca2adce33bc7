package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math"
	"time"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
)

// Filter selects a page of tasks or approvals. Empty fields select all.
type Filter struct {
	Owner, User, Status string
	// Agent, Search and Parent apply to tasks, and TaskID to approvals.
	Agent, Search, Parent, TaskID string
	// Reviewer, when set, is User as a reviewer. The reviews that are put to them then join their own approvals.
	Reviewer *task.Person
	// ByDeadline lists approvals with the nearest deadline first. It takes no cursor.
	ByDeadline bool
	// Targets holds the keys of [grants.Sought], of which a task must have one. With SearchOrTargets, the words of Search will do too.
	Targets         []string
	SearchOrTargets bool
	// Cursor is where the last page stopped.
	Cursor int64
	Limit  int
}

// Listed is a task or an approval in a list.
type Listed struct {
	Seq int64
	ID  string
}

// match asks for the rows in which a column has a value. An empty value asks for all rows.
type match struct{ column, value string }

// where gives the conditions and the arguments of a page's query, in which $2 is the limit.
//
// The matches must come with the most selective first, because SQLite has no statistics by
// which to choose among their indexes. Only the first match that has a value, and the status,
// may use an index. The other columns are written as expressions, which no index covers.
func (f Filter) where(table string, matches ...match) (string, []any) {
	where := table + "seq < $1"
	args := []any{cmp.Or(f.Cursor, math.MaxInt64), f.Limit}
	indexChosen := false
	for _, m := range matches {
		if m.value == "" {
			continue
		}
		column := m.column
		if indexChosen && column != "status" {
			column += " || ''"
		}
		indexChosen = true
		args = append(args, m.value)
		where += fmt.Sprintf(" AND %s = $%d", column, len(args))
	}
	return where, args
}

// Approvals lists approvals, newest first. Those of a root include its descendants'.
func (s *Store) Approvals(ctx context.Context, f Filter) ([]Listed, error) {
	root, asker := f.TaskID, ""
	if f.TaskID != "" {
		t, err := s.peekOne(ctx, f.TaskID)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return nil, err
		}
		if err == nil && t.IsChild() {
			root, asker = t.RootID(), t.ID
		}
	}
	if f.Reviewer != nil {
		f.User = ""
	}
	where, args := f.where("", match{"task_id", root}, match{"asker", asker}, match{"user_name", canon.User(f.User)}, match{"status", f.Status}, match{"owner", f.Owner})
	if f.Reviewer != nil {
		where, args = whereOwnOrReviewed(*f.Reviewer, where, args)
	}
	return s.listed(ctx, "SELECT seq, id FROM approvals WHERE "+where+" ORDER BY "+f.approvalOrder()+" LIMIT $2", args...)
}

func (f Filter) approvalOrder() string {
	if f.ByDeadline {
		return "deadline, seq"
	}
	return "seq DESC"
}

// Due lists tasks on which the sweeper has work, the most urgent first.
func (s *Store) Due(ctx context.Context, now time.Time, limit int) ([]Listed, error) {
	return s.listed(ctx, "SELECT seq, id FROM tasks WHERE due_at <= $1 ORDER BY due_at LIMIT $2", now.UnixMilli(), limit)
}

// Backlog counts the tasks that may have tuples. Since is the earliest time at which a task
// ended whose tuples are still to be deleted, or zero if there is none.
func (s *Store) Backlog(ctx context.Context) (tasks int, since time.Time, err error) {
	var ended sql.NullInt64
	// Adding 0 keeps the database from walking the index of all ended tasks to find the minimum.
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

// Approval gives the task that keeps an approval, and the arguments of an escalation.
func (s *Store) Approval(ctx context.Context, id string) (taskID string, arguments []byte, err error) {
	found, err := one(ctx, s.db, "SELECT task_id, arguments FROM approvals WHERE id = $1", []any{id}, &taskID, &arguments)
	if err == nil && !found {
		err = fault.Missing("approval", id)
	}
	return taskID, arguments, err
}
