package store

import (
	"cmp"
	"context"
	"math"

	"github.com/remit/remit/broker/task"
)

// Timeline gives the entries of a task and its descendants before a sequence number, newest first. Before 0 are all of them.
func (s *Store) Timeline(ctx context.Context, t *task.Task, before int64, limit int) ([]task.Entry, error) {
	query := "a.task_id = $1 AND a.seq < $2 ORDER BY a.seq DESC LIMIT $3"
	if t.Descendants > 0 {
		query = inFamily + " AND a.seq < $2 ORDER BY a.seq + 0 DESC LIMIT $3"
	}
	return s.entries(ctx, query, t.ID, cmp.Or(before, math.MaxInt64), limit)
}
