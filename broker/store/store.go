// Package store is Remit's record, in SQLite or PostgreSQL. A task's state, its
// audit entries and its events commit together, and reach the disk before any
// caller hears of them.
//
// The SQL is written once. What differs between the two databases is an [engine].
package store

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/internal/group"
)

// timeout bounds a query or a transaction, so that a stalled database is an error.
const timeout = 10 * time.Second

// Store is an open database.
type Store struct {
	db     *sql.DB
	engine engine
	// checkReads is for the few queries that a check may make. On SQLite it keeps them prepared.
	checkReads querier
	writes     group.Queue[*write]
	cache      *cache
	signals    signals
	probe      probe
	leftAt     time.Time
	// writer tells this process's counts from those of other replicas.
	writer int64
}

// engine is what one sort of database does in its own way.
type engine interface {
	// shared reports whether other processes write too.
	shared() bool
	// begin starts a transaction in which nobody else can change these tasks, and
	// gives their versions if the engine is shared.
	begin(ctx context.Context, taskIDs []string) (transaction, map[string]int64, error)
	// alone runs work under a lock that only one process can hold.
	alone(ctx context.Context, work func() error) error
	// skipTo gives statements after which each new audit entry and event has a higher seq.
	skipTo(seq int64) []statement
	// beforeDeleting gives the first statements of each step of a pruning, and
	// afterDeleting runs once the step is committed.
	beforeDeleting() []statement
	afterDeleting(ctx context.Context) error
	close() error
}

// transaction is an open transaction. Only one goroutine may use it.
type transaction interface {
	querier
	run(ctx context.Context, statements []statement) error
	// commit runs the last statements and then the events', in such a way that
	// events become visible in the order of their sequence numbers.
	commit(ctx context.Context, statements, events []statement) error
	// release rolls back whatever is not committed.
	release(committed bool)
}

type statement struct {
	query string
	args  []any
}

// newStore takes over the database, and closes it on an error.
func newStore(ctx context.Context, db *sql.DB, checkReads querier, e engine) (*Store, error) {
	s := &Store{db: db, checkReads: checkReads, engine: e, cache: newCache()}
	if e.shared() {
		s.writer = rand.Int64()
	}
	s.writes.Max = maxBatch
	s.writes.Run = s.commit
	leftAt, err := s.lastEventTime(ctx)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.leftAt = leftAt
	return s, nil
}

// LeftAt gives the time of the last event from before the store was opened, or zero.
func (s *Store) LeftAt() time.Time { return s.leftAt }

// Shared reports whether other replicas may use the database.
func (s *Store) Shared() bool { return s.engine.shared() }

// Alone runs work, such as a step of starting up, under a lock that only one replica can hold.
func (s *Store) Alone(ctx context.Context, work func() error) error { return s.engine.alone(ctx, work) }

// Close closes the database. Later calls fail as unavailable.
func (s *Store) Close() error {
	defer s.probe.outdated.Store(true)
	return errors.Join(s.engine.close(), s.db.Close())
}

// SkipSequences makes the sequence numbers of audit entries and events jump ahead, after a
// restore. A reader may have seen numbers that the backup lacks, and would skip new rows
// that used them again.
//
// The numbers go on from the time in microseconds. The lost database cannot have reached
// that, since none takes an entry every microsecond, and JSON holds it exactly until 2255.
func (s *Store) SkipSequences(now time.Time) error {
	return s.execAll(s.engine.skipTo(now.UnixMicro()))
}

// Mark gives the value that [Store.SetMark] stored under a name, or "".
func (s *Store) Mark(ctx context.Context, name string) (value string, err error) {
	_, err = one(ctx, s.db, "SELECT value FROM marks WHERE name = $1", []any{name}, &value)
	return value, err
}

// SetMark stores a single value under a name, such as how far a scan has got.
func (s *Store) SetMark(name, value string) error {
	return s.exec("INSERT INTO marks (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value", name, value)
}

func unavailable(err error) error { return fault.Outage("the database", err) }

// querier reads, in a transaction or outside one.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// errEnough stops [each] early.
var errEnough = errors.New("no more rows are wanted")

// each runs a query, and calls use after scanning each row into columns.
func each(ctx context.Context, q querier, query string, args, columns []any, use func() error) error {
	if slices.ContainsFunc(args, isUnstorableText) {
		return nil
	}
	// A transaction has its own deadline, and the statement cache takes none.
	if _, pooled := q.(*sql.DB); pooled {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return unavailable(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return unavailable(err)
		}
		err := use()
		if errors.Is(err, errEnough) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return unavailable(rows.Err())
}

// isUnstorableText reports whether an argument is text that no row can hold. A query for
// it can match nothing, and PostgreSQL would answer it with an error.
func isUnstorableText(arg any) bool {
	text, _ := arg.(string)
	return strings.ContainsRune(text, 0) || !utf8.ValidString(text)
}

// one scans a query's only row, and reports whether there was one.
func one(ctx context.Context, q querier, query string, args []any, columns ...any) (found bool, err error) {
	err = each(ctx, q, query, args, columns, func() error { found = true; return nil })
	return found, err
}

// all gives a value for each row of a query. Columns gives the value's fields, in the order of the query's columns.
func all[T any](ctx context.Context, q querier, query string, args []any, columns func(*T) []any) (out []T, err error) {
	var row T
	err = each(ctx, q, query, args, columns(&row), func() error { out = append(out, row); return nil })
	return out, err
}
