package store_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/remit/remit/broker/store"
	rt "github.com/remit/remit/test/remittest"
)

func TestAskingWhetherItIsReadyWritesOnceASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.OpenSQLite(t.Context(), t.TempDir())
		rt.Must(t, err)
		defer s.Close()
		writes := map[string]bool{}
		for range 300 {
			rt.Must(t, s.Ready())
			written, err := s.Mark(t.Context(), "probed")
			rt.Must(t, err)
			writes[written] = true
			time.Sleep(10 * time.Millisecond)
		}
		if len(writes) != 3 {
			t.Errorf("three seconds had %d writes", len(writes))
		}
	})
}

func TestAFailedWriteShowsInReadinessAtOnce(t *testing.T) {
	onBoth(t, func(d database) {
		t, s := d.t, d.store()
		rt.Must(t, s.Ready())
		d.exec("ALTER TABLE marks RENAME TO away")
		rt.Refused(t, s.SetMark("a", "b"), http.StatusServiceUnavailable, "the database")
		rt.Refused(t, s.Ready(), http.StatusServiceUnavailable, "the database")
		d.exec("ALTER TABLE away RENAME TO marks")
		rt.Eventually(t, "it is ready again", func() bool { return s.Ready() == nil })
	})
}
