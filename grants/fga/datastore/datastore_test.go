package datastore_test

import (
	"path/filepath"
	"testing"

	suite "github.com/openfga/openfga/pkg/storage/test"

	"github.com/remit/remit/grants/fga/datastore"
	rt "github.com/remit/remit/test/remittest"
)

func TestOpenFGAsOwnSuitePasses(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		d, err := datastore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "tuples.db"))
		rt.Must(t, err)
		t.Cleanup(d.Close)
		d.LogChanges()
		suite.RunAllTests(t, d)
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		d, err := datastore.OpenPostgres(t.Context(), rt.Postgres(t))
		rt.Must(t, err)
		t.Cleanup(d.Close)
		suite.RunAllTests(t, d)
	})
}
