package fga

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	"github.com/openfga/go-sdk/client"
	httpmiddleware "github.com/openfga/openfga/pkg/middleware/http"
	"github.com/openfga/openfga/pkg/server"
	servererrors "github.com/openfga/openfga/pkg/server/errors"
	"github.com/openfga/openfga/pkg/storage"
	"google.golang.org/grpc/status"

	"github.com/remit/remit/grants/fga/datastore"
)

// File is the embedded engine's database in the data folder.
const File = "openfga.db"

// EmbedSQLite runs the OpenFGA engine in this process, on a file in dir. The
// caller must be that file's only user. [Client.Adopt] must follow.
func EmbedSQLite(ctx context.Context, dir string) (*Client, error) {
	tables, err := datastore.OpenSQLite(ctx, filepath.Join(dir, File))
	if err != nil {
		return nil, fmt.Errorf("open OpenFGA's database: %w", err)
	}
	indexed := newIndex(tables)
	c, err := embed(ctx, indexed)
	if err != nil {
		return nil, err
	}
	c.shortcut = indexed
	c.onlyWriter = true
	return c, nil
}

// EmbedPostgres runs the engine, with no cache, on the schema remit_openfga of a database
// that replicas share. No two replicas may call it at once. [Client.Adopt] must follow.
func EmbedPostgres(ctx context.Context, databaseURL string) (*Client, error) {
	tables, err := datastore.OpenPostgres(ctx, databaseURL)
	if err != nil {
		return nil, fmt.Errorf("open OpenFGA's tables: %w", err)
	}
	c, err := embed(ctx, tables)
	if err != nil {
		return nil, err
	}
	c.shortcut = newLookups(tables, c.StoreID)
	c.pruneChanges = tables.PruneChanges
	return c, nil
}

// embed starts an engine on a datastore. The datastore is closed with the client, or at once on an error.
func embed(ctx context.Context, tables storage.OpenFGADatastore) (*Client, error) {
	engine, err := server.NewServerWithOpts(server.WithDatastore(tables))
	if err != nil {
		tables.Close()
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

// inProcess hands the SDK's requests straight to the engine's handler, so that no socket is needed.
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
