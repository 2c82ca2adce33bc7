package store

import (
	"context"
	"database/sql"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// Get gives a task as last committed. The caller must not change it.
func (s *Store) Get(ctx context.Context, id string) (*task.Task, error) {
	if t := s.cache.get(id); t != nil {
		return t, nil
	}
	return load(ctx, s.db, id)
}

// load reads the record first: outside a transaction its rows may then be
// newer than it, which is harmless, but never older.
func load(ctx context.Context, q querier, id string) (*task.Task, error) {
	var data []byte
	found, err := one(ctx, q, "SELECT record FROM tasks WHERE id = $1", []any{id}, &data)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, problem.NotFound("task", id)
	}
	t := &task.Task{Spent: map[string]int{}}
	if err := json.Unmarshal(data, t); err != nil {
		return nil, err
	}
	var permission string
	var spent int
	err = each(ctx, q, "SELECT permission, spent FROM budgets WHERE task_id = $1", []any{id}, []any{&permission, &spent},
		func() error { t.Spent[permission] = spent; return nil })
	if err != nil || t.Status.Ended() {
		return t, err
	}
	return t, each(ctx, q, "SELECT yielded FROM yields WHERE task_id = $1 ORDER BY seq", []any{id}, []any{&data}, func() error {
		var yields []grants.Yielded
		err := json.Unmarshal(data, &yields)
		t.Yields = append(t.Yields, yields...)
		return err
	})
}

// Status gives a task's stored status without loading the task.
func (s *Store) Status(ctx context.Context, id string) (status task.Status, err error) {
	found, err := one(ctx, s.db, "SELECT status FROM tasks WHERE id = $1", []any{id}, &status)
	if err == nil && !found {
		err = problem.NotFound("task", id)
	}
	return status, err
}

// ByKey gives the task that an owner created under an idempotency key, or nil.
func (s *Store) ByKey(ctx context.Context, owner, key string) (*task.Task, error) {
	id, err := idByKey(ctx, s.db, owner, key)
	if id == "" {
		return nil, err
	}
	return s.Get(ctx, id)
}

func idByKey(ctx context.Context, q querier, owner, key string) (id string, err error) {
	_, err = one(ctx, q, "SELECT id FROM tasks WHERE owner = $1 AND idempotency_key = $2", []any{owner, key}, &id)
	return id, err
}

// Call gives the record of a call id, or nil.
func (s *Store) Call(ctx context.Context, taskID, id string) (*task.CallRecord, error) {
	return loadCall(ctx, s.db, taskID, id)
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
		err = json.Unmarshal(scope, &c.Scope)
	}
	return c, err
}

// Create stores a new task's first change.
func (s *Store) Create(ctx context.Context, c *task.Change) error {
	t := c.Task
	return s.writer.do(func(b *batch) error {
		key := sql.NullString{String: t.IdempotencyKey, Valid: t.IdempotencyKey != ""}
		if key.Valid {
			if id, err := idByKey(ctx, b, t.Owner, key.String); err != nil {
				return err
			} else if id != "" {
				return problem.Conflict("another request with this Idempotency-Key came first")
			}
		}
		b.exec(`INSERT INTO tasks (id, owner, user_name, agent, status, idempotency_key, due_at, record)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, t.ID, t.Owner, t.User, t.Agent, string(t.Status), key, due(t), b.encode(t))
		b.saveRows(c)
		return nil
	})
}

// Update runs step on the task's current state, with no other write between,
// and stores its change. Step gets the record of callID, or nil. It holds up
// every other write, so it must be quick and do no I/O.
func (s *Store) Update(ctx context.Context, id, callID string, step func(*task.Task, *task.CallRecord) (*task.Change, error)) (*task.Change, error) {
	var c *task.Change
	err := s.writer.do(func(b *batch) error {
		t, err := b.task(ctx, id)
		if err != nil {
			return err
		}
		var prior *task.CallRecord
		if callID != "" {
			if prior, err = loadCall(ctx, b, id, callID); err != nil {
				return err
			}
		}
		if c, err = step(t, prior); err != nil {
			return err
		}
		if t = c.Task; c.Edited {
			b.exec("UPDATE tasks SET status = $2, due_at = $3, record = $4 WHERE id = $1", id, string(t.Status), due(t), b.encode(t))
		}
		b.saveRows(c)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (b *batch) task(ctx context.Context, id string) (*task.Task, error) {
	if t := b.tasks[id]; t != nil {
		return t, nil
	}
	if t := b.writer.store.cache.get(id); t != nil {
		return t, nil
	}
	return load(ctx, b, id)
}

// due is when the sweeper next has work on a task: zero for at once, and null for never.
func due(t *task.Task) sql.NullInt64 {
	if t.OwesWrite() || t.OwesDelete() {
		return sql.NullInt64{Valid: true}
	}
	at := t.Deadline()
	return sql.NullInt64{Int64: at.UnixMilli(), Valid: !at.IsZero()}
}

func (b *batch) encode(v any) []byte {
	data, err := json.Marshal(v)
	if b.err == nil {
		b.err = err
	}
	return data
}

// saveRows stores all of a change but the task's record.
func (b *batch) saveRows(c *task.Change) {
	t := c.Task
	b.tasks[t.ID] = t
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
		b.exec(`INSERT INTO approvals (id, task_id, owner, user_name, status, arguments) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (id) DO UPDATE SET status = excluded.status`, id, t.ID, t.Owner, t.User, string(a.Status), arguments)
	}
	if c.Spend != "" {
		b.exec(`INSERT INTO budgets (task_id, permission, spent) VALUES ($1, $2, $3)
			ON CONFLICT (task_id, permission) DO UPDATE SET spent = excluded.spent`, t.ID, c.Spend, t.Spent[c.Spend])
	}
	if call := c.Call; call != nil {
		var scope []byte
		if len(call.Scope) > 0 {
			scope = b.encode(call.Scope)
		}
		b.exec(`INSERT INTO calls (task_id, id, tool, hash, allowed, permission, scope, result_hash) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (task_id, id) DO UPDATE SET allowed = excluded.allowed, permission = excluded.permission,
				scope = excluded.scope, result_hash = excluded.result_hash`,
			t.ID, call.ID, call.Tool, call.Hash, call.Allowed, call.Permission, scope, call.ResultHash)
	}
	if len(c.Yields) > 0 {
		b.exec("INSERT INTO yields (task_id, yielded) VALUES ($1, $2)", t.ID, b.encode(c.Yields))
	}
	for i := range c.Entries {
		b.exec("INSERT INTO audit (task_id, entry) VALUES ($1, $2)", t.ID, b.encode(&c.Entries[i]))
	}
	for _, notice := range c.Notices {
		b.saveEvent(c, notice)
	}
}
