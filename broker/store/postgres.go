package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/remit/remit/internal/schema"
)

// The keys of Remit's advisory locks.
const (
	startLock  int64 = 0x72656d6974_01
	eventsLock int64 = 0x72656d6974_02
)

// postgres is the [engine] for a database that replicas share.
type postgres struct{ db *sql.DB }

// OpenPostgres opens a database that any number of replicas may share. Its
// tables are in the schema remit.
func OpenPostgres(ctx context.Context, url string) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	if err := schema.RequireSessions(ctx, config); err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	schema.Use(config, "remit")
	e := postgres{stdlib.OpenDB(*config)}
	const connections = 10
	e.db.SetMaxOpenConns(connections)
	e.db.SetMaxIdleConns(connections)
	e.db.SetConnMaxLifetime(time.Hour)
	if err := e.alone(ctx, func() error { return e.prepare(ctx) }); err != nil {
		e.db.Close()
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return newStore(ctx, e.db, e.db, e)
}

func (e postgres) prepare(ctx context.Context) error {
	var standby, canLoseCommits, exists bool
	err := e.db.QueryRowContext(ctx, `SELECT pg_is_in_recovery(), 'off' IN (current_setting('synchronous_commit'), current_setting('fsync')),
		to_regnamespace('remit') IS NOT NULL`).Scan(&standby, &canLoseCommits, &exists)
	switch {
	case err != nil:
		return err
	case standby:
		return errors.New("it is a standby, which takes no write")
	case canLoseCommits:
		return errors.New("it has synchronous_commit or fsync off, so a crash could undo a revocation")
	case !exists:
		if _, err := e.db.ExecContext(ctx, "CREATE SCHEMA remit"); err != nil {
			return err
		}
	}
	return postgresDialect.migrate(ctx, e.db)
}

func (postgres) shared() bool { return true }

func (postgres) close() error { return nil }

func (postgres) skipTo(seq int64) []statement {
	const raise = "SELECT setval(name, GREATEST($2, nextval(name))) FROM pg_get_serial_sequence($1, 'seq') name"
	return []statement{{raise, []any{"audit", seq}}, {raise, []any{"events", seq}}}
}

// beforeDeleting makes the query planner use indexes. While millions of rows are being deleted,
// its statistics are wrong, and it would scan a whole table to learn that a task has no rows left.
// A small table with no index that fits then looks so costly that each statement would be compiled.
func (postgres) beforeDeleting() []statement {
	return []statement{{query: "SET LOCAL enable_seqscan = off"}, {query: "SET LOCAL jit = off"}}
}

func (postgres) afterDeleting(context.Context) error { return nil }

func (e postgres) alone(ctx context.Context, work func() error) error {
	conn, err := e.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer pipeline{conn}.release(false) // This closes the connection, which releases the lock.
	if _, err := conn.ExecContext(ctx, "SELECT pg_advisory_lock($1)", startLock); err != nil {
		return err
	}
	return work()
}

// begin locks the tasks' rows in the order of their ids, so that two replicas' batches cannot deadlock.
func (e postgres) begin(ctx context.Context, taskIDs []string) (transaction, map[string]int64, error) {
	conn, err := e.db.Conn(ctx)
	if err != nil {
		return nil, nil, err
	}
	tx := pipeline{conn}
	versions := map[string]int64{}
	batch := pgxBatch([]statement{{query: "BEGIN"}})
	batch.Queue("SELECT id, version FROM tasks WHERE id = ANY($1) ORDER BY id FOR UPDATE", taskIDs).Query(func(rows pgx.Rows) error {
		var id string
		var version int64
		_, err := pgx.ForEachRow(rows, []any{&id, &version}, func() error { versions[id] = version; return nil })
		return err
	})
	err = tx.send(ctx, batch)
	return tx, versions, err
}

// pipeline is a [transaction] on PostgreSQL. It sends any number of statements in one round trip.
type pipeline struct{ *sql.Conn }

func pgxBatch(statements []statement) *pgx.Batch {
	batch := &pgx.Batch{}
	for _, s := range statements {
		batch.Queue(s.query, s.args...)
	}
	return batch
}

func (p pipeline) send(ctx context.Context, batch *pgx.Batch) error {
	return p.Raw(func(conn any) error { return conn.(*stdlib.Conn).Conn().SendBatch(ctx, batch).Close() })
}

func (p pipeline) run(ctx context.Context, statements []statement) error {
	return p.send(ctx, pgxBatch(statements))
}

// commit holds a lock from the first event until the commit, so that events are numbered in the order of commits.
func (p pipeline) commit(ctx context.Context, statements, events []statement) error {
	if len(events) > 0 {
		statements = slices.Concat(statements, []statement{{"SELECT pg_advisory_xact_lock($1)", []any{eventsLock}}}, events)
	}
	return p.run(ctx, append(statements, statement{query: "COMMIT"}))
}

// release returns the connection to the pool. Without a commit its state is unknown, so it is closed instead.
func (p pipeline) release(committed bool) {
	if !committed {
		_ = p.Raw(func(any) error { return driver.ErrBadConn })
	}
	p.Close()
}
