package fga_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/fga"
	rt "github.com/remit/remit/test/remittest"
)

func TestPruningTakesAllOldChangesAndNoOthers(t *testing.T) {
	c, err := fga.EmbedPostgres(t.Context(), rt.Postgres(t))
	rt.Must(t, err)
	defer c.Close()
	rt.Must(t, c.Adopt(t.Context(), &catalog.Catalog{}))
	tuples := make([]grants.Tuple, 2500)
	for i := range tuples {
		tuples[i] = grants.CallTuple(fmt.Sprint("t", i), "tool:x")
		tuples[i].ExpiresAt = time.Now().Add(time.Hour)
	}
	rt.Must(t, c.Write(tuples))
	for _, step := range []struct {
		before time.Time
		left   int
	}{{time.Unix(-1, 0), len(tuples)}, {time.Now().Add(-time.Hour), len(tuples)}, {time.Now().Add(time.Hour), 0}} {
		rt.Must(t, c.Prune(t.Context(), step.before))
		if logged, _, err := c.Landed(t.Context(), "tool", ""); err != nil || len(logged) != step.left {
			t.Errorf("before %s: %d changes are left, %v", step.before, len(logged), err)
		}
	}
}
