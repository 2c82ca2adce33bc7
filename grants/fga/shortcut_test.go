package fga_test

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/fga"
	rt "github.com/remit/remit/test/remittest"
)

func TestTheShortcutSaysYesJustWhereTheEngineDoes(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) { compare(t, fga.EmbedSQLite, t.TempDir()) })
	t.Run("postgres", func(t *testing.T) { compare(t, fga.EmbedPostgres, rt.Postgres(t)) })
}

func compare(t *testing.T, embed func(context.Context, string) (*fga.Client, error), where string) {
	var c *fga.Client
	began, random := time.Now(), rand.New(rand.NewPCG(1, 1))
	open := func() {
		var err error
		c, err = embed(t.Context(), where)
		rt.Must(t, err)
		rt.Must(t, c.Adopt(t.Context(), &catalog.Catalog{}))
	}
	open()
	defer func() { c.Close() }()
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	instant := func() time.Time { return began.Add(time.Duration(random.IntN(4))) }
	shortcuts := 0
	for step := range 2000 {
		tuple := grants.CallTuple(pick("a", "b", "a/p1"), pick("tool:x", "tool:y", "tool_resource:x/1", "grant:x"))
		changed := tuple
		if changed.ExpiresAt = instant(); random.IntN(5) == 0 {
			changed = grants.StandingTuple(pick("x", "y"))
		}
		switch random.IntN(8) {
		case 0, 1:
			rt.Must(t, c.Delete([]grants.Tuple{changed}))
			rt.Must(t, c.Write([]grants.Tuple{changed}))
		case 2, 3:
			rt.Must(t, c.Delete([]grants.Tuple{changed}))
		}
		if step%400 == 0 {
			c.Close()
			open()
		}

		now := instant()
		known := c.Shortcut(tuple, now)
		holds, err := c.Ask(t.Context(), tuple, now)
		rt.Must(t, err)
		if known && !holds || holds != c.Shortcut(tuple, now) {
			t.Fatalf("step %d: the engine says %v of %+v, and the shortcut said %v", step, holds, tuple, known)
		}
		if known {
			shortcuts++
		}
	}
	if shortcuts < 200 {
		t.Errorf("the shortcut answered only %d checks", shortcuts)
	}
}
