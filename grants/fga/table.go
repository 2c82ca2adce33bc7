package fga

import (
	"context"
	"database/sql"

	"github.com/oklog/ulid/v2"
	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/storage/sqlcommon"
	"github.com/openfga/openfga/pkg/tuple"
)

// table writes the tuples of OpenFGA's SQLite datastore, which reads them. The
// datastore's own write scans the whole store to delete three tuples, and keeps a
// log of changes that a lone process has no use for.
//
// It ignores a duplicate and a missing tuple, as Remit's requests always ask.
type table struct {
	db             *sql.DB
	insert, remove *sql.Stmt
}

func newTable(ctx context.Context, db *sql.DB) (t table, err error) {
	t.db = db
	t.insert, err = db.PrepareContext(ctx, `INSERT INTO tuple (store, object_type, object_id, relation, user_object_type, user_object_id, user_relation,
		user_type, condition_name, condition_context, ulid, inserted_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, datetime('subsec')) ON CONFLICT DO NOTHING`)
	if err == nil {
		t.remove, err = db.PrepareContext(ctx, `DELETE FROM tuple
			WHERE (store, object_type, object_id, relation, user_object_type, user_object_id, user_relation) = (?, ?, ?, ?, ?, ?, ?)`)
	}
	return t, err
}

func columns(store string, key tuple.TupleWithoutCondition) []any {
	objectType, objectID := tuple.SplitObject(key.GetObject())
	userType, userID, userRelation := tuple.ToUserParts(key.GetUser())
	return []any{store, objectType, objectID, key.GetRelation(), userType, userID, userRelation}
}

// write gives the tuples that were not there before. It takes no context, since
// a cancelled commit could land after the caller has moved on.
func (t table) write(store string, deletes storage.Deletes, writes storage.Writes) (added []*openfgav1.TupleKey, err error) {
	tx, err := t.db.Begin()
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // It does nothing after a commit.
	remove, insert := tx.Stmt(t.remove), tx.Stmt(t.insert)
	for _, key := range deletes {
		if _, err := remove.Exec(columns(store, key)...); err != nil {
			return nil, err
		}
	}
	for _, key := range writes {
		name, values, err := sqlcommon.MarshalRelationshipCondition(key.GetCondition())
		if err != nil {
			return nil, err
		}
		result, err := insert.Exec(append(columns(store, key), string(tuple.GetUserTypeFromUser(key.GetUser())), name, values, ulid.Make().String())...)
		if err != nil {
			return nil, err
		}
		if n, _ := result.RowsAffected(); n > 0 {
			added = append(added, key)
		}
	}
	return added, tx.Commit()
}
