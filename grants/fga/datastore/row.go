package datastore

import (
	"database/sql"
	"encoding/json/v2"
	"time"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/tuple"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

const (
	// keyColumns identify a tuple within a store.
	keyColumns = "subject, relation, object_type, object_id"
	// rowColumns are the columns of a [row], which the tuples and the log of changes both have.
	rowColumns = keyColumns + ", condition_name, condition_context, written_at"
)

// key holds the values of [keyColumns].
type key [4]string

func keyOf(t tuple.TupleWithoutCondition) key {
	objectType, objectID := tuple.SplitObject(t.GetObject())
	return key{t.GetUser(), t.GetRelation(), objectType, objectID}
}

// row is a tuple as it is stored.
type row struct {
	key                             key
	conditionName, conditionContext string
	// writtenAt is in Unix microseconds.
	writtenAt int64
}

func rowOf(t *openfgav1.TupleKey, now time.Time) (row, error) {
	r := row{key: keyOf(t), conditionName: t.GetCondition().GetName(), writtenAt: now.UnixMicro()}
	if r.conditionName == "" {
		return r, nil
	}
	// Sorted keys give equal contexts equal text, which SQL can then compare.
	text, err := json.Marshal(t.GetCondition().GetContext().AsMap(), json.Deterministic(true))
	r.conditionContext = string(text)
	return r, err
}

// args gives the store and then the values of [rowColumns].
func (r *row) args(store string) []any {
	return []any{store, r.key[0], r.key[1], r.key[2], r.key[3], r.conditionName, r.conditionContext, r.writtenAt}
}

// scanTuple reads [rowColumns] as a tuple, and any columns after them into extra.
func scanTuple(rows *sql.Rows, extra ...any) (*openfgav1.Tuple, error) {
	var r row
	columns := []any{&r.key[0], &r.key[1], &r.key[2], &r.key[3], &r.conditionName, &r.conditionContext, &r.writtenAt}
	if err := rows.Scan(append(columns, extra...)...); err != nil {
		return nil, err
	}
	condition, err := parseCondition(r.conditionName, r.conditionContext)
	if err != nil {
		return nil, err
	}
	return &openfgav1.Tuple{
		Key:       &openfgav1.TupleKey{User: r.key[0], Relation: r.key[1], Object: tuple.BuildObject(r.key[2], r.key[3]), Condition: condition},
		Timestamp: timestamppb.New(time.UnixMicro(r.writtenAt)),
	}, nil
}

// parseCondition gives nil for a tuple with no condition.
func parseCondition(name, context string) (*openfgav1.RelationshipCondition, error) {
	if name == "" {
		return nil, nil
	}
	condition := &openfgav1.RelationshipCondition{Name: name, Context: &structpb.Struct{}}
	// OpenFGA expects an empty context to be the zero value, which parsing would not give.
	if context == "{}" {
		return condition, nil
	}
	err := condition.Context.UnmarshalJSON([]byte(context))
	return condition, err
}
