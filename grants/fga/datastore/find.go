package datastore

import (
	"context"

	"github.com/jackc/pgx/v5"
	openfgav1 "github.com/openfga/api/proto/openfga/v1"
)

// The LIMIT makes PostgreSQL probe the table's key once for each tuple, whatever its statistics say.
const findTuples = `SELECT asked.position - 1, found.*
	FROM unnest($2::text[], $3::text[], $4::text[], $5::text[]) WITH ORDINALITY asked (subject, relation, object_type, object_id, position),
	LATERAL (SELECT condition_name, condition_context FROM remit_tuples
		WHERE (store, ` + keyColumns + `) = ($1, asked.subject, asked.relation, asked.object_type, asked.object_id) LIMIT 1) found`

// Find looks up many tuples in one query. For each that is stored, it calls found
// with the tuple's index in wanted and with its condition, which is nil if it has none.
func (p *Postgres) Find(ctx context.Context, store string, wanted []*openfgav1.TupleKeyWithoutCondition, found func(int, *openfgav1.RelationshipCondition)) error {
	var columns [len(key{})][]string
	for _, t := range wanted {
		for i, value := range keyOf(t) {
			columns[i] = append(columns[i], value)
		}
	}
	rows, err := p.pool.Query(ctx, findTuples, store, columns[0], columns[1], columns[2], columns[3])
	if err != nil {
		return err
	}
	var index int
	var conditionName, conditionContext string
	_, err = pgx.ForEachRow(rows, []any{&index, &conditionName, &conditionContext}, func() error {
		condition, err := parseCondition(conditionName, conditionContext)
		if err == nil {
			found(index, condition)
		}
		return err
	})
	return err
}
