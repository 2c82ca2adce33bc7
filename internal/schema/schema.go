// Package schema applies a database's migrations, and points PostgreSQL connections at their tables.
package schema

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// Upgrade applies the migrations that a database lacks. It refuses a database whose schema
// is newer than the last migration. The arguments are those of [goose.NewProvider].
func Upgrade(ctx context.Context, dialect goose.Dialect, db *sql.DB, files fs.FS, options ...goose.ProviderOption) error {
	provider, err := goose.NewProvider(dialect, db, files, options...)
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("a newer Remit wrote it (schema %d; this one knows %d)", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}
