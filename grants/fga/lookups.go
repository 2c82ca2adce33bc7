package fga

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/openfga/openfga/pkg/tuple"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/internal/group"
)

// lookups is the shortcut for an engine on PostgreSQL: checks that arrive together
// read their tuples in one query. None joins a query that has begun, so none is stale.
type lookups struct {
	pool  *pgxpool.Pool
	store string
	queue group.Queue[*lookup]
}

type lookup struct {
	grants.Tuple
	// until is the latest expiry that was found.
	until int64
}

func newLookups(pool *pgxpool.Pool, store string) *lookups {
	l := &lookups{pool: pool, store: store}
	l.queue.Max, l.queue.Run = pageSize, l.read
	return l
}

func (l *lookups) holds(t grants.Tuple, now time.Time) bool {
	mine := &lookup{Tuple: t}
	return l.queue.Do(mine) == nil && now.UnixNano() < mine.until
}

// The limit keeps each row a probe of the index, whatever the planner believes of the table.
const lookupQuery = `SELECT asked.n, found.* FROM unnest($2::int[], $3::text[], $4::text[], $5::text[], $6::text[]) asked (n, type, id, relation, subject),
	LATERAL (SELECT COALESCE(condition_name, ''), condition_context FROM tuple
		WHERE (store, object_type, object_id, relation, _user) = ($1, asked.type, asked.id, asked.relation, asked.subject) LIMIT 1) found`

func (l *lookups) read(all []*lookup) {
	var places []int
	var types, ids, relations, users []string
	for i, one := range all {
		objectType, id := tuple.SplitObject(one.Object)
		for _, user := range granteesOf(one.Tuple) {
			places, types, ids = append(places, i), append(types, objectType), append(ids, id)
			relations, users = append(relations, one.Relation), append(users, user)
		}
	}
	// After an outage the engine is asked, and reports it.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	rows, _ := l.pool.Query(ctx, lookupQuery, l.store, places, types, ids, relations, users)
	var i int
	var name string
	var encoded []byte
	_, _ = pgx.ForEachRow(rows, []any{&i, &name, &encoded}, func() error {
		var values structpb.Struct
		err := proto.Unmarshal(encoded, &values)
		all[i].until = max(all[i].until, expiryOf(name, &values))
		return err
	})
}
