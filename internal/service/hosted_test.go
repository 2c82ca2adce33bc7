package service_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
	rt "github.com/remit/remit/test/remittest"
)

func wantNoStart(t *testing.T, conf, cause string) {
	t.Helper()
	loaded, err := config.Load(rt.Prepare(t, t.TempDir(), rt.Options{Config: conf}))
	rt.Must(t, err)
	if _, err := service.Open(t.Context(), loaded, slog.New(slog.DiscardHandler), nil); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v", err)
	}
}

func TestPgBouncerWorksInSessionModeAndIsRefusedInTransactionMode(t *testing.T) {
	database := rt.Postgres(t)
	wantNoStart(t, "database: {url: '"+rt.PgBouncer(t, database, "transaction")+"'}", "transaction mode")

	options := rt.Options{Config: "database: {url: '" + rt.PgBouncer(t, database, "session") + "'}"}
	r := rt.Start(t, options)
	created := r.Activate(task.Autonomous, threeTuples)
	r.Restart(options)
	r.Expect(task.Allow, created, post)
	_, err := r.Orchestrator.Revoke(t.Context(), created.ID)
	rt.Must(t, err)
	r.AwaitNoTuples(created.ID)
}

// behindProxy puts a store behind a proxy. Intercept may answer a request itself, or else gives the body to pass on.
func behindProxy(t *testing.T, store rt.Store, intercept func(w http.ResponseWriter, path string, body []byte) []byte) rt.Store {
	target, err := url.Parse(store.URL)
	rt.Must(t, err)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if body = intercept(w, r.URL.Path, body); body != nil {
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
			httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	store.URL = proxy.URL
	return store
}

func TestAHostedOpenFGAMayTakeFewTuplesAtOnceAndAskForAPause(t *testing.T) {
	var throttle atomic.Bool
	store := behindProxy(t, rt.OpenFGA(t), func(w http.ResponseWriter, path string, body []byte) []byte {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case strings.HasSuffix(path, "/write") && bytes.Count(body, []byte(`"object"`)) > 40:
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, `{"code":"exceeded_entity_limit","message":"The number of write operations exceeds the allowed limit of 40"}`)
		case strings.HasSuffix(path, "/check") && throttle.Swap(false):
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			_, _ = io.WriteString(w, `{"code":"rate_limit_exceeded","message":"Rate Limit exceeded"}`)
		default:
			return body
		}
		return nil
	})
	r := rt.Start(t, rt.Options{Config: store.Config()})
	channels := []string{`"C0123"`}
	for i := range 89 {
		channels = append(channels, fmt.Sprintf(`"C9%d"`, i))
	}
	created := r.Activate(task.Autonomous, `[{"tool":"post_message","arguments":{"channel_id":{"one_of":[`+strings.Join(channels, ",")+`]}}}]`)
	if got := len(r.Tuples(created.ID)); got != 90 {
		t.Errorf("%d tuples are stored", got)
	}
	throttle.Store(true)
	r.Expect(task.Allow, created, rt.Call("", "post_message", `{"channel_id":"C0123","text":"hi"}`))
	_, err := r.Orchestrator.Revoke(t.Context(), created.ID)
	rt.Must(t, err)
	r.AwaitNoTuples(created.ID)
}

func TestAnOpenFGAThatCannotRepeatAWriteStopsTheStart(t *testing.T) {
	store := behindProxy(t, rt.OpenFGA(t), func(_ http.ResponseWriter, _ string, body []byte) []byte {
		return append([]byte{}, bytes.ReplaceAll(body, []byte(`"on_missing":"ignore"`), []byte(`"on_missing":"error"`))...)
	})
	wantNoStart(t, store.Config(), "older than 1.10")
}

func TestAHostedNATSMayRequireAndLimitAStreamsSize(t *testing.T) {
	conf := filepath.Join(t.TempDir(), "nats.conf")
	rt.Must(t, os.WriteFile(conf, []byte(`accounts: {hosted: {users: [{user: remit, password: secret}],
		jetstream: {max_file: 100MB, max_mem: 0, max_bytes_required: true, store_max_stream_bytes: 500MB}}}`), 0o600))
	options, err := server.ProcessConfigFile(conf)
	rt.Must(t, err)
	s := rt.NATS(t, options, t.TempDir())
	t.Setenv("NATS_PASSWORD", "secret")
	r := rt.Start(t, rt.Options{NATS: fmt.Sprintf("{url: %q, user: remit, password_env: NATS_PASSWORD}", s.ClientURL())})
	r.Propose(task.Interactive, threeTuples)

	conn, err := nats.Connect(s.ClientURL(), nats.UserInfo("remit", "secret"))
	rt.Must(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	rt.Must(t, err)
	rt.Eventually(t, "an event is in the stream", func() bool {
		stream, err := js.Stream(t.Context(), approvals.Stream)
		return err == nil && stream.CachedInfo().State.Msgs > 0
	})
}
