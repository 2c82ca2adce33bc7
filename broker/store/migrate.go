package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
)

// The migrations are in SQLite's words. Each file's number is its version.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings the schema up to date, and refuses one that is newer than this program.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, words *strings.Replacer) error {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	var steps []*goose.Migration
	for _, file := range files {
		version, err := goose.NumericComponent(file.Name())
		if err != nil {
			return err
		}
		steps = append(steps, goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			text, err := migrations.ReadFile("migrations/" + file.Name())
			if err == nil {
				_, err = tx.ExecContext(ctx, words.Replace(string(text)))
			}
			return err
		}}, nil))
	}
	provider, err := goose.NewProvider(dialect, db, nil, goose.WithGoMigrations(steps...))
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
