package store

import (
	"context"
	"slices"
	"time"
)

// Checks share the queue of writes with deletions, so a step is bounded both in
// statements and in the bytes that it frees. One row can hold a megabyte.
const (
	stepStatements = 200
	stepBytes      = 1 << 20
)

// deleter spreads any number of deletions, in order, over short transactions.
type deleter struct {
	store *Store
	// statements, taskIDs and bytes describe the step that is not yet committed.
	statements []statement
	taskIDs    []string
	bytes      int
}

// add puts statements into the current step, and commits the step once it is full. Bytes
// is how much the statements free. TaskID is the task that they change, or empty for none.
func (d *deleter) add(ctx context.Context, taskID string, bytes int, statements ...statement) error {
	d.statements = append(d.statements, statements...)
	d.bytes += bytes
	if taskID != "" && !slices.Contains(d.taskIDs, taskID) {
		d.taskIDs = append(d.taskIDs, taskID)
	}
	if len(d.statements) < stepStatements && d.bytes < stepBytes {
		return nil
	}
	return d.flush(ctx)
}

// flush commits the step. It then rests for as long as the commit took, so that
// other writes have the queue and the disk for at least half of the time.
func (d *deleter) flush(ctx context.Context) error {
	if len(d.statements) == 0 {
		return nil
	}
	engine := d.store.engine
	began := time.Now()
	if err := d.store.execAll(slices.Concat(engine.beforeDeleting(), d.statements), d.taskIDs...); err != nil {
		return err
	}
	*d = deleter{store: d.store}
	if err := engine.afterDeleting(ctx); err != nil {
		return unavailable(err)
	}
	select {
	case <-time.After(time.Since(began)):
		return nil
	case <-ctx.Done():
		return unavailable(ctx.Err())
	}
}
