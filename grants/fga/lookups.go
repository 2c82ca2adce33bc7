package fga

import (
	"context"
	"time"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/fga/datastore"
	"github.com/remit/remit/internal/group"
)

// lookupTimeout is short because a failed lookup is followed by a check in the engine, which has its own timeout.
const lookupTimeout = time.Second

// lookups is the [shortcut] for an engine on PostgreSQL. Checks that arrive together read their
// tuples in one query. A check never joins a query that has begun, so it sees every earlier delete.
type lookups struct {
	tables *datastore.Postgres
	store  string
	queue  group.Queue[*lookup]
}

// lookup is one check's question, and the answer that was found for it.
type lookup struct {
	tuple grants.Tuple
	// expiry is the latest expiry among the tuples that were found, in Unix nanoseconds.
	expiry int64
}

func newLookups(tables *datastore.Postgres, store string) *lookups {
	l := &lookups{tables: tables, store: store}
	l.queue.Max = pageSize
	l.queue.Run = l.answer
	return l
}

func (l *lookups) holds(t grants.Tuple, now time.Time) bool {
	question := &lookup{tuple: t}
	if err := l.queue.Do(question); err != nil {
		return false
	}
	return now.UnixNano() < question.expiry
}

func (l *lookups) answer(questions []*lookup) {
	var wanted []*openfgav1.TupleKeyWithoutCondition
	var wantedBy []*lookup
	for _, q := range questions {
		for _, user := range granteesOf(q.tuple) {
			wanted = append(wanted, &openfgav1.TupleKeyWithoutCondition{User: user, Relation: q.tuple.Relation, Object: q.tuple.Object})
			wantedBy = append(wantedBy, q)
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	// A check whose tuple is not found goes to the engine, which reports any outage.
	_ = l.tables.Find(ctx, l.store, wanted, func(i int, condition *openfgav1.RelationshipCondition) {
		wantedBy[i].expiry = max(wantedBy[i].expiry, expiryOf(condition))
	})
}
