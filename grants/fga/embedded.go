package fga

import (
	"context"
	"database/sql"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/go-sdk/client"
	"github.com/openfga/language/pkg/go/transformer"
	"github.com/openfga/openfga/assets"
	httpmiddleware "github.com/openfga/openfga/pkg/middleware/http"
	"github.com/openfga/openfga/pkg/server"
	servererrors "github.com/openfga/openfga/pkg/server/errors"
	"github.com/openfga/openfga/pkg/storage/sqlcommon"
	"github.com/openfga/openfga/pkg/storage/sqlite"
	"github.com/pressly/goose/v3"
	"google.golang.org/grpc/status"
)

// Model is Remit's authorization model, in OpenFGA's language.
//
//go:embed model.fga
var Model string

// Embed runs the OpenFGA engine in this process, on a SQLite file in dir. The
// caller must be that file's only user.
func Embed(ctx context.Context, dir string) (*Client, error) {
	datastore, err := openDatastore(ctx, filepath.Join(dir, "openfga.db"))
	if err != nil {
		return nil, fmt.Errorf("open OpenFGA's database: %w", err)
	}
	engine, err := server.NewServerWithOpts(server.WithDatastore(newIndex(datastore)))
	if err != nil {
		datastore.Close()
		return nil, fmt.Errorf("start OpenFGA: %w", err)
	}
	c := &Client{engine: engine}
	if err := c.connect(ctx); err != nil {
		c.Close()
		return nil, fmt.Errorf("start OpenFGA: %w", err)
	}
	return c, nil
}

func openDatastore(ctx context.Context, path string) (*sqlite.Datastore, error) {
	// A confirmed tuple is never written again, so each write must reach the disk.
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+
		"?_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_txlock=immediate")
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, db); err != nil {
		db.Close()
		return nil, err
	}
	return sqlite.NewWithDB(db, sqlcommon.NewConfig())
}

func migrate(ctx context.Context, db *sql.DB) error {
	migrations, err := fs.Sub(assets.EmbedMigrations, assets.SqliteMigrationDir)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, migrations)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

// connect points the SDK at the engine, and finds or makes the store and model.
func (c *Client) connect(ctx context.Context) error {
	// Without OpenFGA's own error handler the SDK retries validation errors.
	mux := runtime.NewServeMux(runtime.WithErrorHandler(
		func(ctx context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, w http.ResponseWriter, r *http.Request, err error) {
			code := servererrors.ConvertToEncodedErrorCode(status.Convert(err))
			httpmiddleware.CustomHTTPErrorHandler(ctx, w, r, servererrors.NewEncodedError(code, err.Error()))
		}))
	err := openfgav1.RegisterOpenFGAServiceHandlerServer(ctx, mux, c.engine)
	if err != nil {
		return err
	}
	c.api, err = client.NewSdkClient(&client.ClientConfiguration{
		ApiUrl: "http://openfga.invalid", HTTPClient: &http.Client{Transport: inProcess{mux}}})
	if err != nil {
		return err
	}
	if c.storeID, err = c.ensureStore(ctx); err != nil {
		return err
	}
	if err := c.api.SetStoreId(c.storeID); err != nil {
		return err
	}
	if c.modelID, err = c.ensureModel(ctx); err != nil {
		return err
	}
	return c.api.SetAuthorizationModelId(c.modelID)
}

func (c *Client) ensureStore(ctx context.Context) (string, error) {
	listed, err := c.api.ListStores(ctx).Execute()
	if err != nil {
		return "", err
	}
	if len(listed.Stores) > 0 {
		return listed.Stores[0].Id, nil
	}
	made, err := c.api.CreateStore(ctx).Body(client.ClientCreateStoreRequest{Name: "remit"}).Execute()
	return made.GetId(), err
}

func (c *Client) ensureModel(ctx context.Context) (string, error) {
	latest, err := c.api.ReadLatestAuthorizationModel(ctx).Execute()
	if err != nil {
		return "", err
	}
	if latest.AuthorizationModel != nil {
		return latest.AuthorizationModel.Id, nil
	}
	text, err := transformer.TransformDSLToJSON(Model)
	if err != nil {
		return "", err
	}
	var body client.ClientWriteAuthorizationModelRequest
	if err := json.Unmarshal([]byte(text), &body); err != nil {
		return "", err
	}
	written, err := c.api.WriteAuthorizationModel(ctx).Body(body).Execute()
	return written.GetAuthorizationModelId(), err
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
