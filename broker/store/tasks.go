package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json/v2"
	"time"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/display"
)

// Get gives a task and its ancestors as last committed. The caller must not change them.
func (s *Store) Get(ctx context.Context, id string) (*task.Task, error) {
	return linked(ctx, id, s.getOne)
}

func (s *Store) getOne(ctx context.Context, id string) (*task.Task, error) {
	t := s.cache.get(id)
	if t != nil && s.Shared() {
		current, err := one(ctx, s.db, "SELECT 1 FROM tasks WHERE id = $1 AND version = $2", []any{id, t.Version}, new(int))
		if err != nil {
			return nil, err
		}
		if !current {
			t = nil
		}
	}
	if t != nil {
		return t, nil
	}
	return load(ctx, s.checkReads, id)
}

// Peek is [Store.Get], but may miss what another replica has done. A call must
// never be allowed on the strength of Peek alone.
func (s *Store) Peek(ctx context.Context, id string) (*task.Task, error) {
	return linked(ctx, id, s.peekOne)
}

func (s *Store) peekOne(ctx context.Context, id string) (*task.Task, error) {
	if t := s.cache.get(id); t != nil {
		return t, nil
	}
	return s.cache.fill(id, func() (*task.Task, error) { return load(ctx, s.checkReads, id) })
}

// load reads a task's record, and then its budgets and yields. Outside a transaction, this
// order means that they may be newer than the record, which is harmless, but never older.
func load(ctx context.Context, q querier, id string) (*task.Task, error) {
	var data []byte
	var hasBudgets, hasResults bool
	t := &task.Task{}
	found, err := one(ctx, q, `SELECT version, record, EXISTS (SELECT 1 FROM budgets WHERE task_id = $1),
		EXISTS (SELECT 1 FROM results WHERE task_id = $1) FROM tasks WHERE id = $1`, []any{id}, &t.Version, &data, &hasBudgets, &hasResults)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fault.Missing("task", id)
	}
	if err := json.Unmarshal(data, t, storedFormat); err != nil {
		return nil, err
	}
	if hasBudgets {
		var permission string
		var calls int
		t.Spent = map[string]int{}
		err = each(ctx, q, "SELECT permission, spent FROM budgets WHERE task_id = $1", []any{id}, []any{&permission, &calls},
			func() error { t.Spent[permission] = calls; return nil })
	}
	if err != nil || !hasResults || t.Status.Ended() {
		return t, err
	}
	return t, each(ctx, q, "SELECT yielded FROM results WHERE task_id = $1 AND yielded IS NOT NULL ORDER BY seq", []any{id}, []any{&data}, func() error {
		var yields []grants.Yielded
		err := json.Unmarshal(data, &yields)
		t.Yields = append(t.Yields, yields...)
		return err
	})
}

// maxTraced bounds the results through which a value is traced.
const maxTraced = 1000

// Sightings calls see with the possible targets in each of a task's results, oldest first, until see returns false.
func (s *Store) Sightings(ctx context.Context, id string, see func(grants.Sightings) (more bool)) error {
	var data []byte
	return each(ctx, s.db, "SELECT sighted FROM results WHERE task_id = $1 AND sighted IS NOT NULL ORDER BY seq LIMIT $2",
		[]any{id, maxTraced}, []any{&data}, func() error {
			var sighted grants.Sightings
			if err := json.Unmarshal(data, &sighted); err != nil {
				return err
			}
			if more := see(sighted); !more {
				return errEnough
			}
			return nil
		})
}

// Status gives a task's stored status without loading the task.
func (s *Store) Status(ctx context.Context, id string) (status task.Status, err error) {
	found, err := one(ctx, s.db, "SELECT status FROM tasks WHERE id = $1", []any{id}, &status)
	if err == nil && !found {
		err = fault.Missing("task", id)
	}
	return status, err
}

// ByKey gives the task that an owner created under an idempotency key, or nil.
func (s *Store) ByKey(ctx context.Context, owner, key string) (*task.Task, error) {
	var id string
	found, err := one(ctx, s.db, "SELECT id FROM tasks WHERE owner = $1 AND idempotency_key = $2", []any{owner, key}, &id)
	if !found {
		return nil, err
	}
	return s.Get(ctx, id)
}

