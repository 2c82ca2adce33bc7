package fga

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"slices"
	"sync"
	"time"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/tuple"

	"github.com/remit/remit/grants"
)

// index is the datastore and the shortcut of an engine that has one store and no
// other writer. It remembers the tuples that the engine writes and reads.
//
// It is never stale: a delete forgets its tuples before it starts, and nothing is
// learnt while one runs.
type index struct {
	storage.OpenFGADatastore
	table table

	disk sync.Mutex // Held by a write, and by a read that learns.

	mu sync.RWMutex
	// expiries is in Unix nanoseconds. It holds no pointer, so the collector skips it.
	expiries map[digest]int64
}

// digest is half of a SHA-256.
type digest [16]byte

// digestOf joins with spaces, which no part of a stored tuple holds.
func digestOf(user, relation, object string) digest {
	var buffer [512]byte
	text := append(append(buffer[:0], user...), ' ')
	text = append(append(text, relation...), ' ')
	sum := sha256.Sum256(append(text, object...))
	return digest(sum[:])
}

func newIndex(ctx context.Context, datastore storage.OpenFGADatastore, db *sql.DB) (*index, error) {
	table, err := newTable(ctx, db)
	return &index{OpenFGADatastore: datastore, table: table, expiries: map[digest]int64{}}, err
}

func (x *index) holds(t grants.Tuple, now time.Time) bool {
	return slices.ContainsFunc(granteesOf(t), func(user string) bool {
		key := digestOf(user, t.Relation, t.Object)
		x.mu.RLock()
		defer x.mu.RUnlock()
		return now.UnixNano() < x.expiries[key]
	})
}

func (x *index) Write(_ context.Context, store string, deletes storage.Deletes, writes storage.Writes, _ ...storage.TupleWriteOption) error {
	x.disk.Lock()
	defer x.disk.Unlock()
	for _, key := range deletes {
		x.forget(key)
	}
	added, err := x.table.write(store, deletes, writes)
	if err != nil {
		return err
	}
	for _, key := range added {
		x.learn(key)
	}
	return nil
}

func (x *index) forget(key tuple.TupleWithoutCondition) {
	x.mu.Lock()
	defer x.mu.Unlock()
	delete(x.expiries, digestOf(key.GetUser(), key.GetRelation(), key.GetObject()))
}

func (x *index) learn(key *openfgav1.TupleKey) {
	until := expiryOf(key.GetCondition().GetName(), key.GetCondition().GetContext())
	x.mu.Lock()
	defer x.mu.Unlock()
	x.expiries[digestOf(key.GetUser(), key.GetRelation(), key.GetObject())] = until
}

func (x *index) ReadUserTuple(ctx context.Context, store string, filter storage.ReadUserTupleFilter, options storage.ReadUserTupleOptions) (*openfgav1.Tuple, error) {
	x.disk.Lock()
	defer x.disk.Unlock()
	t, err := x.OpenFGADatastore.ReadUserTuple(context.WithoutCancel(ctx), store, filter, options)
	if err == nil {
		x.learn(t.GetKey())
	}
	return t, err
}

// ReadUsersetTuples is how the engine finds a standing tool's tuple.
func (x *index) ReadUsersetTuples(ctx context.Context, store string, filter storage.ReadUsersetTuplesFilter, options storage.ReadUsersetTuplesOptions) (storage.TupleIterator, error) {
	x.disk.Lock()
	defer x.disk.Unlock()
	tuples, err := drain(x.OpenFGADatastore.ReadUsersetTuples(context.WithoutCancel(ctx), store, filter, options))
	for _, t := range tuples {
		x.learn(t.GetKey())
	}
	return storage.NewStaticTupleIterator(tuples), err
}

// ReadPage gives a user's tuples as one page. To put them in order, the datastore would scan the whole store.
func (x *index) ReadPage(ctx context.Context, store string, filter storage.ReadFilter, options storage.ReadPageOptions) ([]*openfgav1.Tuple, string, error) {
	if filter.User == "" {
		return x.OpenFGADatastore.ReadPage(ctx, store, filter, options)
	}
	tuples, err := drain(x.Read(ctx, store, filter, storage.ReadOptions{}))
	return tuples, "", err
}

func drain(stored storage.TupleIterator, err error) (tuples []*openfgav1.Tuple, _ error) {
	if err != nil {
		return nil, err
	}
	defer stored.Stop()
	for {
		t, err := stored.Next(context.Background())
		if errors.Is(err, storage.ErrIteratorDone) {
			return tuples, nil
		} else if err != nil {
			return nil, err
		}
		tuples = append(tuples, t)
	}
}
