package store

import (
	"context"
	"database/sql"
	"sync"
)

// prepared runs a fixed set of quick statements, and parses each only once. It ignores
// the context, because SQLite's driver would start a goroutine for each statement to watch it.
type prepared struct {
	on interface {
		PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	}
	statements sync.Map
}

func (p *prepared) statement(query string) (*sql.Stmt, error) {
	if stmt, known := p.statements.Load(query); known {
		return stmt.(*sql.Stmt), nil
	}
	stmt, err := p.on.PrepareContext(context.Background(), query)
	if err == nil {
		p.statements.Store(query, stmt)
	}
	return stmt, err
}

func (p *prepared) closeStatements() {
	for _, stmt := range p.statements.Range {
		stmt.(*sql.Stmt).Close()
	}
}

// QueryContext implements querier.
func (p *prepared) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	stmt, err := p.statement(query)
	if err != nil {
		return nil, err
	}
	return stmt.Query(args...)
}

func (p *prepared) run(_ context.Context, statements []statement) error {
	for _, s := range statements {
		stmt, err := p.statement(s.query)
		if err == nil {
			_, err = stmt.Exec(s.args...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