// LatestOf gives the id of the latest task of an owner's conversation, or "".
func (s *Store) LatestOf(ctx context.Context, owner, conversation string) (id string, err error) {
	_, err = one(ctx, s.checkReads, "SELECT id FROM tasks WHERE conversation = $1 AND owner = $2 ORDER BY seq DESC LIMIT 1", []any{conversation, owner}, &id)
	return id, err
}

// Call gives the record of a call id, or nil.
func (s *Store) Call(ctx context.Context, taskID, id string) (*task.CallRecord, error) {
	return loadCall(ctx, s.checkReads, taskID, id)
}

func loadCall(ctx context.Context, q querier, taskID, id string) (*task.CallRecord, error) {
	c := &task.CallRecord{ID: id}
	var scope []byte
	found, err := one(ctx, q, "SELECT tool, hash, allowed, permission, scope, result_hash FROM calls WHERE task_id = $1 AND id = $2",
		[]any{taskID, id}, &c.Tool, &c.Hash, &c.Allowed, &c.Permission, &scope, &c.ResultHash)
	if !found {
		return nil, err
	}
	if len(scope) > 0 {
		err = json.Unmarshal(scope, &c.Yielding)
	}
	return c, err
}

// Create stores the first change of a new task that has no parent.
func (s *Store) Create(ctx context.Context, c *task.Change) error {
	words := searchWords(c.Task)
	return s.do(func(b *batch) error { return b.insert(ctx, c, words) })
}

func (b *batch) insert(ctx context.Context, c *task.Change, words string) error {
	t := c.Task
	const insert = `INSERT INTO tasks (id, owner, user_name, agent, status, idempotency_key, version, due_at, record, conversation, parent)
		VALUES ($1, $2, $3, $4, $5, $6, 0, $7, $8, NULLIF($9, ''), NULLIF($10, ''))`
	key := sql.NullString{String: t.IdempotencyKey, Valid: t.IdempotencyKey != ""}
	args := []any{t.ID, t.Owner, canon.User(t.User), t.Agent, string(t.Status), key, dueAt(t), b.encode(t, storedFormat), t.Conversation, t.ParentID()}
	if key.Valid {
		inserted, err := one(ctx, b, insert+" ON CONFLICT DO NOTHING RETURNING seq", args, new(int64))
		if !inserted {
			return cmp.Or(err, fault.New(fault.Conflict, "another request with this Idempotency-Key came first"))
		}
	} else {
		b.exec(insert, args...)
	}
	b.exec("INSERT INTO task_words (seq, words) SELECT seq, $2 FROM tasks WHERE id = $1", t.ID, words)
	for _, ancestor := range c.Ancestors {
		b.save(ancestor)
	}
	b.saveRows(c)
	return nil
}

// Update runs step on the current state of a task and its ancestors, with no other write to any of them between,
// and stores its change. Step gets the record of callID, or nil. It holds up
// every other write, so it must be quick and do no I/O.
func (s *Store) Update(ctx context.Context, id, callID string, step func(*task.Task, *task.CallRecord) (*task.Change, error)) (*task.Change, error) {
	// A lineage never changes, so any copy says which rows to lock.
	known, err := s.peekOne(ctx, id)
	if err != nil {
		return nil, err
	}
	var c *task.Change
	err = s.do(func(b *batch) error {
		t, err := linked(ctx, id, b.task)
		if err != nil {
			return err
		}
		var prior *task.CallRecord
		if callID != "" {
			prior, err = loadCall(ctx, b, id, callID)
			if err != nil {
				return err
			}
		}
		c, err = step(t, prior)
		if err != nil {
			return err
		}
		for _, ancestor := range c.Ancestors {
			b.save(ancestor)
		}
		b.save(c)
		return nil
	}, known.LineIDs()...)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// save stores the change of one stored task.
func (b *batch) save(c *task.Change) {
	next := c.Task
	if c.Changed() {
		next.Version++
	}
	if c.Edited {
		b.exec("UPDATE tasks SET version = $2, status = $3, due_at = $4, ended_at = $5, record = $6 WHERE id = $1",
			next.ID, next.Version, string(next.Status), dueAt(next), nullableMillis(next.EndedAt), b.encode(next, storedFormat))
	} else if c.Changed() && b.store.Shared() {
		// Only budgets or yields changed. The new version tells other replicas that their copies are old.
		b.exec("UPDATE tasks SET version = $2 WHERE id = $1", next.ID, next.Version)
	}
	b.saveRows(c)
}

// task gives a task's current state: as this batch left it, from the cache if that is current, or else from the database.
func (b *batch) task(ctx context.Context, id string) (*task.Task, error) {
	if t := b.tasks[id]; t != nil {
		return t, nil
	}
	version, locked := b.versions[id]
	if t := b.store.cache.get(id); t != nil && (!b.store.Shared() || locked && version == t.Version) {
		return t, nil
	}
	return load(ctx, b, id)
}

// dueAt gives the time at which the sweeper next has work on a task: zero for at once, and null for never.
func dueAt(t *task.Task) sql.NullInt64 {
	if t.OwesWrite() || t.OwesDelete() {
		return sql.NullInt64{Valid: true}
	}
	return nullableMillis(t.Deadline())
}

func nullableMillis(at time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: at.UnixMilli(), Valid: !at.IsZero()}
}

