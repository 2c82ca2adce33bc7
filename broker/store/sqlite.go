package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	driver "modernc.org/sqlite"
)

// sqlite is the [engine] for a database that only this process writes. All writes use one
// connection, one transaction at a time, so the engine is also its own [transaction].
type sqlite struct {
	*statementCache
	conn *sql.Conn
	db   *sql.DB
}

// OpenSQLite opens the database in a folder, or makes it if there is no trace of
// one. The process must be its only writer, since tasks are served from memory.
func OpenSQLite(ctx context.Context, dir string) (*Store, error) {
	// Fdatasync is as durable as fsync, and quicker. Where it is missing, as on macOS, fsync stays in use.
	_, _ = driver.Fdatasync(true)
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
	return newStore(ctx, db, &statementCache{preparer: db}, e)
}

func (e *sqlite) prepare(ctx context.Context) (err error) {
	if err := sqliteDialect.migrate(ctx, e.db); err != nil {
		return err
	}
	e.conn, err = e.db.Conn(ctx)
	if err != nil {
		return err
	}
	e.statementCache = &statementCache{preparer: e.conn}
	// The page cache is 12 MB. A commit that splits a page walks the whole cache, so a much larger cache is slower.
	// Checkpoints are made rare, so that a page which many commits change is copied out of the log only once.
	_, err = e.conn.ExecContext(ctx, "PRAGMA cache_size = -12000; PRAGMA wal_autocheckpoint = 16000")
	return err
}

func (*sqlite) shared() bool { return false }

func (*sqlite) alone(_ context.Context, work func() error) error { return work() }

// close moves the write-ahead log into the database file, so that this one file is the whole record.
func (e *sqlite) close() error {
	// SQLite keeps a connection and its log open for as long as the connection has a prepared statement.
	e.closeStatements()
	if err := e.conn.Close(); errors.Is(err, sql.ErrConnDone) {
		return nil
	}
	// SQLite does this itself when the last connection closes, but a running backup may still have one open.
	_, err := e.db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}

// skipTo adds a placeholder row, which has no task, to the audit log, because SQLite gives
// a new entry one more than the highest seq there. The events have a counter that can be set.
func (*sqlite) skipTo(seq int64) []statement {
	return []statement{
		{"INSERT INTO audit (seq, task_id, call_id, entry) SELECT MAX($1, COALESCE(MAX(seq), 0) + 1), '', '', '' FROM audit", []any{seq}},
		{"DELETE FROM sqlite_sequence WHERE name = 'events' AND seq < $1", []any{seq}},
		{"INSERT INTO sqlite_sequence (name, seq) SELECT 'events', $1 WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'events')", []any{seq}},
	}
}

// beforeDeleting moves the placeholder row to the end of the audit log. Without it,
// SQLite would use the seq of the last entry again once that entry was deleted.
func (*sqlite) beforeDeleting() []statement {
	return []statement{
		{query: "INSERT INTO audit (task_id, call_id, entry) VALUES ('', '', '')"},
		{query: "DELETE FROM audit WHERE task_id = '' AND seq < (SELECT MAX(seq) FROM audit)"},
	}
}

// afterDeleting checkpoints the write-ahead log on a reading connection, which holds up no write.
// Deletions change many pages, and otherwise some check's commit would have to copy them all.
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
		// SQLite may have rolled back already, so an error here is expected.
		_, _ = e.conn.ExecContext(context.Background(), "ROLLBACK")
	}
}
