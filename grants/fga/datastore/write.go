package datastore

import (
	"context"
	"slices"
	"time"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/tuple"
)

// rowQuery is a statement about one tuple. It takes the first argCount of [row.args].
type rowQuery struct {
	text     string
	argCount int
}

const whereKey = " WHERE store = $1 AND subject = $2 AND relation = $3 AND object_type = $4 AND object_id = $5"

var (
	deleteTuple = rowQuery{"DELETE FROM remit_tuples" + whereKey, 5}
	insertTuple = rowQuery{"INSERT INTO remit_tuples (store, " + rowColumns + ") VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING", 8}
	// matchTuple alters nothing. It counts as a change only if the stored tuple has the same condition.
	matchTuple = rowQuery{"UPDATE remit_tuples SET written_at = written_at" + whereKey + " AND condition_name = $6 AND condition_context = $7", 7}
)

// edit is one tuple to write or to delete.
type edit struct {
	row
	tuple tuple.TupleWithoutCondition
}

// Write deletes tuples and then adds others, in one transaction.
func (d *Datastore) Write(ctx context.Context, store string, deletes storage.Deletes, writes storage.Writes, options ...storage.TupleWriteOption) error {
	chosen := storage.NewTupleWriteOptions(options...)
	return d.transact(ctx, func(run runner) error {
		if err := d.remove(run, store, deletes, chosen.OnMissingDelete); err != nil {
			return err
		}
		return d.add(run, store, writes, chosen.OnDuplicateInsert)
	})
}

func (d *Datastore) remove(run runner, store string, deletes storage.Deletes, onMissing storage.OnMissingDelete) error {
	now := time.Now().UnixMicro()
	var edits []edit
	for _, t := range deletes {
		edits = append(edits, edit{row{key: keyOf(t), writtenAt: now}, t})
	}
	deleted, missing, err := apply(run, deleteTuple, store, edits)
	if err != nil {
		return err
	}
	if len(missing) > 0 && onMissing == storage.OnMissingDeleteError {
		return storage.InvalidWriteInputError(missing[0].tuple, openfgav1.TupleOperation_TUPLE_OPERATION_DELETE)
	}
	return d.logChanges(run, store, deleted, openfgav1.TupleOperation_TUPLE_OPERATION_DELETE)
}

func (d *Datastore) add(run runner, store string, writes storage.Writes, onDuplicate storage.OnDuplicateInsert) error {
	now := time.Now()
	var edits []edit
	for _, t := range writes {
		r, err := rowOf(t, now)
		if err != nil {
			return err
		}
		edits = append(edits, edit{r, t})
	}
	added, duplicates, err := apply(run, insertTuple, store, edits)
	if err != nil {
		return err
	}
	if len(duplicates) > 0 && onDuplicate == storage.OnDuplicateInsertError {
		return storage.InvalidWriteInputError(duplicates[0].tuple, openfgav1.TupleOperation_TUPLE_OPERATION_WRITE)
	}
	_, conflicting, err := apply(run, matchTuple, store, duplicates)
	if err != nil {
		return err
	}
	if len(conflicting) > 0 {
		return storage.TupleConditionConflictError(conflicting[0].tuple)
	}
	return d.logChanges(run, store, added, openfgav1.TupleOperation_TUPLE_OPERATION_WRITE)
}

// apply runs a statement for each edit, and divides the edits by whether they changed a row.
// The statements run in the order of their keys, so that two replicas lock rows in the same order.
func apply(run runner, query rowQuery, store string, edits []edit) (applied, skipped []edit, err error) {
	if len(edits) == 0 {
		return nil, nil, nil
	}
	sorted := slices.SortedFunc(slices.Values(edits), func(a, b edit) int { return slices.Compare(a.key[:], b.key[:]) })
	statements := make([]statement, len(sorted))
	for i, e := range sorted {
		statements[i] = statement{query.text, e.args(store)[:query.argCount]}
	}
	changed, err := run(statements)
	if err != nil {
		return nil, nil, err
	}
	changedKeys := make(map[key]bool, len(sorted))
	for i, e := range sorted {
		if changed[i] {
			changedKeys[e.key] = true
		}
	}
	for _, e := range edits {
		if changedKeys[e.key] {
			applied = append(applied, e)
		} else {
			skipped = append(skipped, e)
		}
	}
	return applied, skipped, nil
}