// saveRows stores every part of a change except the task's own row.
func (b *batch) saveRows(c *task.Change) {
	t := c.Task
	b.tasks[t.ID] = t
	if t.Ancestors != nil {
		b.tasks[t.ID] = t.WithAncestors(nil) // Each task is kept once, so that no copy of an ancestor can grow old.
	}
	if c.Edited {
		b.topics = append(b.topics, Topic(t.ID))
	}
	if c.Edited && t.OwesDelete() {
		b.topics = append(b.topics, TaskEnded)
	}
	for _, id := range c.Approvals {
		var arguments []byte
		a := t.Approval(id)
		if a.Status == task.Pending {
			arguments = c.Arguments
		}
		b.exec(`INSERT INTO approvals (id, task_id, owner, user_name, status, arguments, asker, deadline) VALUES ($1, $2, $3, $4, $5, $6, NULLIF($7, ''), $8)
			ON CONFLICT (id) DO UPDATE SET status = excluded.status`, id, t.ID, t.Owner, canon.User(t.User), string(a.Status), arguments, a.AskerID(),
			a.Closes().UnixMilli())
		b.saveReviewers(t.ID, a)
	}
	if c.Spend != "" {
		b.exec(`INSERT INTO budgets (task_id, permission, spent) VALUES ($1, $2, $3)
			ON CONFLICT (task_id, permission) DO UPDATE SET spent = excluded.spent`, t.ID, c.Spend, t.Spent[c.Spend])
	}
	if call := c.Call; call != nil {
		var scope []byte
		if y := call.Yielding; y.Nothing || len(y.Created)+len(y.Scope) > 0 {
			scope = b.encode(y)
		}
		b.exec(`INSERT INTO calls (task_id, id, tool, hash, allowed, permission, scope, result_hash) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (id, task_id) DO UPDATE SET allowed = excluded.allowed, permission = excluded.permission,
				scope = excluded.scope, result_hash = excluded.result_hash`,
			t.ID, call.ID, display.Visible(call.Tool), call.Hash, call.Allowed, call.Permission, scope, call.ResultHash)
	}
	var yielded, sighted []byte
	if len(c.Yields) > 0 {
		yielded = b.encode(c.Yields)
	}
	if len(c.Sightings.Fields) > 0 {
		sighted = b.encode(c.Sightings)
	}
	if yielded != nil || sighted != nil {
		b.exec("INSERT INTO results (task_id, yielded, sighted) VALUES ($1, $2, $3)", t.ID, yielded, sighted)
	}
	for i := range c.Entries {
		spared := sql.NullString{String: canon.User(t.User), Valid: c.Entries[i].Would != ""}
		b.exec("INSERT INTO audit (task_id, call_id, spared, entry) VALUES ($1, $2, $3, $4)",
			cmp.Or(c.Entries[i].TaskID, t.ID), c.Entries[i].CallID, spared, b.encode(&c.Entries[i], storedFormat))
		switch c.Entries[i].Type {
		case task.CallChecked:
			b.saveTargets(t.ID, c.Entries[i].Targets, c.Aliases)
			b.tally(c, c.Entries[i].Tool)
		case task.MessageAdded:
			b.saveFollowUp(t)
		}
	}
	for _, notice := range c.Notices {
		b.saveEvent(c, notice)
	}
}
