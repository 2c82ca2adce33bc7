package datastore_test

import (
	"database/sql"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oklog/ulid/v2"
	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/language/pkg/go/transformer"
	"github.com/openfga/openfga/assets"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/storage/postgres"
	"github.com/openfga/openfga/pkg/storage/sqlcommon"
	"github.com/openfga/openfga/pkg/storage/sqlite"
	"github.com/openfga/openfga/pkg/tuple"
	"github.com/pressly/goose/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/remit/remit/grants/fga/datastore"
	"github.com/remit/remit/internal/schema"
	rt "github.com/remit/remit/test/remittest"
)

// format1 is a database in which OpenFGA's stock datastore has stored what Remit used to give it.
type format1 struct {
	db     *sql.DB
	open   func() (storage.OpenFGADatastore, error)
	store  string
	model  *openfgav1.AuthorizationModel
	tuples map[string]*openfgav1.TupleKey
}

func onFormat1(t *testing.T, test func(*testing.T, *format1)) {
	t.Run("sqlite", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "tuples.db")
		f := &format1{open: func() (storage.OpenFGADatastore, error) { return datastore.OpenSQLite(t.Context(), path) }}
		f.makeTables(t, "sqlite", path, goose.DialectSQLite3, assets.SqliteMigrationDir)
		stock, err := sqlite.New(path, sqlcommon.NewConfig())
		rt.Must(t, err)
		f.fill(t, stock)
		test(t, f)
	})
	t.Run("postgres", func(t *testing.T) {
		url := rt.Postgres(t)
		rt.SQL(t, url, "CREATE SCHEMA remit_openfga")
		inSchema := url + "&search_path=remit_openfga"
		f := &format1{open: func() (storage.OpenFGADatastore, error) { return datastore.OpenPostgres(t.Context(), url) }}
		f.makeTables(t, "pgx", inSchema, goose.DialectPostgres, assets.PostgresMigrationDir)
		stock, err := postgres.New(inSchema, sqlcommon.NewConfig())
		rt.Must(t, err)
		f.fill(t, stock)
		test(t, f)
	})
}

func (f *format1) makeTables(t *testing.T, driver, address string, dialect goose.Dialect, folder string) {
	files, err := fs.Sub(assets.EmbedMigrations, folder)
	rt.Must(t, err)
	f.db, err = sql.Open(driver, address)
	rt.Must(t, err)
	t.Cleanup(func() { f.db.Close() })
	rt.Must(t, schema.Upgrade(t.Context(), dialect, f.db, files))
}

// fill stores more tuples than the import copies at once, and closes the datastore.
func (f *format1) fill(t *testing.T, stock storage.OpenFGADatastore) {
	defer stock.Close()
	f.store = ulid.Make().String()
	_, err := stock.CreateStore(t.Context(), &openfgav1.Store{Id: f.store, Name: "remit"})
	rt.Must(t, err)
	f.model = transformer.MustTransformDSLToProto("model\n  schema 1.1\ntype task")
	f.model.Id = ulid.Make().String()
	rt.Must(t, stock.WriteAuthorizationModel(t.Context(), f.store, f.model))

	expiry, err := structpb.NewStruct(map[string]any{"expires_at": "2030-01-02T03:04:05.000000006Z"})
	rt.Must(t, err)
	writes := storage.Writes{tuple.NewTupleKey("tool:standing", "can_call", "task:*")}
	for i := range 1100 {
		writes = append(writes, tuple.NewTupleKeyWithCondition("tool_resource:get/Ünï", "can_call", fmt.Sprint("task:t", i), "expiration", expiry))
	}
	rt.Must(t, stock.Write(t.Context(), f.store, nil, writes))
	f.tuples = map[string]*openfgav1.TupleKey{}
	for _, key := range writes {
		f.tuples[key.GetUser()] = key
	}
}

// expectWhole opens Remit's datastore, and compares what it has with what the stock one was given.
func (f *format1) expectWhole(t *testing.T) {
	t.Helper()
	d, err := f.open()
	rt.Must(t, err)
	defer d.Close()
	stores, _, err := d.ListStores(t.Context(), storage.ListStoresOptions{Name: "remit"})
	if err != nil || len(stores) != 1 || stores[0].GetId() != f.store {
		t.Fatalf("the stores are %v, %v", stores, err)
	}
	if model, err := d.FindLatestAuthorizationModel(t.Context(), f.store); err != nil || !proto.Equal(model, f.model) {
		t.Errorf("the model is %v, %v", model, err)
	}
	tuples, _, err := d.ReadPage(t.Context(), f.store, storage.ReadFilter{}, storage.ReadPageOptions{Pagination: storage.NewPaginationOptions(2000, "")})
	if err != nil || len(tuples) != len(f.tuples) {
		t.Fatalf("it has %d tuples of %d, %v", len(tuples), len(f.tuples), err)
	}
	for _, stored := range tuples {
		if want := f.tuples[stored.GetKey().GetUser()]; !proto.Equal(stored.GetKey(), want) {
			t.Fatalf("it has %v for %v", stored.GetKey(), want)
		}
	}
}

func (f *format1) exec(t *testing.T, statement string) {
	_, err := f.db.Exec(statement)
	rt.Must(t, err)
}

func TestAStockDatastoreIsImportedWholeAndOnlyOnce(t *testing.T) {
	onFormat1(t, func(t *testing.T, f *format1) {
		f.expectWhole(t)
		d, err := f.open()
		rt.Must(t, err)
		revoked := tuple.TupleKeyToTupleKeyWithoutCondition(f.tuples["task:t0"])
		rt.Must(t, d.Write(t.Context(), f.store, storage.Deletes{revoked}, nil))
		d.Close()
		delete(f.tuples, "task:t0")
		f.expectWhole(t)
	})
}

func TestAnImportThatStopsAtItsEndIsDoneAgain(t *testing.T) {
	onFormat1(t, func(t *testing.T, f *format1) {
		// The import now fails after it has copied every tuple and dropped their old table.
		f.exec(t, "ALTER TABLE assertion RENAME TO away")
		if _, err := f.open(); err == nil || !strings.Contains(err.Error(), "assertion") {
			t.Fatalf("got %v", err)
		}
		f.exec(t, "ALTER TABLE away RENAME TO assertion")
		f.expectWhole(t)
	})
}

func TestTablesOfANewerRemitAreRefused(t *testing.T) {
	onFormat1(t, func(t *testing.T, f *format1) {
		f.expectWhole(t)
		f.exec(t, "INSERT INTO remit_versions (version_id, is_applied) VALUES (99999, true)")
		if _, err := f.open(); err == nil || !strings.Contains(err.Error(), "a newer Remit wrote it") {
			t.Errorf("got %v", err)
		}
	})
}
