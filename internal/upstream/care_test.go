package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/test/upstreamtest"
)

// reload gives the rig another version of its catalog.
func (r *rig) reload(text string) {
	r.t.Helper()
	cat, err := catalog.FromText(r.catalog.Files[0].Name, []byte(text))
	must(r.t, err)
	old := r.Pool
	r.Pool = old.Next(cat, old.MaxProcesses)
	old.Retire()
}

// sweep closes the replaced links as if their grace had passed.
func (r *rig) sweep() int {
	for _, l := range r.allLinks() {
		l.lastUse.Store(time.Now().Add(-time.Minute).UnixNano())
	}
	return r.closeReplaced()
}

func TestAReloadKeepsAServerUnlessItsSettingsOrVariablesChange(t *testing.T) {
	t.Setenv("KEY", "first")
	server := upstreamtest.Start(t, upstreamtest.Stdio)
	r := newRig(t, server.Upstream("", "KEY")+upstreamtest.Catalog)
	first := r.introspect("anne")
	for range 10 {
		r.reload(server.Upstream("timeout: 20s, max_users: 9", "KEY") + strings.Replace(upstreamtest.Catalog, "Send a note", "Mail", 1))
	}
	if closed := r.sweep(); closed != 0 || r.introspect("anne") != first || len(r.allLinks()) != 1 {
		t.Fatalf("%d were closed, and %d are left", closed, len(r.allLinks()))
	}
	t.Setenv("KEY", "second")
	r.reload(server.Upstream("", "KEY") + upstreamtest.Catalog)
	second := r.introspect("anne")
	r.reload(server.Upstream("", "KEY", "MODE=loud") + upstreamtest.Catalog)
	if third := r.introspect("anne"); second == first || third == second || r.sweep() != 2 {
		t.Errorf("got %v, %v and %v", first, second, third)
	}
}

func TestAReplacedServerFinishesItsCallFirst(t *testing.T) {
	server := upstreamtest.Start(t, upstreamtest.Stdio)
	r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
	old, slow := &rig{Pool: r.Pool, t: t}, make(chan string)
	go func() { slow <- old.root("misbehave", `{"how":"slow"}`) }()
	eventually(t, "the call runs", func() bool { return len(server.Calls()) == 1 })
	r.reload(server.Upstream("", "MODE=loud") + upstreamtest.Catalog)
	early := r.sweep()
	r.root("send", `{}`)
	if got := <-slow; got != `"at last"` || early != 0 || r.sweep() != 1 {
		t.Errorf("got %s, and %d were closed during the call", got, early)
	}
}

func TestAKeptServerIsComparedWithTheReloadedCatalog(t *testing.T) {
	server := upstreamtest.Start(t, upstreamtest.Stdio)
	r := newRig(t, server.Upstream("")+upstreamtest.Catalog)
	r.Refresh(t.Context())
	r.reload(server.Upstream("") + strings.Replace(upstreamtest.Catalog, "tools:\n", "tools:\n  - {name: gone, effect: read}\n", 1))
	if r.Drift(r.catalog.Tool("gone")) == "" || r.Drift(r.catalog.Tool("send")) != "" {
		t.Error("the new catalog was not compared with the last listing")
	}
}

func TestAtTheCapTheLongestIdleProcessGoesAndFinishedUsersFirst(t *testing.T) {
	r := newRig(t, upstreamtest.Start(t, upstreamtest.Stdio).Upstream("")+upstreamtest.Catalog)
	r.MaxProcesses = 4
	r.Refresh(t.Context())
	r.busy("anne")
	r.busy("bob")
	r.introspect("cleo")
	for i, user := range []string{"cleo", "bob", "anne", ""} {
		r.age(user, time.Duration(i+1)*time.Minute)
	}
	for _, gone := range []string{"cleo", "anne", "bob"} {
		r.busy("after " + gone)
		if r.existing(r.catalog.Files[0], gone) != nil || len(r.allLinks()) != 4 {
			t.Fatalf("%s's process stayed, or there are %d", gone, len(r.allLinks()))
		}
	}
	for _, l := range r.allLinks() {
		defer l.use()()
	}
	hurried, cancel := context.WithCancel(t.Context())
	cancel()
	if err := r.Connect(hurried, "dan", r.catalog.Tool("send")); !errors.Is(err, errNoProcessYet) {
		t.Errorf("with every process in a call, got %v", err)
	}
}

func TestNoCallIsSentToAServerThatIsStuckOnAnotherUsers(t *testing.T) {
	server := upstreamtest.Start(t, upstreamtest.Stdio)
	r := newRig(t, server.Upstream("shared: true, timeout: 1s")+upstreamtest.Catalog)
	var calls sync.WaitGroup
	calls.Go(func() { r.root("misbehave", `{"how":"wedge"}`) })
	eventually(t, "the server is stuck", func() bool { return len(server.Calls()) == 1 })
	for _, user := range []string{"bob", "cleo"} {
		calls.Go(func() {
			if _, err := r.as(user, "send", `{}`); err != nil {
				t.Errorf("%s got %v", user, err)
			}
		})
	}
	calls.Wait()
	if got := server.Calls(); len(got) != 3 {
		t.Errorf("the server ran %q", got)
	}
}

func TestUsersOfAServerThatReadsOnDoNotWaitForEachOther(t *testing.T) {
	onEachTransport(t, func(t *testing.T, _ upstreamtest.Transport, server *upstreamtest.Server) {
		r := newRig(t, server.Upstream("shared: true")+upstreamtest.Catalog)
		slow := make(chan string)
		go func() { slow <- r.root("misbehave", `{"how":"slow"}`) }()
		eventually(t, "the server looks stuck", func() bool { return len(server.Calls()) == 1 && !r.Connected("bob", r.catalog.Tool("send")) })
		_, err := r.as("bob", "send", `{}`)
		if got := <-slow; err != nil || got != `"at last"` {
			t.Errorf("anne got %s, and bob %v", got, err)
		}
	})
}

func TestNothingThatALauncherStartedOutlivesRemit(t *testing.T) {
	// Each child ignores SIGTERM and the end of its input, and holds the output open while it lives.
	launchers := []string{`(trap '' TERM; echo up; exec sleep 100) &`}
	if _, err := exec.LookPath("setsid"); err == nil && runtime.GOOS == "linux" {
		launchers = append(launchers, `setsid -f sh -c 'echo up; exec sleep 100';`)
	}
	for _, launcher := range launchers {
		alive := filepath.Join(t.TempDir(), "alive")
		must(t, exec.Command("mkfifo", alive).Run())
		script := fmt.Sprintf("exec >%q; %s sleep 100", alive, launcher)
		server, err := newEndpoint(&catalog.Upstream{Command: []string{"sh", "-c", script}}, "", ".", t.TempDir())
		must(t, err)
		p, err := startProcess(server, Notices(io.Discard))
		must(t, err)
		output, err := os.Open(alive)
		must(t, err)
		_, err = io.ReadFull(output, make([]byte, len("up\n")))
		must(t, err)

		must(t, p.watchdog.lifeline.Close()) // The kernel does this when Remit is killed.
		ended := make(chan struct{})
		go func() { _, _ = io.Copy(io.Discard, output); close(ended) }()
		if !closesWithin(ended, 30*time.Second) {
			t.Errorf("a child of %q still runs", launcher)
		}
		p.stop(0)
	}
}
