package fga

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

func TestTheIndexSaysYesOnlyWhereTheEngineDoes(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var c *Client
	dir, began, random := t.TempDir(), time.Now(), rand.New(rand.NewPCG(1, 1))
	open := func() {
		var err error
		c, err = EmbedSQLite(t.Context(), dir)
		must(err)
		must(c.Adopt(t.Context(), &catalog.Catalog{}))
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
			must(c.Write([]grants.Tuple{changed}))
		case 2, 3:
			must(c.Delete([]grants.Tuple{changed}))
		}
		if step%400 == 0 {
			c.Close()
			open()
		}

		now := instant()
		known := c.index.holds(tuple, now)
		holds, err := c.ask(t.Context(), tuple, now)
		must(err)
		if known && !holds || holds != c.index.holds(tuple, now) {
			t.Fatalf("step %d: the engine says %v of %+v, and the index said %v", step, holds, tuple, known)
		}
		if known {
			shortcuts++
		}
	}
	if shortcuts < 200 {
		t.Errorf("the index answered only %d checks", shortcuts)
	}
}
