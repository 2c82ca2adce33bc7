package datastore

import (
	"context"
	"database/sql"
	"slices"

	"github.com/Masterminds/squirrel"
	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/pkg/storage"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// The kinds of document. Remit has one store with one model, so documents are
// read whole, and lists of them are filtered and paged in memory.
const (
	storeKind      = "store"
	modelKind      = "model"
	assertionsKind = "assertions"
)

const (
	insertDocument = "INSERT INTO remit_documents (kind, store, id, body) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING"
	deleteDocument = "DELETE FROM remit_documents WHERE kind = $1 AND store = $2 AND id = $3"
)

// addDocument stores a document, or gives [storage.ErrCollision] if its id is taken.
func addDocument(run runner, kind, store, id string, document proto.Message) error {
	body, err := protojson.Marshal(document)
	if err != nil {
		return err
	}
	added, err := run([]statement{{insertDocument, []any{kind, store, id, string(body)}}})
	if err == nil && !added[0] {
		return storage.ErrCollision
	}
	return err
}

// documents gives the documents that a condition selects, in the order of their ids.
func documents[T any, Message interface {
	*T
	proto.Message
}](ctx context.Context, d *Datastore, where squirrel.Eq) ([]*T, error) {
	query := squirrel.Select("body").From("remit_documents").Where(where).OrderBy("id")
	return queryAll(ctx, d.db, query, func(rows *sql.Rows) (*T, error) {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return nil, err
		}
		document := new(T)
		err := protojson.Unmarshal(body, Message(document))
		return document, err
	})
}

// pageOf gives one page of a list. The token for the next page is the id of that page's first document.
func pageOf[T interface{ GetId() string }](list []T, page storage.PaginationOptions) ([]T, string, error) {
	if page.From != "" {
		start := slices.IndexFunc(list, func(document T) bool { return document.GetId() == page.From })
		if start < 0 {
			return nil, "", storage.ErrInvalidContinuationToken
		}
		list = list[start:]
	}
	if page.PageSize <= 0 || len(list) <= page.PageSize {
		return list, "", nil
	}
	return list[:page.PageSize], list[page.PageSize].GetId(), nil
}

// CreateStore stores a new store, and gives it with its times set.
func (d *Datastore) CreateStore(ctx context.Context, store *openfgav1.Store) (*openfgav1.Store, error) {
	now := timestamppb.Now()
	created := &openfgav1.Store{Id: store.GetId(), Name: store.GetName(), CreatedAt: now, UpdatedAt: now}
	return created, d.transact(ctx, func(run runner) error { return addDocument(run, storeKind, created.Id, created.Id, created) })
}

// DeleteStore takes a store off the list of stores. Its models and tuples stay.
func (d *Datastore) DeleteStore(ctx context.Context, id string) error {
	_, err := d.db.ExecContext(ctx, deleteDocument, storeKind, id, id)
	return err
}

// GetStore gives the store with an id.
func (d *Datastore) GetStore(ctx context.Context, id string) (*openfgav1.Store, error) {
	return first(documents[openfgav1.Store](ctx, d, squirrel.Eq{"kind": storeKind, "store": id}))
}

// ListStores gives a page of the stores that have the options' name and one of their ids, where those are given.
func (d *Datastore) ListStores(ctx context.Context, options storage.ListStoresOptions) ([]*openfgav1.Store, string, error) {
	where := squirrel.Eq{"kind": storeKind}
	if len(options.IDs) > 0 {
		where["store"] = options.IDs
	}
	stores, err := documents[openfgav1.Store](ctx, d, where)
	if err != nil {
		return nil, "", err
	}
	if options.Name != "" {
		stores = slices.DeleteFunc(stores, func(s *openfgav1.Store) bool { return s.GetName() != options.Name })
	}
	return pageOf(stores, options.Pagination)
}

// WriteAuthorizationModel stores a model, unless it has no types.
func (d *Datastore) WriteAuthorizationModel(ctx context.Context, store string, model *openfgav1.AuthorizationModel) error {
	if len(model.GetTypeDefinitions()) == 0 {
		return nil
	}
	return d.transact(ctx, func(run runner) error { return addDocument(run, modelKind, store, model.GetId(), model) })
}

// ReadAuthorizationModel gives the model with an id.
func (d *Datastore) ReadAuthorizationModel(ctx context.Context, store, id string) (*openfgav1.AuthorizationModel, error) {
	return first(documents[openfgav1.AuthorizationModel](ctx, d, squirrel.Eq{"kind": modelKind, "store": store, "id": id}))
}

// ReadAuthorizationModels gives a page of a store's models, newest first.
func (d *Datastore) ReadAuthorizationModels(ctx context.Context, store string, options storage.ReadAuthorizationModelsOptions) ([]*openfgav1.AuthorizationModel, string, error) {
	models, err := documents[openfgav1.AuthorizationModel](ctx, d, squirrel.Eq{"kind": modelKind, "store": store})
	if err != nil {
		return nil, "", err
	}
	slices.Reverse(models)
	return pageOf(models, options.Pagination)
}

// FindLatestAuthorizationModel gives a store's newest model.
func (d *Datastore) FindLatestAuthorizationModel(ctx context.Context, store string) (*openfgav1.AuthorizationModel, error) {
	models, _, err := d.ReadAuthorizationModels(ctx, store, storage.ReadAuthorizationModelsOptions{})
	return first(models, err)
}

// WriteAssertions replaces a model's assertions.
func (d *Datastore) WriteAssertions(ctx context.Context, store, modelID string, assertions []*openfgav1.Assertion) error {
	return d.transact(ctx, func(run runner) error {
		if _, err := run([]statement{{deleteDocument, []any{assertionsKind, store, modelID}}}); err != nil {
			return err
		}
		return addDocument(run, assertionsKind, store, modelID, &openfgav1.Assertions{Assertions: assertions})
	})
}

// ReadAssertions gives a model's assertions.
func (d *Datastore) ReadAssertions(ctx context.Context, store, modelID string) ([]*openfgav1.Assertion, error) {
	found, err := documents[openfgav1.Assertions](ctx, d, squirrel.Eq{"kind": assertionsKind, "store": store, "id": modelID})
	if len(found) == 0 {
		return []*openfgav1.Assertion{}, err
	}
	return found[0].GetAssertions(), nil
}
