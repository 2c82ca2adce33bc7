package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/remit/remit/broker/task"
)

// writer runs every write, in order, and gives those that arrive together one
// commit. The first caller in the queue does the work, so a lone write waits
// for no other goroutine.
type writer struct {
	store *Store

	mu      sync.Mutex
	queue   []*write
	leading bool

	// Only the leader uses these.
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

type write struct {
	run func(*batch) error
	err error
	// turn gives true when the write must lead, and false when it is done.
	turn chan bool
}

// maxBatch keeps one transaction from holding up the writes behind it.
const maxBatch = 256

func newWriter(ctx context.Context, s *Store) (*writer, error) {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	_, err = conn.ExecContext(ctx, "PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 4000")
	return &writer{store: s, conn: conn, statements: map[string]*sql.Stmt{}}, err
}

// do runs a function in a transaction and returns once that is durable. The
// function must write nothing before it returns an error of its own.
func (w *writer) do(run func(*batch) error) error {
	mine := &write{run: run, turn: make(chan bool, 1)}
	w.mu.Lock()
	w.queue = append(w.queue, mine)
	lead := !w.leading
	w.leading = true
	w.mu.Unlock()
	if lead || <-mine.turn {
		w.lead()
	}
	return mine.err
}

func (w *writer) lead() {
	w.mu.Lock()
	n := min(len(w.queue), maxBatch)
	writes := w.queue[:n:n]
	w.queue = append([]*write(nil), w.queue[n:]...)
	w.mu.Unlock()

	w.commit(writes)

	for _, done := range writes[1:] {
		done.turn <- false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.leading = len(w.queue) > 0; w.leading {
		w.queue[0].turn <- true
	}
}

func (w *writer) commit(writes []*write) {
	b := &batch{writer: w, tasks: map[string]*task.Task{}}
	b.exec("BEGIN IMMEDIATE")
	for _, next := range writes {
		if b.err == nil {
			next.err = b.attempt(next.run)
		}
	}
	b.exec("COMMIT")
	if b.err == nil {
		for _, t := range b.tasks {
			w.store.cache.put(t)
		}
		w.store.signals.raise(b.topics...)
		return
	}
	// SQLite may have rolled back already, so this error says nothing.
	_, _ = w.conn.ExecContext(context.Background(), "ROLLBACK")
	for id := range b.tasks {
		w.store.cache.remove(id)
	}
	for _, failed := range writes {
		failed.err = unavailable(b.err)
	}
}

func (w *writer) close() error {
	err := w.conn.Close()
	if errors.Is(err, sql.ErrConnDone) {
		return nil
	}
	return err
}

// batch is one transaction. Its first SQL error fails every write in it.
type batch struct {
	writer *writer
	err    error
	// tasks holds the states that the commit makes current.
	tasks  map[string]*task.Task
	topics []Topic
}

// attempt keeps a panic from stopping every later write.
func (b *batch) attempt(run func(*batch) error) error {
	defer func() {
		if cause := recover(); cause != nil {
			b.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run(b)
}

func (b *batch) prepare(query string) (*sql.Stmt, error) {
	if stmt := b.writer.statements[query]; stmt != nil {
		return stmt, nil
	}
	stmt, err := b.writer.conn.PrepareContext(context.Background(), query)
	if err == nil {
		b.writer.statements[query] = stmt
	}
	return stmt, err
}

func (b *batch) exec(query string, args ...any) {
	if b.err != nil {
		return
	}
	stmt, err := b.prepare(query)
	if err == nil {
		_, err = stmt.Exec(args...)
	}
	b.err = err
}

// QueryContext implements querier. It ignores the context: one caller's
// leaving must not interrupt the others' transaction.
func (b *batch) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	stmt, err := b.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.Query(args...)
}
