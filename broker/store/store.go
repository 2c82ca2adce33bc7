// Package store is Remit's record. A task's state, its audit entries and its
// events commit together, and reach the disk before any caller hears of them.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // The driver.

	"github.com/remit/remit/broker/problem"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is a SQLite database. The process must be its only user, since tasks
// are served from memory.
type Store struct {
	db      *sql.DB
	writer  *writer
	cache   cache
	signals signals
}

// Open opens or makes the database in a folder, and brings its schema up to date.
func Open(ctx context.Context, dir string) (*Store, error) {
	path := filepath.Join(dir, "remit.db")
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+
		"?_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
	if err != nil {
		return nil, err
	}
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	s := &Store{db: db}
	if err = migrate(ctx, db); err == nil {
		s.writer, err = newWriter(ctx, s)
	}
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return s, nil
}

func migrate(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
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

// Ready reports whether the database takes a transaction.
func (s *Store) Ready() error { return s.writer.do(func(*batch) error { return nil }) }

// Close closes the database. Later calls fail as unavailable.
func (s *Store) Close() error { return errors.Join(s.writer.close(), s.db.Close()) }

func unavailable(err error) error { return problem.Unavailable("the database", err) }

// querier reads, in the writer's transaction or outside it.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// each runs a query, and calls use after scanning each row into columns.
func each(ctx context.Context, q querier, query string, args, columns []any, use func() error) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return unavailable(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return unavailable(err)
		}
		if err := use(); err != nil {
			return err
		}
	}
	return unavailable(rows.Err())
}

// one scans a query's only row, and reports whether there was one.
func one(ctx context.Context, q querier, query string, args []any, columns ...any) (found bool, err error) {
	err = each(ctx, q, query, args, columns, func() error { found = true; return nil })
	return found, err
}
