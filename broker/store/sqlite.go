package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
	driver "modernc.org/sqlite"
)

// sqlite writes on one connection, which is also its only transaction.
type sqlite struct {
	*prepared
	conn *sql.Conn
	db   *sql.DB
}

// OpenSQLite opens the database in a folder, or makes it if there is no trace of
// one. The process must be its only writer, since tasks are served from memory.
func OpenSQLite(ctx context.Context, dir string) (*Store, error) {
	_, _ = driver.Fdatasync(true) // As durable as fsync, and quicker. macOS does not have it.
	path := filepath.Join(dir, File)
	if errors.Is(checkFile(path), fs.ErrNotExist) {
		if err := createFile(ctx, path); err != nil {
			return nil, fmt.Errorf("make %s: %w", path, err)
		}
	}
	db, err := openFile(ctx, path, "_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
	if err != nil {
		return nil, err
	}
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	e := &sqlite{db: db}
	if err := e.prepare(ctx); err != nil {
		db.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return newStore(ctx, db, &prepared{on: db}, e)
}

func (e *sqlite) prepare(ctx context.Context) (err error) {
	if err := migrateSQLite(ctx, e.db); err != nil {
		return err
	}
	e.conn, err = e.db.Conn(ctx)
	if err != nil {
		return err
	}
	e.prepared = &prepared{on: e.conn}
	// A commit that splits a page walks the whole cache, so a much larger one is slower.
	// Rare checkpoints copy a busy page once for many writes.
	_, err = e.conn.ExecContext(ctx, "PRAGMA cache_size = -12000; PRAGMA wal_autocheckpoint = 16000")
	return err
}

func migrateSQLite(ctx context.Context, db *sql.DB) error {
	return migrate(ctx, db, goose.DialectSQLite3, strings.NewReplacer())
}

func (*sqlite) shared() bool { return false }

func (*sqlite) alone(_ context.Context, work func() error) error { return work() }

// close moves the log into the database, which is then the whole record by itself.
func (e *sqlite) close() error {
	// SQLite keeps a connection, and so the log, open for as long as it has a statement.
	e.closeStatements()
	if err := e.conn.Close(); errors.Is(err, sql.ErrConnDone) {
		return nil
	}
	// The last connection to close would do this too, but a backup may hold one.
	_, err := e.db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}

// skipTo uses a row of no task for the audit log, whose next seq is one more than its highest.
func (*sqlite) skipTo(seq int64) []statement {
	return []statement{
		{"INSERT INTO audit (seq, task_id, call_id, entry) SELECT MAX($1, COALESCE(MAX(seq), 0) + 1), '', '', '' FROM audit", []any{seq}},
		{"DELETE FROM sqlite_sequence WHERE name = 'events' AND seq < $1", []any{seq}},
		{"INSERT INTO sqlite_sequence (name, seq) SELECT 'events', $1 WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'events')", []any{seq}},
	}
}

// beforeDeleting moves the row of no task to the end of the audit log. If the last
// entry were deleted, its seq would be used again.
func (*sqlite) beforeDeleting() []statement {
	return []statement{
		{query: "INSERT INTO audit (task_id, call_id, entry) VALUES ('', '', '')"},
		{query: "DELETE FROM audit WHERE task_id = '' AND seq < (SELECT MAX(seq) FROM audit)"},
	}
}

// afterDeleting copies the log on a reading connection, which holds up no write.
// Deletions touch many pages, and the commit that found the log full would copy them all.
func (e *sqlite) afterDeleting(ctx context.Context) error {
	_, err := e.db.ExecContext(ctx, "PRAGMA wal_checkpoint(PASSIVE)")
	return err
}

func (e *sqlite) begin(ctx context.Context, _ []string) (transaction, map[string]int64, error) {
	return e, nil, e.run(ctx, []statement{{query: "BEGIN IMMEDIATE"}})
}

func (e *sqlite) commit(ctx context.Context, statements, events []statement) error {
	return e.run(ctx, slices.Concat(statements, events, []statement{{query: "COMMIT"}}))
}

func (e *sqlite) release(committed bool) {
	if !committed {
		// SQLite may have rolled back already, so this error says nothing.
		_, _ = e.conn.ExecContext(context.Background(), "ROLLBACK")
	}
}
