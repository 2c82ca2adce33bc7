package fga

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"sync"
	"unique"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/tuple"
)

// index answers the two reads of a check from memory, for one store with Remit's
// model. It is never stale only because every write goes through it: a write forgets
// what it touches before it starts, and nothing is learnt while one runs.
type index struct {
	storage.OpenFGADatastore
	table table

	disk sync.Mutex // Held by a write, and by a read that missed.

	mu sync.RWMutex
	// expiries holds a tuple's expires_at. It is empty for a tuple known to be absent,
	// but only on a tool: there a standing tool's check would reach the disk every time.
	expiries map[directKey]string
	usersets map[string][]*openfgav1.Tuple
	absent   int
}

// maxAbsent bounds the entries that no delete will ever remove.
const maxAbsent = 100_000

// directKey shares the text of a task's tuples, and of many tasks' objects.
type directKey struct{ user, object unique.Handle[string] }

func keyOf(user, object string) directKey { return directKey{unique.Make(user), unique.Make(object)} }

func newIndex(ctx context.Context, datastore storage.OpenFGADatastore, db *sql.DB) (*index, error) {
	table, err := newTable(ctx, db)
	return &index{OpenFGADatastore: datastore, table: table, expiries: map[directKey]string{}, usersets: map[string][]*openfgav1.Tuple{}}, err
}

func (x *index) Write(_ context.Context, store string, deletes storage.Deletes, writes storage.Writes, _ ...storage.TupleWriteOption) error {
	x.disk.Lock()
	defer x.disk.Unlock()
	for _, key := range deletes {
		x.forget(key)
	}
	for _, key := range writes {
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
	delete(x.expiries, keyOf(key.GetUser(), key.GetObject()))
	if tuple.GetUserTypeFromUser(key.GetUser()) == tuple.UserSet {
		clear(x.usersets)
	}
}

func (x *index) learn(key *openfgav1.TupleKey) {
	if until := key.GetCondition().GetContext().GetFields()["expires_at"].GetStringValue(); until != "" {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.expiries[keyOf(key.GetUser(), key.GetObject())] = until
	}
}

func (x *index) learnAbsent(key directKey) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.expiries[key] = ""
	if x.absent++; x.absent > maxAbsent {
		maps.DeleteFunc(x.expiries, func(_ directKey, until string) bool { return until == "" })
		x.absent = 0
	}
}

func (x *index) ReadUserTuple(ctx context.Context, store string, filter storage.ReadUserTupleFilter, options storage.ReadUserTupleOptions) (*openfgav1.Tuple, error) {
	if len(filter.Conditions) > 0 {
		return x.OpenFGADatastore.ReadUserTuple(ctx, store, filter, options)
	}
	key := keyOf(filter.User, filter.Object)
	x.mu.RLock()
	until, known := x.expiries[key]
	x.mu.RUnlock()
	if known && until == "" {
		return nil, storage.ErrNotFound
	}
	if known {
		return &openfgav1.Tuple{Key: tuple.NewTupleKeyWithCondition(filter.Object, filter.Relation, filter.User, condition, oneField("expires_at", until))}, nil
	}
	x.disk.Lock()
	defer x.disk.Unlock()
	t, err := x.OpenFGADatastore.ReadUserTuple(context.WithoutCancel(ctx), store, filter, options)
	if err == nil {
		x.learn(t.GetKey())
	} else if errors.Is(err, storage.ErrNotFound) && tuple.GetType(filter.Object) == "tool" {
		x.learnAbsent(key)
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
