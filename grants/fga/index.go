package fga

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync"
	"time"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/tuple"

	"github.com/remit/remit/grants"
)

// index wraps the datastore of an engine that has one store and no other writer. It
// remembers in memory when each tuple that the engine writes or reads expires, and so
// serves as the engine's [shortcut].
//
// The index never has a tuple that the datastore lacks: a delete removes its tuples
// from the index before it starts, and no read adds any while the delete runs.
type index struct {
	storage.OpenFGADatastore
	// datastoreMu is held during a write, and during a read whose tuples are remembered.
	// Such a read ignores its caller's cancellation, so that its work is kept for the next check.
	datastoreMu sync.Mutex

	expiriesMu sync.RWMutex
	// expiries is in Unix nanoseconds. The map holds no pointer, so the garbage collector need not scan it.
	expiries map[digest]int64
}

// digest identifies a tuple by the first half of its SHA-256 hash.
type digest [16]byte

// digestOf joins a tuple's parts with spaces. That is unambiguous, because OpenFGA allows no space in them.
func digestOf(user, relation, object string) digest {
	var buffer [512]byte
	text := append(buffer[:0], user...)
	text = append(text, ' ')
	text = append(text, relation...)
	text = append(text, ' ')
	sum := sha256.Sum256(append(text, object...))
	return digest(sum[:])
}

func newIndex(tables storage.OpenFGADatastore) *index {
	return &index{OpenFGADatastore: tables, expiries: map[digest]int64{}}
}

func (x *index) holds(t grants.Tuple, now time.Time) bool {
	return slices.ContainsFunc(granteesOf(t), func(user string) bool {
		key := digestOf(user, t.Relation, t.Object)
		x.expiriesMu.RLock()
		defer x.expiriesMu.RUnlock()
		return now.UnixNano() < x.expiries[key]
	})
}

func (x *index) Write(ctx context.Context, store string, deletes storage.Deletes, writes storage.Writes, options ...storage.TupleWriteOption) error {
	x.datastoreMu.Lock()
	defer x.datastoreMu.Unlock()
	for _, key := range deletes {
		x.forget(key)
	}
	if err := x.OpenFGADatastore.Write(ctx, store, deletes, writes, options...); err != nil {
		return err
	}
	// The datastore refuses a duplicate that has another condition, so each tuple is now stored as it was given.
	for _, key := range writes {
		x.remember(key)
	}
	return nil
}

func (x *index) forget(key tuple.TupleWithoutCondition) {
	x.expiriesMu.Lock()
	defer x.expiriesMu.Unlock()
	delete(x.expiries, digestOf(key.GetUser(), key.GetRelation(), key.GetObject()))
}

func (x *index) remember(key *openfgav1.TupleKey) {
	expiry := expiryOf(key.GetCondition())
	x.expiriesMu.Lock()
	defer x.expiriesMu.Unlock()
	x.expiries[digestOf(key.GetUser(), key.GetRelation(), key.GetObject())] = expiry
}

func (x *index) ReadUserTuple(ctx context.Context, store string, filter storage.ReadUserTupleFilter, options storage.ReadUserTupleOptions) (*openfgav1.Tuple, error) {
	x.datastoreMu.Lock()
	defer x.datastoreMu.Unlock()
	t, err := x.OpenFGADatastore.ReadUserTuple(context.WithoutCancel(ctx), store, filter, options)
	if err == nil {
		x.remember(t.GetKey())
	}
	return t, err
}

// ReadUsersetTuples is how the engine finds a standing tool's tuple.
func (x *index) ReadUsersetTuples(ctx context.Context, store string, filter storage.ReadUsersetTuplesFilter, options storage.ReadUsersetTuplesOptions) (storage.TupleIterator, error) {
	x.datastoreMu.Lock()
	defer x.datastoreMu.Unlock()
	tuples, err := readAll(x.OpenFGADatastore.ReadUsersetTuples(context.WithoutCancel(ctx), store, filter, options))
	for _, t := range tuples {
		x.remember(t.GetKey())
	}
	return storage.NewStaticTupleIterator(tuples), err
}

// readAll gives every tuple of the iterator that a read returned.
func readAll(stored storage.TupleIterator, err error) (tuples []*openfgav1.Tuple, _ error) {
	if err != nil {
		return nil, err
	}
	defer stored.Stop()
	for {
		t, err := stored.Next(context.Background())
		if errors.Is(err, storage.ErrIteratorDone) {
			return tuples, nil
		}
		if err != nil {
			return nil, err
		}
		tuples = append(tuples, t)
	}
}
