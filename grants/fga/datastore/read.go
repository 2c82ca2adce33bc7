package datastore

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/base64"
	"encoding/json/v2"
	"slices"
	"strings"

	"github.com/Masterminds/squirrel"
	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/tuple"
)

// selectTuples selects the tuples that match a filter. An empty field matches every
// tuple, and an object or a user with no id matches all of its type.
func selectTuples(store string, filter storage.ReadFilter) squirrel.SelectBuilder {
	objectType, objectID := tuple.SplitObject(filter.Object)
	equal := squirrel.Eq{"store": store}
	for column, value := range map[string]string{"relation": filter.Relation, "object_type": objectType, "object_id": objectID} {
		if value != "" {
			equal[column] = value
		}
	}
	if len(filter.Conditions) > 0 {
		equal["condition_name"] = filter.Conditions
	}
	query := squirrel.Select(rowColumns).From("remit_tuples").Where(equal)
	switch {
	case filter.User == "":
		return query
	case strings.HasSuffix(filter.User, ":"):
		return query.Where(subjectStartsWith(filter.User))
	default:
		return query.Where("subject = ?", filter.User)
	}
}

// subjectStartsWith avoids LIKE, which ignores letter case in SQLite.
func subjectStartsWith(prefix string) squirrel.Sqlizer {
	return squirrel.Expr("substr(subject, 1, length(?)) = ?", prefix, prefix)
}

func (d *Datastore) tuples(ctx context.Context, query squirrel.SelectBuilder) ([]*openfgav1.Tuple, error) {
	return queryAll(ctx, d.db, query, func(rows *sql.Rows) (*openfgav1.Tuple, error) { return scanTuple(rows) })
}

// Read gives the tuples that match a filter.
func (d *Datastore) Read(ctx context.Context, store string, filter storage.ReadFilter, _ storage.ReadOptions) (storage.TupleIterator, error) {
	tuples, err := d.tuples(ctx, selectTuples(store, filter))
	return storage.NewStaticTupleIterator(tuples), err
}

// ReadPage gives a page of the tuples that match a filter. The token for the next page holds this page's last key.
func (d *Datastore) ReadPage(ctx context.Context, store string, filter storage.ReadFilter, options storage.ReadPageOptions) ([]*openfgav1.Tuple, string, error) {
	size := cmp.Or(options.Pagination.PageSize, storage.DefaultPageSize)
	query := selectTuples(store, filter).OrderBy(keyColumns).Limit(uint64(size) + 1)
	if options.Pagination.From != "" {
		last, err := parsePageToken(options.Pagination.From)
		if err != nil {
			return nil, "", storage.ErrInvalidContinuationToken
		}
		query = query.Where("("+keyColumns+") > (?, ?, ?, ?)", last[0], last[1], last[2], last[3])
	}
	tuples, err := d.tuples(ctx, query)
	if err != nil || len(tuples) <= size {
		return tuples, "", err
	}
	last, err := json.Marshal(keyOf(tuples[size-1].GetKey()))
	return tuples[:size], base64.RawURLEncoding.EncodeToString(last), err
}

func parsePageToken(token string) (last key, err error) {
	text, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil {
		return key{}, err
	}
	err = json.Unmarshal(text, &last)
	return last, err
}

// ReadUserTuple gives the tuple with exactly the filter's user, relation and object.
func (d *Datastore) ReadUserTuple(ctx context.Context, store string, filter storage.ReadUserTupleFilter, _ storage.ReadUserTupleOptions) (*openfgav1.Tuple, error) {
	wanted := keyOf(tuple.NewTupleKey(filter.Object, filter.Relation, filter.User))
	query := selectTuples(store, storage.ReadFilter{Conditions: filter.Conditions}).
		Where("subject = ? AND relation = ? AND object_type = ? AND object_id = ?", wanted[0], wanted[1], wanted[2], wanted[3])
	return first(d.tuples(ctx, query))
}

// first gives the first value that a read found, or [storage.ErrNotFound].
func first[T any](found []*T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, storage.ErrNotFound
	}
	return found[0], nil
}

// ReadUsersetTuples gives an object's tuples whose user is a wildcard or a userset.
// Only wildcards are found by the table's key, since Remit's model has no userset.
func (d *Datastore) ReadUsersetTuples(ctx context.Context, store string, filter storage.ReadUsersetTuplesFilter, _ storage.ReadUsersetTuplesOptions) (storage.TupleIterator, error) {
	query := selectTuples(store, storage.ReadFilter{Object: filter.Object, Relation: filter.Relation, Conditions: filter.Conditions})
	var allowed squirrel.Or
	for _, reference := range filter.AllowedUserTypeRestrictions {
		if reference.GetWildcard() != nil {
			allowed = append(allowed, squirrel.Eq{"subject": tuple.TypedPublicWildcard(reference.GetType())})
			continue
		}
		hasRelation := squirrel.Expr("substr(subject, length(subject) - length(?)) = ?", reference.GetRelation(), "#"+reference.GetRelation())
		allowed = append(allowed, squirrel.And{subjectStartsWith(reference.GetType() + ":"), hasRelation})
	}
	if len(allowed) > 0 {
		query = query.Where(allowed)
	}
	tuples, err := d.tuples(ctx, query)
	tuples = slices.DeleteFunc(tuples, func(t *openfgav1.Tuple) bool {
		return tuple.GetUserTypeFromUser(t.GetKey().GetUser()) != tuple.UserSet
	})
	return storage.NewStaticTupleIterator(tuples), err
}

// ReadStartingWithUser gives some users' tuples on objects of one type, sorted by object.
func (d *Datastore) ReadStartingWithUser(ctx context.Context, store string, filter storage.ReadStartingWithUserFilter, _ storage.ReadStartingWithUserOptions) (storage.TupleIterator, error) {
	var subjects []string
	for _, user := range filter.UserFilter {
		subjects = append(subjects, tuple.GetObjectRelationAsString(user))
	}
	query := selectTuples(store, storage.ReadFilter{Object: filter.ObjectType + ":", Relation: filter.Relation, Conditions: filter.Conditions}).
		Where(squirrel.Eq{"subject": subjects})
	if filter.ObjectIDs != nil && filter.ObjectIDs.Size() > 0 {
		query = query.Where(squirrel.Eq{"object_id": filter.ObjectIDs.Values()})
	}
	tuples, err := d.tuples(ctx, query)
	// The engine expects the order of bytes, and PostgreSQL would sort by its locale.
	slices.SortFunc(tuples, func(a, b *openfgav1.Tuple) int {
		return strings.Compare(a.GetKey().GetObject(), b.GetKey().GetObject())
	})
	return storage.NewStaticTupleIterator(tuples), err
}
