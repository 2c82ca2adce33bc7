// Package datastore stores the embedded OpenFGA engine's data in tables that Remit
// owns, on SQLite or PostgreSQL. It implements OpenFGA's public datastore interface,
// and is tested with OpenFGA's own suite.
//
// OpenFGA's stock datastores do not fit: their log of changes cannot be pruned, they
// cannot look up many tuples in one query, and the one for SQLite deletes slowly.
package datastore

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/Masterminds/squirrel"
	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/storage/adapter"
	"github.com/pressly/goose/v3"

	"github.com/remit/remit/internal/schema"
)

// Datastore implements [storage.OpenFGADatastore].
type Datastore struct {
	db *sql.DB
	// transact runs work in one transaction, and commits it unless work fails.
	transact func(ctx context.Context, work func(runner) error) error
	// logsChanges says whether writes are recorded in the log of changes.
	logsChanges bool
}

var _ storage.OpenFGADatastore = (*Datastore)(nil)

type statement struct {
	query string
	args  []any
}

// runner runs statements in order within a transaction, and reports for each whether it changed a row.
type runner func(statements []statement) (changed []bool, err error)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate applies the SQL files in a folder, and notes their versions in versionTable.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, root fs.FS, folder, versionTable string) error {
	files, err := fs.Sub(root, folder)
	if err != nil {
		return err
	}
	return schema.Upgrade(ctx, dialect, db, files, goose.WithTableName(versionTable))
}

// prepareTables brings Remit's tables up to date, and moves into them whatever a stock datastore has left.
func (d *Datastore) prepareTables(ctx context.Context, stock stockDatastore) error {
	if err := migrate(ctx, d.db, stock.dialect, migrations, "migrations", "remit_versions"); err != nil {
		return err
	}
	if err := d.importStock(ctx, stock); err != nil {
		return fmt.Errorf("move the tuples of an earlier Remit: %w", err)
	}
	return nil
}

// queryAll runs a query, and gives the value that scan makes of each row.
func queryAll[T any](ctx context.Context, db *sql.DB, query squirrel.SelectBuilder, scan func(*sql.Rows) (T, error)) ([]T, error) {
	rows, err := query.PlaceholderFormat(squirrel.Dollar).RunWith(db).QueryContext(ctx)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		value, err := scan(rows)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// Querier gives nil, which tells the engine that typed queries are not supported.
func (*Datastore) Querier(openfgav1.ConsistencyPreference) adapter.Querier { return nil }

// MaxTuplesPerWrite gives OpenFGA's default.
func (*Datastore) MaxTuplesPerWrite() int { return storage.DefaultMaxTuplesPerWrite }

// MaxTypesPerAuthorizationModel gives OpenFGA's default.
func (*Datastore) MaxTypesPerAuthorizationModel() int {
	return storage.DefaultMaxTypesPerAuthorizationModel
}

// IsReady reports whether the database answers.
func (d *Datastore) IsReady(ctx context.Context) (storage.ReadinessStatus, error) {
	err := d.db.PingContext(ctx)
	return storage.ReadinessStatus{IsReady: err == nil}, err
}

// Close closes the database.
func (d *Datastore) Close() { d.db.Close() }
