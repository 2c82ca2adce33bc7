package store

import (
	"context"

	"github.com/remit/remit/broker/task"
)

// linked reads a task, and gives it its ancestors. They are there to be read, since a task is pruned only after its children.
func linked(ctx context.Context, id string, read func(context.Context, string) (*task.Task, error)) (*task.Task, error) {
	t, err := read(ctx, id)
	if err != nil {
		return nil, err
	}
	return link(ctx, t, read)
}

func link(ctx context.Context, t *task.Task, read func(context.Context, string) (*task.Task, error)) (_ *task.Task, err error) {
	if !t.IsChild() {
		return t, nil
	}
	ancestors := make([]*task.Task, len(t.Lineage))
	for i, id := range t.Lineage {
		ancestors[i], err = read(ctx, id)
		if err != nil {
			return nil, err
		}
	}
	return t.WithAncestors(ancestors), nil
}

// CreateChild stores a new child's first change, which step makes from the child with its ancestors as they are
// stored. They are locked meanwhile, so a child is either refused or seen by its parent's end. Step is as in [Store.Update].
func (s *Store) CreateChild(ctx context.Context, child *task.Task, step func(*task.Task) (*task.Change, error)) error {
	return s.do(func(b *batch) error {
		t, err := link(ctx, child, b.task)
		if err != nil {
			return err
		}
		c, err := step(t)
		if err != nil {
			return err
		}
		return b.insert(ctx, c, searchWords(c.Task))
	}, child.Lineage...)
}

// Orphans lists tasks that are stored as live although their parent has ended: those of one parent, or of any when that is "".
func (s *Store) Orphans(ctx context.Context, parent string, limit int) ([]Listed, error) {
	// A parent stays due until it has no such child. The cross join makes SQLite start from the parents.
	const query = `SELECT c.seq, c.id FROM tasks p CROSS JOIN tasks c
		WHERE c.parent = p.id AND c.ended_at IS NULL AND p.ended_at + 0 IS NOT NULL AND `
	if parent == "" {
		return s.listed(ctx, query+"p.due_at = 0 LIMIT $1", limit)
	}
	return s.listed(ctx, query+"p.id = $2 LIMIT $1", limit, parent)
}

// inFamily selects the audit entries of the task $1 and of all its descendants.
const inFamily = `a.task_id IN (
	WITH RECURSIVE family (id) AS (SELECT id FROM tasks WHERE id = $1 UNION ALL SELECT c.id FROM family f JOIN tasks c ON c.parent = f.id)
	SELECT id FROM family)`

// FamilyAudit is [Store.Audit] for a task and all its descendants.
func (s *Store) FamilyAudit(ctx context.Context, taskID string, after int64, limit int) ([]task.Entry, error) {
	return s.entries(ctx, inFamily+" AND a.seq > $2 ORDER BY a.seq + 0 LIMIT $3", taskID, after, limit)
}
