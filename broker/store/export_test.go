package store

import "context"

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
