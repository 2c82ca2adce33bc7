package fga

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/oklog/ulid/v2"
)

// pruneStep is how many changes one statement deletes.
const pruneStep = 1000

// Replicas prune at the same time, so each skips the rows that another has taken.
const pruneQuery = `DELETE FROM changelog WHERE ctid = ANY (ARRAY (
	SELECT ctid FROM changelog WHERE store = $1 AND ulid < $2 ORDER BY ulid LIMIT $3 FOR UPDATE SKIP LOCKED))`

// pruneChangelog deletes a store's changes from before a time, in short transactions.
func pruneChangelog(ctx context.Context, pool *pgxpool.Pool, store string, before time.Time) error {
	if before.UnixMilli() <= 0 { // No change is that old, and a ULID cannot hold the time.
		return nil
	}
	limit := ulid.MustNew(ulid.Timestamp(before), nil).String()
	for {
		step, cancel := context.WithTimeout(ctx, timeout)
		deleted, err := pool.Exec(step, pruneQuery, store, limit, pruneStep)
		cancel()
		if err != nil || deleted.RowsAffected() < pruneStep {
			return err
		}
	}
}
