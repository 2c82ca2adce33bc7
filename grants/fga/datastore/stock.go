package datastore

import (
	"context"
	"sync"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/openfga/assets"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/pressly/goose/v3"
)

// stockDatastore says how to reach OpenFGA's own datastore, in which format 1 kept the tuples.
type stockDatastore struct {
	dialect goose.Dialect
	// migrations is the datastore's folder among OpenFGA's assets.
	migrations string
	// hasTable is a query for whether the table named $1 exists.
	hasTable string
	// stopWriters keeps a replica of an earlier Remit from writing a tuple that the copy would miss.
	stopWriters []statement
	// open gives the datastore on Remit's own connections, so it must not be closed.
	open func() (storage.OpenFGADatastore, error)
}

// stockTables are the tables that format 1 had.
var stockTables = []string{"tuple", "changelog", "authorization_model", "assertion", "store", goose.DefaultTablename}

// openingStock is held while a stock datastore is opened, because that sets a global variable of goose.
var openingStock sync.Mutex

// importPage is how many stores, models or tuples are copied at once.
const importPage = 1000

// importStock copies a stock datastore's stores, models and tuples, if the database has
// one, and drops its tables. All of that is one transaction, so a crash loses nothing.
//
// The old log of changes is not copied. Each tuple is logged as a new write instead,
// so the scan for late tuples looks at every one.
func (d *Datastore) importStock(ctx context.Context, stock stockDatastore) error {
	var present bool
	if err := d.db.QueryRowContext(ctx, stock.hasTable, goose.DefaultTablename).Scan(&present); err != nil || !present {
		return err
	}
	// OpenFGA's code can read only the latest version of its tables.
	if err := migrate(ctx, d.db, stock.dialect, assets.EmbedMigrations, stock.migrations, goose.DefaultTablename); err != nil {
		return err
	}
	openingStock.Lock()
	from, err := stock.open()
	openingStock.Unlock()
	if err != nil {
		return err
	}
	return d.transact(ctx, func(run runner) error {
		if _, err := run(stock.stopWriters); err != nil {
			return err
		}
		if err := d.copyStores(ctx, run, from); err != nil {
			return err
		}
		var drops []statement
		for _, table := range stockTables {
			drops = append(drops, statement{query: "DROP TABLE " + table})
		}
		_, err := run(drops)
		return err
	})
}

func (d *Datastore) copyStores(ctx context.Context, run runner, from storage.OpenFGADatastore) error {
	return eachPage(func(page storage.PaginationOptions) (string, error) {
		stores, next, err := from.ListStores(ctx, storage.ListStoresOptions{Pagination: page})
		if err != nil {
			return "", err
		}
		for _, store := range stores {
			if err := d.copyStore(ctx, run, from, store); err != nil {
				return "", err
			}
		}
		return next, nil
	})
}

// copyStore copies no assertions, since Remit never wrote any.
func (d *Datastore) copyStore(ctx context.Context, run runner, from storage.OpenFGADatastore, store *openfgav1.Store) error {
	id := store.GetId()
	if err := addDocument(run, storeKind, id, id, store); err != nil {
		return err
	}
	err := eachPage(func(page storage.PaginationOptions) (string, error) {
		models, next, err := from.ReadAuthorizationModels(ctx, id, storage.ReadAuthorizationModelsOptions{Pagination: page})
		if err != nil {
			return "", err
		}
		for _, model := range models {
			if err := addDocument(run, modelKind, id, model.GetId(), model); err != nil {
				return "", err
			}
		}
		return next, nil
	})
	if err != nil {
		return err
	}
	return eachPage(func(page storage.PaginationOptions) (string, error) {
		tuples, next, err := from.ReadPage(ctx, id, storage.ReadFilter{}, storage.ReadPageOptions{Pagination: page})
		if err != nil {
			return "", err
		}
		var writes storage.Writes
		for _, t := range tuples {
			writes = append(writes, t.GetKey())
		}
		return next, d.add(run, id, writes, storage.OnDuplicateInsertError)
	})
}

// eachPage calls visit for one page after another, until it gives no token for a next page.
func eachPage(visit func(storage.PaginationOptions) (next string, err error)) error {
	page := storage.NewPaginationOptions(importPage, "")
	for {
		next, err := visit(page)
		if err != nil || next == "" {
			return err
		}
		page.From = next
	}
}
