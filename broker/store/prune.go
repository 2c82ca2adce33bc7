package store

import (
	"context"
	"time"
)

// prunePage keeps each of a pruning's transactions short.
const prunePage = 200

// Prune deletes the tasks that ended before a time, with all that is kept about
// them, and the events, counts and sessions from before it. A task stays until
// its tuples are gone.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	limit := before.UnixMilli()
	for {
		old, err := s.listed(ctx, "SELECT seq, id FROM tasks WHERE ended_at < $1 AND due_at IS NULL ORDER BY ended_at LIMIT $2", limit, prunePage)
		if err == nil && len(old) > 0 {
			err = s.forget(old)
		}
		if err != nil {
			return err
		}
		if len(old) < prunePage {
			break
		}
	}
	for {
		var last int64
		_, err := one(ctx, s.db, "SELECT COALESCE(MAX(seq), 0) FROM (SELECT seq, at FROM events ORDER BY seq LIMIT $2) oldest WHERE at < $1",
			[]any{limit, 5 * prunePage}, &last)
		if err == nil && last > 0 {
			err = s.exec("DELETE FROM events WHERE seq <= $1 AND at < $2", last, limit)
		}
		if err != nil {
			return err
		}
		if last == 0 {
			break
		}
	}
	return s.do(func(b *batch) error {
		b.exec("DELETE FROM tallies WHERE hour < $1", limit-time.Hour.Milliseconds())
		b.exec("DELETE FROM sessions WHERE expires_at < $1", limit)
		return nil
	})
}

func (s *Store) forget(tasks []Listed) error {
	ids := make([]string, len(tasks))
	for i, t := range tasks {
		ids[i] = t.ID
	}
	return s.do(func(b *batch) error {
		b.exec("INSERT INTO audit (task_id, call_id, entry) VALUES ('', '', '')")
		b.exec("DELETE FROM audit WHERE task_id = '' AND seq < (SELECT MAX(seq) FROM audit WHERE task_id = '')")
		for _, t := range tasks {
			b.exec("DELETE FROM calls WHERE task_id = $1 AND id IN (SELECT call_id FROM audit WHERE task_id = $1)", t.ID)
			for _, table := range []string{"approvals", "budgets", "results", "audit"} {
				b.exec("DELETE FROM "+table+" WHERE task_id = $1", t.ID)
			}
			b.exec("DELETE FROM task_words WHERE seq = $1", t.Seq)
			b.exec("DELETE FROM tasks WHERE seq = $1", t.Seq)
		}
		return nil
	}, ids...)
}
