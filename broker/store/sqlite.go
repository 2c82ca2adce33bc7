package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/pressly/goose/v3"
	driver "modernc.org/sqlite"
)

// File is the database's name in the data folder.
const File = "remit.db"

// sqlite writes on one connection, which is also its only transaction.
type sqlite struct {
	*prepared
	conn *sql.Conn
}

// OpenSQLite opens or makes the database in a folder. The process must be its
// only writer, since tasks are served from memory.
func OpenSQLite(ctx context.Context, dir string) (*Store, error) {
	_, _ = driver.Fdatasync(true) // As durable as fsync, and quicker. macOS does not have it.
	path := filepath.Join(dir, File)
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+
		"?_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
	if err != nil {
		return nil, err
	}
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	e := &sqlite{}
	if err = migrate(ctx, db, goose.DialectSQLite3, strings.NewReplacer()); err == nil {
		e.conn, err = db.Conn(ctx)
	}
	if err == nil {
		// A commit that splits a page walks the whole cache, so a much larger one is slower.
		// Rare checkpoints copy a busy page once for many writes.
		_, err = e.conn.ExecContext(ctx, "PRAGMA cache_size = -12000; PRAGMA wal_autocheckpoint = 16000")
	}
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	e.prepared = &prepared{on: e.conn}
	return newStore(db, &prepared{on: db}, e), nil
}

// Copy copies the SQLite database in one folder, as it stands at one moment, into
// another. A service may be using it. The copy appears whole or not at all.
func Copy(ctx context.Context, from, to string) error {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.Join(from, File))+"?mode=ro&_pragma=busy_timeout(5000)")
	if err != nil {
		return err
	}
	defer db.Close()
	pending, err := renameio.NewPendingFile(filepath.Join(to, File), renameio.WithTempDir(to))
	if err != nil {
		return err
	}
	defer pending.Cleanup() //nolint:errcheck // It does nothing after the rename.
	if _, err := db.ExecContext(ctx, "VACUUM INTO $1", pending.Name()); err != nil {
		return fmt.Errorf("copy the database in %s: %w", from, err)
	}
	return pending.CloseAtomicallyReplace()
}

func (*sqlite) shared() bool { return false }

func (*sqlite) alone(_ context.Context, work func() error) error { return work() }

func (e *sqlite) close() error {
	_ = e.conn.Close() // It fails only when it is closed already.
	return nil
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
