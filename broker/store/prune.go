package store

import (
	"context"
	"math"
	"time"

	"github.com/remit/remit/broker/task"
)

// prunePage is how many rows a pruning reads at once.
const prunePage = 200

// Prune deletes the tasks that ended before a time, with all that is kept about
// them, and the events, counts and sessions from before it. A task stays until
// its tuples are gone. Pruning works in small steps, and can stop after any of them.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	p := &pruning{deleter: deleter{store: s}, before: before.UnixMilli()}
	for _, part := range []func(context.Context) error{p.tasks, p.events, p.tallies, p.sessions} {
		if err := part(ctx); err != nil {
			return err
		}
	}
	return nil
}

// pruning is one run of [Store.Prune]. It finds old rows with plain reads, which hold up
// no write, and then deletes each row by its key.
type pruning struct {
	deleter
	// before is in Unix milliseconds.
	before int64
}

// oldRow is a row to delete. Each query fills in the fields that its table has.
type oldRow struct {
	seq int64
	id  string
	// bytes is the size of the row's large columns.
	bytes int
}

func (r *oldRow) columns() []any { return []any{&r.seq, &r.id, &r.bytes} }

// deleteAll deletes the rows of a query, a page at a time, until it gives no full page.
// The query takes the time as $1 and the page's size as $2.
func deleteAll[T any](ctx context.Context, p *pruning, query string, columns func(*T) []any, remove func(T) error) error {
	for {
		page, err := all(ctx, p.store.db, query, []any{p.before, prunePage}, columns)
		if err != nil {
			return err
		}
		for _, row := range page {
			if err := remove(row); err != nil {
				return err
			}
		}
		if err := p.flush(ctx); err != nil || len(page) < prunePage {
			return err
		}
	}
}

// tasks deletes a family from its youngest generation up, because a child cannot be read without its ancestors.
func (p *pruning) tasks(ctx context.Context) error {
	const query = `SELECT seq, id, length(record) FROM tasks t WHERE ended_at < $1 AND due_at IS NULL
		AND NOT EXISTS (SELECT 1 FROM tasks child WHERE child.parent = t.id) ORDER BY ended_at LIMIT $2`
	for range task.MaxDepth + 1 {
		found := false
		err := deleteAll(ctx, p, query, (*oldRow).columns, func(t oldRow) error { found = true; return p.task(ctx, t) })
		if err != nil || !found {
			return err
		}
	}
	return nil
}

// task deletes all that is kept about a task. The task's own row goes last, because
// if this pruning stops, the next one finds the remaining rows through it.
func (p *pruning) task(ctx context.Context, t oldRow) error {
	if _, err := p.deleteRows(ctx, t.id, "results", "'', COALESCE(length(yielded), 0) + COALESCE(length(sighted), 0)"); err != nil {
		return err
	}
	if _, err := p.deleteRows(ctx, t.id, "approvals", "'', COALESCE(length(arguments), 0)"); err != nil {
		return err
	}
	if _, err := p.deleteRows(ctx, t.id, "reviewers", "'', length(reviewer)"); err != nil {
		return err
	}
	lastEntry, err := p.deleteRows(ctx, t.id, "audit", "call_id, length(entry)")
	if err != nil {
		return err
	}
	if err := p.targets(ctx, t); err != nil {
		return err
	}
	// A check on an ended task is still logged. If such an entry has been added since
	// the audit log was read, the task stays, and the next pruning deletes both.
	return p.add(ctx, t.id, t.bytes,
		statement{"DELETE FROM budgets WHERE task_id = $1", []any{t.id}},
		statement{"DELETE FROM tasks WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM audit WHERE task_id = $1 AND seq > $2)", []any{t.id, lastEntry}},
		statement{"DELETE FROM task_words WHERE seq = $1 AND NOT EXISTS (SELECT 1 FROM tasks WHERE seq = $1)", []any{t.seq}})
}

