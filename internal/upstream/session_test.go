package upstream

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/test/upstreamtest"
)

func TestACallThatGets400Or404IsNotSentAgainAndKeepsItsSession(t *testing.T) {
	for _, status := range []string{"400", "404"} {
		server := upstreamtest.Start(t, upstreamtest.JSON)
		r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
		before := r.introspect("anne")
		got := r.root("misbehave", fmt.Sprintf(`{"how":"answer %s"}`, status))
		if !strings.Contains(got, status) || !strings.Contains(got, "may or may not have run") || len(server.Calls()) != 2 {
			t.Errorf("got %s, and the server ran %q", got, server.Calls())
		}
		if after := r.introspect("anne"); after != before {
			t.Errorf("the session %v became %v", before, after)
		}
	}
}

// answeredAt sets when anne's session was last heard from.
func (r *rig) answeredAt(when time.Time) {
	r.existing(r.catalog.Files[0], "anne").session.Load().confirmedAt.Store(when.UnixNano())
}

func TestAQuietSessionThatHasExpiredIsReplacedBeforeTheCall(t *testing.T) {
	server := upstreamtest.Start(t, upstreamtest.JSON)
	r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
	first := r.introspect("anne")
	r.answeredAt(time.Now().Add(-2 * quietLimit))
	if r.introspect("anne") != first {
		t.Error("a quiet session that the server still had was replaced")
	}
	server.Forget()
	r.answeredAt(time.Now().Add(-2 * quietLimit))
	if got := r.root("send", `{}`); got != `"done"` || len(server.Calls()) != 3 {
		t.Errorf("got %s, and the server ran %q", got, server.Calls())
	}
}

func TestASessionThatExpiresBetweenTwoQuickCallsFailsOnlyOne(t *testing.T) {
	server := upstreamtest.Start(t, upstreamtest.JSON)
	r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
	r.introspect("anne")
	server.Forget()
	r.answeredAt(time.Now().Add(time.Hour)) // However slow the test is, no ping comes first.
	failed, next := r.root("send", `{}`), r.root("send", `{}`)
	if !strings.Contains(failed, "session had expired") || next != `"done"` || len(server.Calls()) != 2 {
		t.Errorf("got %s and then %s, and the server ran %q", failed, next, server.Calls())
	}
}
