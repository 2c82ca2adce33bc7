package store

import (
	"context"
	"database/sql"
	"sync"
)

// statementCache runs SQLite statements, and keeps each one prepared so that it is parsed only once.
// It never evicts, so it is only for a fixed set of statements.
//
// The statements must be quick, because they cannot be cancelled. Given a context, SQLite's
// driver would start a goroutine to watch it for every statement, which slows each check.
type statementCache struct {
	// preparer is the pool or the connection on which the statements run.
	preparer interface {
		PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	}
	statements sync.Map
}

func (c *statementCache) statement(query string) (*sql.Stmt, error) {
	if stmt, known := c.statements.Load(query); known {
		return stmt.(*sql.Stmt), nil
	}
	stmt, err := c.preparer.PrepareContext(context.Background(), query)
	if err == nil {
		c.statements.Store(query, stmt)
	}
	return stmt, err
}

func (c *statementCache) closeStatements() {
	for _, stmt := range c.statements.Range {
		stmt.(*sql.Stmt).Close()
	}
}

// QueryContext implements querier.
func (c *statementCache) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	stmt, err := c.statement(query)
	if err != nil {
		return nil, err
	}
	return stmt.Query(args...)
}

func (c *statementCache) run(_ context.Context, statements []statement) error {
	for _, s := range statements {
		stmt, err := c.statement(s.query)
		if err != nil {
			return err
		}
		if _, err := stmt.Exec(s.args...); err != nil {
			return err
		}
	}
	return nil
}
