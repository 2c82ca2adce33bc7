package datastore

import (
	"context"
	"database/sql"
	"time"

	"github.com/Masterminds/squirrel"
	"github.com/oklog/ulid/v2"
	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/storage"
)

const insertChange = "INSERT INTO remit_changes (store, " + rowColumns + ", id, deleted) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)"

func (d *Datastore) logChanges(run runner, store string, edits []edit, operation openfgav1.TupleOperation) error {
	if !d.logsChanges || len(edits) == 0 {
		return nil
	}
	deleted := operation == openfgav1.TupleOperation_TUPLE_OPERATION_DELETE
	statements := make([]statement, len(edits))
	for i, e := range edits {
		statements[i] = statement{insertChange, append(e.args(store), ulid.Make().String(), deleted)}
	}
	_, err := run(statements)
	return err
}

// ReadChanges gives a page of the log of changes, and the id of the page's last change.
func (d *Datastore) ReadChanges(ctx context.Context, store string, filter storage.ReadChangesFilter, options storage.ReadChangesOptions) ([]*openfgav1.TupleChange, string, error) {
	order, beyond := "id", "id > ?"
	if options.SortDesc {
		order, beyond = "id DESC", "id < ?"
	}
	query := squirrel.Select(rowColumns, "id", "deleted").From("remit_changes").Where("store = ?", store).OrderBy(order)
	if options.Pagination.PageSize > 0 {
		query = query.Limit(uint64(options.Pagination.PageSize))
	}
	if options.Pagination.From != "" {
		query = query.Where(beyond, options.Pagination.From)
	}
	if filter.ObjectType != "" {
		query = query.Where("object_type = ?", filter.ObjectType)
	}
	// With no horizon, a change from a replica whose clock is ahead is not held back.
	if filter.HorizonOffset > 0 {
		query = query.Where("written_at <= ?", time.Now().Add(-filter.HorizonOffset).UnixMicro())
	}
	var lastID string
	changes, err := queryAll(ctx, d.db, query, func(rows *sql.Rows) (*openfgav1.TupleChange, error) {
		var deleted bool
		t, err := scanTuple(rows, &lastID, &deleted)
		change := &openfgav1.TupleChange{TupleKey: t.GetKey(), Timestamp: t.GetTimestamp(), Operation: openfgav1.TupleOperation_TUPLE_OPERATION_WRITE}
		if deleted {
			change.Operation = openfgav1.TupleOperation_TUPLE_OPERATION_DELETE
		}
		return change, err
	})
	if err == nil && len(changes) == 0 {
		return nil, "", storage.ErrNotFound
	}
	return changes, lastID, err
}

// pruneStep is how many changes one statement deletes.
const pruneStep = 1000

// Replicas prune at the same time, so each skips the rows that another has locked.
const deleteOldChanges = `DELETE FROM remit_changes WHERE ctid = ANY (ARRAY (
	SELECT ctid FROM remit_changes WHERE store = $1 AND id < $2 ORDER BY id LIMIT $3 FOR UPDATE SKIP LOCKED))`

// PruneChanges deletes a store's changes from before a time, in short transactions.
func (p *Postgres) PruneChanges(ctx context.Context, store string, before time.Time) error {
	if before.UnixMilli() <= 0 { // No change is that old, and a ULID cannot hold the time.
		return nil
	}
	firstKept := ulid.MustNew(ulid.Timestamp(before), nil).String()
	for {
		step, cancel := context.WithTimeout(ctx, timeout)
		deleted, err := p.pool.Exec(step, deleteOldChanges, store, firstKept, pruneStep)
		cancel()
		if err != nil || deleted.RowsAffected() < pruneStep {
			return err
		}
	}
}
