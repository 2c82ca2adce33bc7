package store

import (
	"context"
	"database/sql"
	"embed"
	"strings"
	"text/template"

	"github.com/pressly/goose/v3"

	"github.com/remit/remit/internal/schema"
)

// Each migration is a template that takes a [dialect], and its file's number is its version.
//
//go:embed migrations/*.sql
var migrations embed.FS

// fills holds the part of a migration that SQL cannot do. It runs after the file, in the same transaction.
var fills = map[string]func(context.Context, *sql.Tx) error{"00009_search.sql": reindex}

// dialect holds the words that SQLite and PostgreSQL spell differently. A migration asks
// for one by name, as in {{.Bytes}}. The rest of its text reaches both databases as written.
type dialect struct {
	name goose.Dialect
	// Int64 and Bytes are column types.
	Int64, Bytes string
	// SerialKey is a primary key that the database numbers, and that never repeats.
	SerialKey string
	// RowKey is a cheaper SerialKey, in which SQLite uses the highest number again once its row is deleted.
	RowKey string
	// WithoutRowID follows a table that SQLite should store in the order of its primary key.
	WithoutRowID string
	// ASCII follows a text of which lower() should change only the ASCII letters.
	ASCII string
}

var (
	sqliteDialect = dialect{
		name:         goose.DialectSQLite3,
		Int64:        "INTEGER",
		Bytes:        "BLOB",
		SerialKey:    "INTEGER PRIMARY KEY AUTOINCREMENT",
		RowKey:       "INTEGER PRIMARY KEY",
		WithoutRowID: "WITHOUT ROWID",
	}
	postgresDialect = dialect{
		name:      goose.DialectPostgres,
		Int64:     "BIGINT",
		Bytes:     "BYTEA",
		SerialKey: "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
		RowKey:    "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
		ASCII:     ` COLLATE "C"`,
	}
)

// migrate brings the schema up to date, and refuses one that is newer than this program.
func (d dialect) migrate(ctx context.Context, db *sql.DB) error {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	var steps []*goose.Migration
	for _, file := range files {
		step, err := d.migration(file.Name())
		if err != nil {
			return err
		}
		steps = append(steps, step)
	}
	return schema.Upgrade(ctx, d.name, db, nil, goose.WithGoMigrations(steps...))
}

// migration gives the step that runs a file in this dialect.
func (d dialect) migration(file string) (*goose.Migration, error) {
	version, err := goose.NumericComponent(file)
	if err != nil {
		return nil, err
	}
	source, err := template.ParseFS(migrations, "migrations/"+file)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := source.Execute(&text, d); err != nil {
		return nil, err
	}
	up := func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, text.String())
		if fill := fills[file]; fill != nil && err == nil {
			return fill(ctx, tx)
		}
		return err
	}
	return goose.NewGoMigration(version, &goose.GoFunc{RunTx: up}, nil), nil
}
