// Package upstream holds the connections to the MCP servers behind the catalogs,
// and their credentials.
//
// A call is sent at most once. A reply that is late, malformed or too large
// fails its own call and no other. An error's text is fit for an agent: it has
// no URL, no credential and no words of the server's.
package upstream

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/grants/catalog"
)

const (
	// refreshEvery is how long a change can go unseen on a server that does not announce it.
	refreshEvery = 30 * time.Second
	// idleLimit is how long one user's connection outlives its last call.
	idleLimit = 15 * time.Minute
)

// Failure is why a server could not serve a request.
type Failure struct {
	// Reason is fit for an agent. Cause is for the operator.
	Reason string
	Cause  error
}

func (f *Failure) Error() string { return f.Reason }

func (f *Failure) Unwrap() error { return f.Cause }

// Explain gives an error's text for the operator.
func Explain(err error) string {
	if f, ok := errors.AsType[*Failure](err); ok && f.Cause != nil {
		return f.Reason + ": " + Explain(f.Cause)
	}
	return err.Error()
}

var errNoUpstream = &Failure{Reason: "its catalog names no upstream server"}

// Pool is the connections of all catalogs. It connects on first use, and again
// when a connection has died.
type Pool struct {
	catalog *catalog.Catalog
	log     *slog.Logger
	names   names

	// life ends at Close. It bounds the work that outlives the call that began it.
	life context.Context
	end  context.CancelFunc

	mu    sync.RWMutex
	links map[linkKey]*link
}

// linkKey has no user for a connection that all users share.
type linkKey struct {
	file *catalog.File
	user string
}

// New makes a pool. [Pool.Run] or [Pool.Close] must follow.
func New(cat *catalog.Catalog, log *slog.Logger) *Pool {
	p := &Pool{catalog: cat, log: log, links: map[linkKey]*link{}, names: names{now: time.Now}}
	p.life, p.end = context.WithCancel(context.Background())
	return p
}

// Run watches the servers for drift and for death until ctx ends, and then
// closes the pool. A server that is down is not an error.
func (p *Pool) Run(ctx context.Context) error {
	defer p.Close()
	ticks := time.Tick(refreshEvery)
	for {
		p.Refresh(ctx)
		select {
		case <-ticks:
			p.closeLinks(func(key linkKey, l *link) bool { return key.user != "" && l.idleFor() > idleLimit })
		case <-ctx.Done():
			return nil
		}
	}
}

// Refresh compares every shared or connected server with its catalog. When ctx
// ends first it returns, and the work goes on.
func (p *Pool) Refresh(ctx context.Context) {
	for _, f := range p.catalog.Files {
		if f.Upstream != nil && !f.Upstream.PerUser() {
			_, _ = p.link(f, "") // It fails only once the pool is closed.
		}
	}
	p.mu.RLock()
	links := slices.Collect(maps.Values(p.links))
	p.mu.RUnlock()
	var all sync.WaitGroup
	for _, l := range links {
		all.Go(func() { _ = l.refresh(ctx) }) // The link has logged it.
	}
	all.Wait()
}

// Close ends every call and every child process.
func (p *Pool) Close() {
	p.end()
	p.closeLinks(func(linkKey, *link) bool { return true })
}

func (p *Pool) closeLinks(chosen func(linkKey, *link) bool) {
	var all sync.WaitGroup
	p.mu.Lock()
	for key, l := range p.links {
		if chosen(key, l) {
			delete(p.links, key)
			all.Go(l.close)
		}
	}
	p.mu.Unlock()
	all.Wait()
}

func keyOf(f *catalog.File, user string) linkKey {
	if f.Upstream == nil || !f.Upstream.PerUser() {
		user = ""
	}
	return linkKey{f, user}
}

func (p *Pool) existing(f *catalog.File, user string) *link {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.links[keyOf(f, user)]
}

func (p *Pool) link(f *catalog.File, user string) (*link, error) {
	if l := p.existing(f, user); l != nil {
		return l, nil
	}
	if f.Upstream == nil {
		return nil, errNoUpstream
	}
	server, err := newEndpoint(f.Upstream, filepath.Dir(f.Name), user)
	if err != nil {
		return nil, err
	}
	key := keyOf(f, user)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return nil, errStopping
	}
	if p.links[key] == nil {
		p.links[key] = newLink(p.life, f, server, p.log.With("catalog", f.Name, "user", key.user))
	}
	return p.links[key], nil
}

// Drift says why a tool is not callable until the operator accepts its change,
// or "". It does no I/O, and knows what a shared server last listed. What a
// user's own connection lists holds for that user's calls alone.
func (p *Pool) Drift(tool *catalog.Tool) string {
	if l := p.existing(tool.File, ""); l != nil {
		if reason := l.blocks(tool.UpstreamName); reason != "" {
			return fmt.Sprintf("%s is not callable: %s", tool.Name, reason)
		}
	}
	return ""
}

// Connected reports, with no I/O, whether a call of the tool could be sent now.
func (p *Pool) Connected(user string, tool *catalog.Tool) bool {
	l := p.existing(tool.File, user)
	return l != nil && l.current() != nil && l.blocks(tool.UpstreamName) == ""
}

// Connect gets the tool's server ready for a user's call.
func (p *Pool) Connect(ctx context.Context, user string, tool *catalog.Tool) error {
	l, err := p.link(tool.File, user)
	if err == nil {
		_, err = l.ready(ctx, tool.UpstreamName)
	}
	return err
}

// Call runs a tool with exactly these arguments. It checks no permission. When
// progress is not nil it gets the server's reports, and must not block.
func (p *Pool) Call(ctx context.Context, user string, tool *catalog.Tool, arguments jsontext.Value, progress func(Progress)) (*Result, error) {
	l, err := p.link(tool.File, user)
	if err != nil {
		return nil, err
	}
	return l.call(ctx, request{tool.UpstreamName, arguments, progress})
}
