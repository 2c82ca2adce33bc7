package store

import (
	"context"
	"database/sql"

	"github.com/pressly/goose/v3"

	"github.com/remit/remit/internal/schema"
)

// AfterEachStep has a pruning call a function when it has committed a step.
func (s *Store) AfterEachStep(call func()) { s.engine = observed{s.engine, call} }

type observed struct {
	engine
	call func()
}

func (o observed) afterDeleting(ctx context.Context) error {
	o.call()
	return o.engine.afterDeleting(ctx)
}

// Rows counts the rows of a table, which may have a condition after its name.
func (s *Store) Rows(ctx context.Context, table string) (rows int, err error) {
	_, err = one(ctx, s.db, "SELECT COUNT(*) FROM "+table, nil, &rows)
	return rows, err
}

// MakeFirstPostgresSchema runs only the first migration, which gives the tables of format 1.
func MakeFirstPostgresSchema(ctx context.Context, db *sql.DB) error {
	first, err := postgresDialect.migration("00001_initial.sql")
	if err != nil {
		return err
	}
	return schema.Upgrade(ctx, postgresDialect.name, db, nil, goose.WithGoMigrations(first))
}
