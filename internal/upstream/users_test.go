package upstream

import (
	"context"
	"encoding/json/v2"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/test/upstreamtest"
)

// whereabouts is what a test server says of itself.
type whereabouts struct {
	Connection string `json:"connection"`
	Folder     string `json:"folder"`
	Arguments  string `json:"arguments"`
}

func (r *rig) introspect(user string) (w whereabouts) {
	r.t.Helper()
	result, err := r.as(user, "misbehave", `{"how":"introspect"}`)
	must(r.t, err)
	must(r.t, json.Unmarshal(result.Root(), &w))
	return w
}

// age makes a user's link look as if it had been idle for that long.
func (r *rig) age(user string, idle time.Duration) {
	r.existing(r.catalog.Files[0], user).lastUse.Store(time.Now().Add(-idle).UnixNano())
}

type testTask struct{ ended atomic.Bool }

func (t *testTask) Ended(context.Context) bool { return t.ended.Load() }

// busy connects a user who has a live task.
func (r *rig) busy(user string) (whereabouts, *testTask) {
	w, task := r.introspect(user), &testTask{}
	r.Keep(user, r.catalog.Tool("send"), "task of "+user, task)
	return w, task
}

func TestUsersShareAConnectionOnlyWhenTheCatalogSaysSo(t *testing.T) {
	onEachTransport(t, func(t *testing.T, _ upstreamtest.Transport, server *upstreamtest.Server) {
		for setting, shared := range map[string]bool{"": false, "shared: true": true} {
			r := newRig(t, server.Upstream(setting)+upstreamtest.Catalog)
			anne, bob, anneAgain := r.introspect("anne"), r.introspect("bob"), r.introspect("anne")
			if (anne.Connection == bob.Connection) != shared || anneAgain != anne {
				t.Errorf("with %q, anne has %v and then %v, and bob has %v", setting, anne, anneAgain, bob)
			}
		}
	})
}

func TestSettingsThatContradictEachOtherAreRefused(t *testing.T) {
	for upstream, want := range map[string]string{
		`{command: [x], env: ["K=$K_{USER}"], shared: true}`:           "upstream.shared",
		`{url: "http://127.0.0.1/{user}", shared: true}`:               "upstream.shared",
		`{url: "http://127.0.0.1", token_env: "{USER}", shared: true}`: "upstream.shared",
		`{command: [x], shared: true, max_users: 3}`:                   "upstream.max_users",
		`{command: [x], max_users: -1}`:                                "upstream.max_users",
		`{command: [x], dir: "home/{user}"}`:                           "upstream.dir",
		`{url: "http://127.0.0.1", dir: work}`:                         "upstream.dir",
	} {
		_, err := catalog.FromText("c.yaml", []byte("upstream: "+upstream+"\n"+upstreamtest.Catalog))
		if err == nil || !strings.Contains(err.Error(), "c.yaml:1: "+want) {
			t.Errorf("%s: got %v", upstream, err)
		}
	}
}

func TestAChangeThatOnlyAUsersOwnServerShowsBlocksThatUser(t *testing.T) {
	server := upstreamtest.Start(t, upstreamtest.Stdio)
	r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
	r.Refresh(t.Context())
	server.SetTools(strings.Replace(upstreamtest.Tools, `"name":"send"`, `"name":"post"`, 1))
	if got := r.root("send", `{}`); !strings.Contains(got, "no longer lists") || len(server.Calls()) != 0 {
		t.Errorf("got %s, and the server ran %q", got, server.Calls())
	}
	eventually(t, "Remit's own connection sees the change too", func() bool { return r.Drift(r.catalog.Tool("send")) != "" })
}

func TestAnIdleServerIsStoppedOnlyOnceItsUsersTasksHaveEnded(t *testing.T) {
	r := newRig(t, upstreamtest.Start(t, upstreamtest.Stdio).Upstream("")+upstreamtest.Catalog)
	first, task := r.busy("anne")
	r.age("anne", 2*idleLimit)
	r.closeUnused()
	if r.introspect("anne") != first {
		t.Fatal("a live task lost its server")
	}
	task.ended.Store(true)
	r.closeUnused()
	if r.introspect("anne") != first {
		t.Fatal("a server that was just used was stopped")
	}
	process := r.existing(r.catalog.Files[0], "anne").session.Load().transport.(*stdioTransport).process
	r.age("anne", 2*idleLimit)
	r.closeUnused()
	if process.cmd.ProcessState == nil {
		t.Fatal("the idle server still runs")
	}
	if next := r.introspect("anne"); next.Connection == first.Connection || next.Folder != first.Folder {
		t.Errorf("after %v came %v", first, next)
	}
}

func TestAtItsLimitAServerGivesUpAFinishedUserBeforeALiveTask(t *testing.T) {
	r := newRig(t, upstreamtest.Start(t, upstreamtest.Stdio).Upstream("max_users: 2")+upstreamtest.Catalog)
	r.Refresh(t.Context())
	anne, _ := r.busy("anne")
	_, bobsTask := r.busy("bob")
	r.age("anne", 2*time.Minute)
	r.age("bob", time.Minute)
	if _, err := r.as("cleo", "send", `{}`); !errors.Is(err, errFull) {
		t.Fatalf("a third user got %v", err)
	}

	bobsTask.ended.Store(true)
	r.age("anne", 2*idleLimit)
	cleo, _ := r.busy("cleo")
	if r.introspect("anne") != anne {
		t.Fatal("a live task lost its server while a finished user had one")
	}

	r.age("anne", 2*idleLimit)
	r.introspect("dan")
	if r.introspect("cleo") != cleo || r.existing(r.catalog.Files[0], "anne") != nil {
		t.Error("the long idle task did not make room")
	}
}
