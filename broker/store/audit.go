package store

import (
	"context"
	"encoding/json/v2"
	"fmt"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
)

// Audit gives a task's entries after a sequence number, oldest first.
func (s *Store) Audit(ctx context.Context, taskID string, after int64, limit int) ([]task.Entry, error) {
	return s.entries(ctx, "a.task_id = $1 AND a.seq > $2 ORDER BY a.seq LIMIT $3", taskID, after, limit)
}

// Export gives all tasks' entries after a sequence number, oldest first.
func (s *Store) Export(ctx context.Context, after int64, limit int) ([]task.Entry, error) {
	return s.entries(ctx, "a.seq > $1 ORDER BY a.seq LIMIT $2", after, limit)
}

// Spared gives the entries of what enforcing would have stopped, newest first.
func (s *Store) Spared(ctx context.Context, f Filter) ([]task.Entry, error) {
	where, args := f.where("a.", match{"spared", canon.User(f.User)})
	return s.entries(ctx, fmt.Sprintf("a.spared IS NOT NULL AND %s ORDER BY a.seq DESC LIMIT $2", where), args...)
}

func (s *Store) entries(ctx context.Context, where string, args ...any) (entries []task.Entry, err error) {
	var e task.Entry
	var data []byte
	err = each(ctx, s.db, "SELECT a.seq, a.task_id, t.user_name, t.agent, a.entry FROM audit a JOIN tasks t ON t.id = a.task_id WHERE "+where,
		args, []any{&e.Seq, &e.TaskID, &e.User, &e.Agent, &data}, func() error {
			entries = append(entries, e)
			return json.Unmarshal(data, &entries[len(entries)-1], storedFormat)
		})
	return entries, err
}
