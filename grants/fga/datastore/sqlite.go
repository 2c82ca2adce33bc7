package datastore

import (
	"context"
	"database/sql"
	"net/url"
	"sync"

	"github.com/openfga/openfga/assets"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/storage/sqlcommon"
	"github.com/openfga/openfga/pkg/storage/sqlite"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // It registers the driver.
)

// Remit never writes a confirmed tuple again, so synchronous(FULL) has each commit reach the disk.
const sqliteOptions = "_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=wal_autocheckpoint(4000)&_txlock=immediate"

// OpenSQLite opens or makes the datastore in a file, which no other process may use.
// It keeps no log of changes: Remit reads that log only to find other processes' writes.
func OpenSQLite(ctx context.Context, path string) (*Datastore, error) {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?"+sqliteOptions)
	if err != nil {
		return nil, err
	}
	writer := &sqliteWriter{db: db, prepared: map[string]*sql.Stmt{}}
	d := &Datastore{db: db, transact: writer.transact}
	err = d.prepareTables(ctx, stockDatastore{
		dialect:    goose.DialectSQLite3,
		migrations: assets.SqliteMigrationDir,
		hasTable:   "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = $1)",
		open:       func() (storage.OpenFGADatastore, error) { return sqlite.NewWithDB(db, sqlcommon.NewConfig()) },
	})
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// sqliteWriter runs one transaction at a time, and parses each statement only once.
type sqliteWriter struct {
	db *sql.DB
	// mu is held for a whole transaction. A writer that SQLite itself turned away would sleep before it tried again.
	mu       sync.Mutex
	prepared map[string]*sql.Stmt
}

// transact ignores the context, because a cancelled commit could still land after the caller has moved on.
func (w *sqliteWriter) transact(_ context.Context, work func(runner) error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	tx, err := w.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It does nothing after a commit.
	if err := work(func(statements []statement) ([]bool, error) { return w.run(tx, statements) }); err != nil {
		return err
	}
	return tx.Commit()
}

func (w *sqliteWriter) run(tx *sql.Tx, statements []statement) ([]bool, error) {
	changed := make([]bool, len(statements))
	for i, s := range statements {
		if w.prepared[s.query] == nil {
			stmt, err := w.db.Prepare(s.query)
			if err != nil {
				return nil, err
			}
			w.prepared[s.query] = stmt
		}
		result, err := tx.Stmt(w.prepared[s.query]).Exec(s.args...)
		if err != nil {
			return nil, err
		}
		rows, err := result.RowsAffected()
		if err != nil {
			return nil, err
		}
		changed[i] = rows > 0
	}
	return changed, nil
}
