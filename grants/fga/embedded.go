package fga

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"sync"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/go-sdk/client"
	"github.com/openfga/openfga/assets"
	httpmiddleware "github.com/openfga/openfga/pkg/middleware/http"
	"github.com/openfga/openfga/pkg/server"
	servererrors "github.com/openfga/openfga/pkg/server/errors"
	"github.com/openfga/openfga/pkg/storage"
	"github.com/openfga/openfga/pkg/storage/postgres"
	"github.com/openfga/openfga/pkg/storage/sqlcommon"
	"github.com/openfga/openfga/pkg/storage/sqlite"
	"github.com/pressly/goose/v3"
	"google.golang.org/grpc/status"
)

// File is the embedded engine's database in the data folder.
const File = "openfga.db"

// making is held while a datastore is made, since that sets a global of goose.
var making sync.Mutex

// EmbedSQLite runs the OpenFGA engine in this process, on a file in dir. The
// caller must be that file's only user. [Client.Adopt] must follow.
func EmbedSQLite(ctx context.Context, dir string) (*Client, error) {
	// A confirmed tuple is never written again, so each write must reach the disk.
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.Join(dir, File))+
		"?_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=wal_autocheckpoint(4000)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	var datastore *sqlite.Datastore
	var indexed *index
	if err = migrate(ctx, db, goose.DialectSQLite3, assets.SqliteMigrationDir); err == nil {
		making.Lock()
		datastore, err = sqlite.NewWithDB(db, sqlcommon.NewConfig())
		making.Unlock()
	}
	if err == nil {
		indexed, err = newIndex(ctx, datastore, db)
	}
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("open OpenFGA's database: %w", err)
	}
	c, err := embed(ctx, indexed)
	if err == nil {
		c.shortcut, c.opened = indexed, time.Time{}
	}
	return c, err
}

// EmbedPostgres runs the engine on the schema remit_openfga of a database that
// replicas share, with no cache. No two may call it at once. [Client.Adopt] must follow.
func EmbedPostgres(ctx context.Context, databaseURL string) (*Client, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		return nil, err
	}
	config.MaxConns, config.ConnConfig.ConnectTimeout = 16, timeout
	config.ConnConfig.RuntimeParams["search_path"], config.ConnConfig.RuntimeParams["idle_in_transaction_session_timeout"] = "remit_openfga", "5s"
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	var datastore *postgres.Datastore
	if err = preparePostgres(ctx, stdlib.OpenDBFromPool(pool)); err == nil {
		making.Lock()
		datastore, err = postgres.NewWithDB(pool, nil, sqlcommon.NewConfig())
		making.Unlock()
	}
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("open OpenFGA's tables: %w", err)
	}
	c, err := embed(ctx, datastore)
	if err == nil {
		c.shortcut = newLookups(pool, c.StoreID)
		c.prune = func(ctx context.Context, before time.Time) error {
			return pruneChangelog(ctx, pool, c.StoreID, before)
		}
	}
	return c, err
}

func preparePostgres(ctx context.Context, db *sql.DB) error {
	defer db.Close()
	// IF NOT EXISTS would need the right to make a schema even when it is there.
	_, err := db.ExecContext(ctx, `DO $$ BEGIN IF to_regnamespace('remit_openfga') IS NULL THEN CREATE SCHEMA remit_openfga; END IF; END $$`)
	if err != nil {
		return err
	}
	return migrate(ctx, db, goose.DialectPostgres, assets.PostgresMigrationDir)
}

func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, dir string) error {
	migrations, err := fs.Sub(assets.EmbedMigrations, dir)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, migrations)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

// embed takes over the datastore.
func embed(ctx context.Context, datastore storage.OpenFGADatastore) (*Client, error) {
	engine, err := server.NewServerWithOpts(server.WithDatastore(datastore))
	if err != nil {
		datastore.Close()
		return nil, fmt.Errorf("start OpenFGA: %w", err)
	}
	c, err := connect(ctx, engine)
	if err != nil {
		engine.Close()
		return nil, fmt.Errorf("start OpenFGA: %w", err)
	}
	return c, nil
}

// connect points the SDK at the engine, and finds or makes the store.
func connect(ctx context.Context, engine *server.Server) (*Client, error) {
	// Without OpenFGA's own error handler the SDK retries validation errors.
	mux := runtime.NewServeMux(runtime.WithErrorHandler(
		func(ctx context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, w http.ResponseWriter, r *http.Request, err error) {
			code := servererrors.ConvertToEncodedErrorCode(status.Convert(err))
			httpmiddleware.CustomHTTPErrorHandler(ctx, w, r, servererrors.NewEncodedError(code, err.Error()))
		}))
	if err := openfgav1.RegisterOpenFGAServiceHandlerServer(ctx, mux, engine); err != nil {
		return nil, err
	}
	c, err := newClient(&client.ClientConfiguration{ApiUrl: "http://openfga.invalid", HTTPClient: &http.Client{Transport: inProcess{mux}}})
	if err != nil {
		return nil, err
	}
	c.engine = engine
	return c, c.UseStore(ctx, "remit")
}

// inProcess answers the SDK's requests with no socket.
type inProcess struct{ handler http.Handler }

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	if r.Body == nil {
		r.Body = http.NoBody
	}
	defer r.Body.Close()
	recorder := httptest.NewRecorder()
	p.handler.ServeHTTP(recorder, r)
	reply := recorder.Result()
	reply.Request = r
	return reply, nil
}
