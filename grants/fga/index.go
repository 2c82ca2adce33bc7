package fga

import (
	"context"
	"errors"
	"fmt"
	"sync"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/tuple"
)

// index answers the two reads of a check from memory. It is never stale only
// because every write to the datastore goes through it: a write forgets what it
// touches before it starts, and nothing is learnt while one runs.
type index struct {
	storage.OpenFGADatastore

	disk sync.Mutex // Held by a write, and by a read that missed.

	mu sync.RWMutex
	// direct holds nil for a tuple known to be absent, but only on a tool: there
	// a standing tool's check would otherwise reach the disk every time.
	direct   map[directKey]*openfgav1.Tuple
	usersets map[string][]*openfgav1.Tuple
	absent   int
}

// maxAbsent bounds the entries that no delete will ever remove.
const maxAbsent = 100_000

type directKey struct{ store, user, relation, object string }

func newIndex(datastore storage.OpenFGADatastore) *index {
	return &index{OpenFGADatastore: datastore, direct: map[directKey]*openfgav1.Tuple{}, usersets: map[string][]*openfgav1.Tuple{}}
}

func (x *index) Write(ctx context.Context, store string, deletes storage.Deletes, writes storage.Writes, opts ...storage.TupleWriteOption) error {
	x.disk.Lock()
	defer x.disk.Unlock()
	for _, key := range deletes {
		x.forget(directKey{store, key.GetUser(), key.GetRelation(), key.GetObject()})
	}
	for _, key := range writes {
		x.forget(directKey{store, key.GetUser(), key.GetRelation(), key.GetObject()})
	}
	// A cancelled commit could land after the lock is released.
	if err := x.OpenFGADatastore.Write(context.WithoutCancel(ctx), store, deletes, writes, opts...); err != nil {
		return err
	}
	for _, key := range writes {
		x.learn(directKey{store, key.GetUser(), key.GetRelation(), key.GetObject()}, &openfgav1.Tuple{Key: key})
	}
	return nil
}

func (x *index) forget(key directKey) {
	x.mu.Lock()
	defer x.mu.Unlock()
	delete(x.direct, key)
	if tuple.GetUserTypeFromUser(key.user) == tuple.UserSet {
		clear(x.usersets)
	}
}

func (x *index) learn(key directKey, t *openfgav1.Tuple) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.direct[key] = t
	if t != nil {
		return
	}
	if x.absent++; x.absent > maxAbsent {
		for key, t := range x.direct {
			if t == nil {
				delete(x.direct, key)
			}
		}
		x.absent = 0
	}
}

func (x *index) ReadUserTuple(ctx context.Context, store string, filter storage.ReadUserTupleFilter, options storage.ReadUserTupleOptions) (*openfgav1.Tuple, error) {
	if len(filter.Conditions) > 0 {
		return x.OpenFGADatastore.ReadUserTuple(ctx, store, filter, options)
	}
	key := directKey{store, filter.User, filter.Relation, filter.Object}
	x.mu.RLock()
	t, known := x.direct[key]
	x.mu.RUnlock()
	if known && t == nil {
		return nil, storage.ErrNotFound
	}
	if known {
		return t, nil
	}
	x.disk.Lock()
	defer x.disk.Unlock()
	t, err := x.OpenFGADatastore.ReadUserTuple(context.WithoutCancel(ctx), store, filter, options)
	if err == nil || errors.Is(err, storage.ErrNotFound) && tuple.GetType(filter.Object) == "tool" {
		x.learn(key, t)
	}
	return t, err
}

func (x *index) ReadUsersetTuples(ctx context.Context, store string, filter storage.ReadUsersetTuplesFilter, options storage.ReadUsersetTuplesOptions) (storage.TupleIterator, error) {
	key := store + " " + filter.Object + " " + filter.Relation + " " + fmt.Sprint(filter.Conditions)
	for _, allowed := range filter.AllowedUserTypeRestrictions {
		key += " " + allowed.GetType() + "#" + allowed.GetRelation()
	}
	x.mu.RLock()
	tuples, known := x.usersets[key]
	x.mu.RUnlock()
	if known {
		return storage.NewStaticTupleIterator(tuples), nil
	}
	x.disk.Lock()
	defer x.disk.Unlock()
	ctx = context.WithoutCancel(ctx)
	stored, err := x.OpenFGADatastore.ReadUsersetTuples(ctx, store, filter, options)
	if err != nil {
		return nil, err
	}
	defer stored.Stop()
	for t, err := stored.Next(ctx); !errors.Is(err, storage.ErrIteratorDone); t, err = stored.Next(ctx) {
		if err != nil {
			return nil, err
		}
		tuples = append(tuples, t)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.usersets[key] = tuples
	return storage.NewStaticTupleIterator(tuples), nil
}