// targets deletes a task's rows in the index of targets.
func (p *pruning) targets(ctx context.Context, t oldRow) error {
	const query = "SELECT target FROM task_targets WHERE seq = $1 AND target >= $2 ORDER BY target LIMIT $3"
	for from := int64(math.MinInt64); ; {
		page, err := all(ctx, p.store.db, query, []any{t.seq, from, prunePage}, func(hash *int64) []any { return []any{hash} })
		if err != nil {
			return err
		}
		for _, hash := range page {
			if err := p.add(ctx, t.id, 0, statement{"DELETE FROM task_targets WHERE target = $1 AND seq = $2", []any{hash, t.seq}}); err != nil {
				return err
			}
			from = hash
		}
		if len(page) < prunePage {
			return nil
		}
	}
}

// deleteRows deletes a task's rows in a table, and gives the last one's seq. Columns
// selects the id of the call that goes with a row, if any, and the row's size.
func (p *pruning) deleteRows(ctx context.Context, taskID, table, columns string) (last int64, err error) {
	query := "SELECT seq, " + columns + " FROM " + table + " WHERE task_id = $1 AND seq > $2 ORDER BY seq LIMIT $3"
	for {
		page, err := all(ctx, p.store.db, query, []any{taskID, last, prunePage}, (*oldRow).columns)
		if err != nil {
			return 0, err
		}
		for _, row := range page {
			deletions := []statement{{"DELETE FROM " + table + " WHERE seq = $1", []any{row.seq}}}
			if row.id != "" {
				deletions = append(deletions, statement{"DELETE FROM calls WHERE id = $1 AND task_id = $2", []any{row.id, taskID}})
			}
			if err := p.add(ctx, taskID, row.bytes, deletions...); err != nil {
				return 0, err
			}
			last = row.seq
		}
		if len(page) < prunePage {
			return last, nil
		}
	}
}

// events deletes old events. No index has their times, so it reads them in order, and stops
// at a page on which every event is to be kept. An event that is dated after the latest one
// was written under a wrong clock, so old events may follow it, and the reading goes on.
func (p *pruning) events(ctx context.Context) error {
	latest, err := p.store.lastEventTime(ctx)
	if err != nil {
		return err
	}
	type event struct {
		seq, at int64
		bytes   int
	}
	var last int64
	for more := true; more; {
		page, err := all(ctx, p.store.db, "SELECT seq, at, length(body) FROM events WHERE seq > $1 ORDER BY seq LIMIT $2",
			[]any{last, prunePage}, func(e *event) []any { return []any{&e.seq, &e.at, &e.bytes} })
		if err != nil {
			return err
		}
		more = false
		for _, e := range page {
			last = e.seq
			old := e.at < p.before
			more = more || old || e.at > latest.UnixMilli()
			if !old {
				continue
			}
			if err := p.add(ctx, "", e.bytes, statement{deleteDeliveredEvent, []any{e.seq}}); err != nil {
				return err
			}
		}
	}
	return p.flush(ctx)
}

func (p *pruning) tallies(ctx context.Context) error {
	// Counts are kept until the end of their hour is old too.
	const query = `SELECT at, writer, outcome, agent, tool, code FROM tallies WHERE at < CAST($1 AS BIGINT) - 3600000
		ORDER BY at, writer, outcome, agent, tool, code LIMIT $2`
	columns := func(k *tallyKey) []any { return []any{&k.at, &k.writer, &k.outcome, &k.agent, &k.tool, &k.code} }
	return deleteAll(ctx, p, query, columns, func(k tallyKey) error {
		return p.add(ctx, "", 0, statement{"DELETE FROM tallies WHERE at = $1 AND writer = $2 AND outcome = $3 AND agent = $4 AND tool = $5 AND code = $6", k.values()})
	})
}

func (p *pruning) sessions(ctx context.Context) error {
	const query = "SELECT 0, hash, length(record) FROM sessions WHERE expires_at < $1 ORDER BY hash LIMIT $2"
	return deleteAll(ctx, p, query, (*oldRow).columns, func(session oldRow) error {
		return p.add(ctx, "", session.bytes, statement{"DELETE FROM sessions WHERE hash = $1", []any{session.id}})
	})
}
