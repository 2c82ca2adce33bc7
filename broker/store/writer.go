package store

import (
	"context"
	"database/sql"
	"encoding/json/v2"
	"fmt"
	"runtime/debug"

	"github.com/remit/remit/broker/task"
)

// maxBatch keeps one transaction from holding up the writes behind it.
const maxBatch = 256

// write is one caller's part of a transaction, and the error that the caller gets back.
type write struct {
	// locks names the stored tasks that run reads or changes.
	locks []string
	run   func(*batch) error
	err   error
}

// do runs a function in a transaction, which other writes may share, and returns
// once that is durable. If the function returns an error, it must have written
// nothing, because the transaction is still committed for the other writes.
func (s *Store) do(run func(*batch) error, locks ...string) error {
	w := &write{locks: locks, run: run}
	if err := s.writes.Do(w); err != nil {
		return unavailable(err)
	}
	return w.err
}

// exec commits one statement.
func (s *Store) exec(query string, args ...any) error {
	return s.execAll([]statement{{query, args}})
}

// execAll commits several statements together. Locks names the tasks that they change.
func (s *Store) execAll(statements []statement, locks ...string) error {
	return s.do(func(b *batch) error {
		b.statements = append(b.statements, statements...)
		return nil
	}, locks...)
}

// commit runs writes in one transaction, and sets each one's error.
func (s *Store) commit(writes []*write) {
	// The transaction has a context of its own, so that a caller who gives up does not cancel it for the others.
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var locks []string
	for _, w := range writes {
		locks = append(locks, w.locks...)
	}
	b := &batch{ctx: ctx, store: s, tasks: map[string]*task.Task{}, tallies: map[tallyKey]int64{}}
	b.tx, b.versions, b.err = s.engine.begin(ctx, locks)
	for _, w := range writes {
		if b.err == nil {
			w.err = b.attempt(w.run)
		}
	}
	if b.err == nil {
		b.saveTallies()
		b.err = b.tx.commit(ctx, b.statements, b.events)
	}
	if b.tx != nil {
		b.tx.release(b.err == nil)
	}
	if b.err == nil {
		for id, t := range b.tasks {
			s.cache.commit(id, t)
		}
		s.signals.raise(b.topics...)
		return
	}
	s.probe.outdated.Store(true)
	// The database may have committed despite the error, so the tasks' states are no longer known.
	for id := range b.tasks {
		s.cache.commit(id, nil)
	}
	for _, w := range writes {
		w.err = unavailable(b.err)
	}
}

// batch is one transaction. Its first SQL error fails every write in it.
type batch struct {
	ctx   context.Context
	store *Store
	tx    transaction
	err   error
	// statements and events wait to be sent. The events are sent last, with the commit.
	statements, events []statement
	// versions are those of the locked tasks, in a shared database.
	versions map[string]int64
	// tasks holds the states that the commit makes current.
	tasks   map[string]*task.Task
	topics  []Topic
	tallies map[tallyKey]int64
}

// attempt runs one write. It turns a panic into the batch's error, so that the transaction is rolled back and released.
func (b *batch) attempt(run func(*batch) error) error {
	defer func() {
		if cause := recover(); cause != nil {
			b.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run(b)
}

func (b *batch) exec(query string, args ...any) {
	b.statements = append(b.statements, statement{query, args})
}

// QueryContext implements querier. A query sees all that the batch has written.
func (b *batch) QueryContext(_ context.Context, query string, args ...any) (rows *sql.Rows, err error) {
	if b.err == nil && len(b.statements) > 0 {
		b.err = b.tx.run(b.ctx, b.statements)
		b.statements = nil
	}
	if b.err == nil {
		rows, b.err = b.tx.QueryContext(b.ctx, query, args...)
	}
	return rows, b.err
}

// encode gives a value's JSON. A value that cannot be encoded fails the batch.
func (b *batch) encode(v any, options ...json.Options) []byte {
	data, err := json.Marshal(v, options...)
	if b.err == nil {
		b.err = err
	}
	return data
}
