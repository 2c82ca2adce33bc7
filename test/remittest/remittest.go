// Package remittest runs a whole Remit for tests, on real SQLite, OpenFGA and
// NATS. Only the clock and the planner are stand-ins.
package remittest

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json/v2"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
)

// Catalog is the catalog that a test gets unless it brings its own.
//
//go:embed catalog.yaml
var Catalog string

// Options shape a test's Remit.
type Options struct {
	// Catalog replaces [Catalog].
	Catalog string
	// Config is more of remit.yaml, such as a policy.
	Config string
	// Listen and NATS replace those keys' values.
	Listen, NATS string
	// RealPlanner uses the config's model in place of [Remit.Script].
	RealPlanner bool
	// Idle serves HTTP and nothing else: no sweeper, no events and no verdicts by NATS.
	Idle bool
	// Adjust may wrap or replace the broker's parts.
	Adjust func(*broker.Parts)
}

// Remit is a running service, with a client for each of its principals.
type Remit struct {
	*service.Service
	// Orchestrator and Rival are orchestrators; Anne and Bob are approvers.
	Orchestrator, Rival, Anne, Bob, Observer, Admin *client.Client
	// Parts are the broker's own, for tests that go behind its back.
	Parts broker.Parts
	// Dir holds remit.yaml and the data folder.
	Dir string
	// Log holds what the service has logged.
	Log *Log

	t      testing.TB
	parts  string
	ahead  *atomic.Int64
	script *script
	stop   func()
}

// Start runs a Remit until the test ends.
func Start(t testing.TB, options Options) *Remit {
	t.Helper()
	r := &Remit{t: t, Dir: t.TempDir(), Log: &Log{}, ahead: &atomic.Int64{}, script: &script{}}
	if !strings.Contains(options.Config, "database:") && !strings.Contains(options.Config, "openfga:") {
		r.parts = stackParts(t)
	}
	r.Restart(options)
	t.Cleanup(r.Stop)
	return r
}

// In gives the same service to a subtest, or to one run of a fuzz target.
func (r Remit) In(t testing.TB) *Remit {
	r.t = t
	return &r
}

// Token gives a principal's bearer token.
func Token(name string) string { return "token-of-" + name }

// Prepare writes a config, its catalog and its tokens into a folder, and gives the config's path.
func Prepare(t testing.TB, dir string, options Options) string {
	t.Helper()
	var principals []config.Credential
	for name, role := range map[string]auth.Role{"orchestrator": auth.Orchestrator, "rival": auth.Orchestrator,
		"anne": auth.Approver, "bob": auth.Approver, "o.brien": auth.Approver, "observer": auth.Observer, "admin": auth.Admin} {
		principals = append(principals, config.Credential{Name: name, Role: role, Token: Token(name)})
	}
	tokens, err := json.Marshal(principals)
	Must(t, cmp.Or(err, os.MkdirAll(filepath.Join(dir, "data"), 0o700)))
	for name, text := range map[string]string{
		"remit.yaml":       "listen: " + cmp.Or(options.Listen, "127.0.0.1:0") + "\nnats: " + cmp.Or(options.NATS, "{listen: '127.0.0.1:0'}") + "\ncatalogs: [catalog.yaml]\n" + options.Config,
		"catalog.yaml":     cmp.Or(options.Catalog, Catalog),
		"data/tokens.json": string(tokens),
	} {
		Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return filepath.Join(dir, "remit.yaml")
}

// Restart stops the service if it runs, and starts it on the same data.
func (r *Remit) Restart(options Options) {
	r.t.Helper()
	r.Stop()
	options.Config = r.parts + options.Config
	conf, err := config.Load(Prepare(r.t, r.Dir, options))
	Must(r.t, err)
	r.Service, err = service.Open(r.t.Context(), conf, slog.New(slog.NewTextHandler(r.Log, nil)), func(parts *broker.Parts) {
		parts.Now = r.Now
		r.Parts = *parts
		if options.Adjust != nil {
			options.Adjust(parts)
		}
	})
	Must(r.t, err)
	if rules := *r.Broker.Rules(); !options.RealPlanner {
		rules.Planner = r.script
		Must(r.t, r.Broker.Reload(r.t.Context(), rules))
	}
	if options.Idle {
		server := httptest.NewServer(r.Routes)
		r.URL, r.stop = server.URL, server.Close
	} else {
		ctx, cancel := context.WithCancel(context.Background())
		done := make(chan error)
		go func() { done <- r.Run(ctx) }()
		r.stop = func() { cancel(); Must(r.t, <-done) }
	}
	r.Orchestrator, r.Rival, r.Anne, r.Bob = r.Client("orchestrator"), r.Client("rival"), r.Client("anne"), r.Client("bob")
	r.Observer, r.Admin = r.Client("observer"), r.Client("admin")
}

// Reconfigure rewrites the config, and has the running service reload it.
func (r *Remit) Reconfigure(options Options) error {
	options.Config = r.parts + options.Config
	Prepare(r.t, r.Dir, options)
	return r.Reload(r.t.Context())
}

// Client calls the service as a principal.
func (r *Remit) Client(name string) *client.Client { return client.New(r.URL, Token(name)) }

// Stop stops the service, and keeps its data.
func (r *Remit) Stop() {
	if r.stop != nil {
		r.stop()
		r.Close()
		r.stop = nil
	}
}

// Now is the service's time.
func (r *Remit) Now() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }

// Advance moves the service's clock.
func (r *Remit) Advance(d time.Duration) { r.ahead.Add(int64(d)) }

// Log is text that is safe to write and read together.
type Log struct {
	mu   sync.Mutex
	text []byte
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, p...)
	return len(p), nil
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.text)
}
