// Package upstream holds the connections to the MCP servers behind the catalogs,
// and their credentials.
//
// Each user has a connection of their own, unless the catalog says that its server
// is shared. A call is sent at most once. A reply that is late, malformed or too large
// fails its own call and no other. An error's text may be shown to an agent: it has
// no URL, no credential and no words of the server's.
//
// A [Pool] holds a link for each catalog and user. A link keeps one session open and
// replaces it when it dies. A session lists and calls tools through a client, which speaks
// MCP over a stdio or an HTTP transport.
package upstream

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/remit/remit/grants/catalog"
)

// refreshEvery is how long a change can go unseen on a server that does not announce it.
const refreshEvery = 30 * time.Second

var errNoUpstream = &Failure{Reason: "its catalog names no upstream server"}

// Pool holds the connections to the servers of all catalogs. It connects on first use, and again
// when a connection has died.
type Pool struct {
	catalog *catalog.Catalog
	dataDir string
	log     *slog.Logger
	lookups lookupCache
	// accounts is nil until [Pool.UseAccounts].
	accounts atomic.Pointer[Accounts]

	// life ends at Close. It bounds the work that outlives the call that began it.
	life context.Context
	end  context.CancelFunc

	mu    sync.RWMutex
	links map[linkKey]*link
}

// linkKey identifies a link. Its user is empty for Remit's own link, which watches the server's
// tools for changes. When the server is shared, that link also carries every user's calls.
type linkKey struct {
	file *catalog.File
	user string
}

func (k linkKey) isUserOf(f *catalog.File) bool { return k.file == f && k.user != "" }

// New makes a pool, whose servers get their working folders below dataDir.
// [Pool.Run] or [Pool.Close] must follow.
func New(cat *catalog.Catalog, dataDir string, log *slog.Logger) *Pool {
	p := &Pool{catalog: cat, dataDir: dataDir, log: log, links: map[linkKey]*link{}, lookups: lookupCache{now: time.Now}}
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
			p.closeUnused()
			p.closeDisconnected(ctx)
		case <-ctx.Done():
			return nil
		}
	}
}

// Refresh compares with its catalog every server that is connected, or that can be
// reached without a user. When ctx ends first it returns, and the work goes on.
func (p *Pool) Refresh(ctx context.Context) {
	for _, f := range p.catalog.Files {
		if f.Upstream != nil && !f.Upstream.PerUser() {
			_, _ = p.link(f, "") // Only a closed pool refuses Remit's own link.
		}
	}
	var all sync.WaitGroup
	for _, l := range p.allLinks() {
		all.Go(func() { _ = l.refresh(ctx) }) // The link logs its own errors.
	}
	all.Wait()
}

// Close ends every call and every child process.
func (p *Pool) Close() {
	p.end()
	p.closeLinks(func(*link) bool { return true })
}

func (p *Pool) allLinks() []*link {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return slices.Collect(maps.Values(p.links))
}

func (p *Pool) closeLinks(chosen func(*link) bool) {
	var all sync.WaitGroup
	p.mu.Lock()
	for key, l := range p.links {
		if chosen(l) {
			delete(p.links, key)
			all.Go(l.close)
		}
	}
	p.mu.Unlock()
	all.Wait()
}

func keyOf(f *catalog.File, user string) linkKey {
	if f.Upstream == nil || f.Upstream.Shared {
		user = ""
	}
	return linkKey{f, user}
}

func (p *Pool) existing(f *catalog.File, user string) *link {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.links[keyOf(f, user)]
}

// link gives a user's link, and makes one if there is room or room can be made.
func (p *Pool) link(f *catalog.File, user string) (*link, error) {
	if f.Upstream == nil {
		return nil, errNoUpstream
	}
	if err := p.checkAccount(p.life, f, user); err != nil {
		return nil, err
	}
	key := keyOf(f, user)
	l, err := p.findOrAdd(key)
	for errors.Is(err, errFull) {
		made := p.makeRoom(f)
		if !made {
			p.log.Warn("a user gets no connection", "catalog", f.Name, "user", user, "error", Explain(err))
			break
		}
		l, err = p.findOrAdd(key)
	}
	return l, err
}

// findOrAdd gives the link of a key, and makes one if there is none. It marks the link as just
// used, so that it is not closed as idle before the caller uses it.
func (p *Pool) findOrAdd(key linkKey) (*link, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return nil, errStopping
	}
	if p.links[key] == nil {
		if err := p.add(key); err != nil {
			return nil, err
		}
	}
	p.links[key].touch()
	return p.links[key], nil
}

// add makes a link, which connects on first use. The caller holds the lock.
func (p *Pool) add(key linkKey) error {
	f := key.file
	if key.user != "" {
		if err := p.checkRoom(f); err != nil {
			return err
		}
	}
	private, err := privateFolder(p.dataDir, f.Name, key.user)
	if err != nil {
		return cannotStart(err)
	}
	server, err := newEndpoint(f.Upstream, key.user, filepath.Dir(f.Name), private)
	if err != nil {
		return err
	}
	server.oauth = p.accountHandler(f, key.user)
	log := p.log.With("catalog", f.Name, "user", key.user)
	p.links[key] = newLink(p.life, key, server, log, func() { p.alertWatcher(key) })
	return nil
}

// alertWatcher has Remit's own connection list the tools again, once a user's has seen them
// change. The server may have announced that to the one user alone.
func (p *Pool) alertWatcher(seenBy linkKey) {
	if watcher := p.existing(seenBy.file, ""); watcher != nil && seenBy.user != "" {
		watcher.relist()
	}
}

// Drift says why a changed tool is not callable until the operator accepts the change, or
// gives "". It does no I/O, and goes by what the server last listed to Remit's own link. A
// change that only a user's link has seen blocks that user's calls alone.
func (p *Pool) Drift(tool *catalog.Tool) string {
	if l := p.existing(tool.File, ""); l != nil {
		if reason := l.blockReason(tool.UpstreamName); reason != "" {
			return fmt.Sprintf("%s is not callable: %s", tool.Name, reason)
		}
	}
	return ""
}

// Connected reports, with no I/O, whether a call of the tool could be sent now.
func (p *Pool) Connected(user string, tool *catalog.Tool) bool {
	l := p.existing(tool.File, user)
	if l == nil || tool.File.Upstream.SignsIn() { // Only the database knows whether an account is still connected.
		return false
	}
	s := l.currentSession()
	return s != nil && !s.mayHaveExpired() && l.blockReason(tool.UpstreamName) == ""
}

// Connect gets the tool's server ready for a user's call.
func (p *Pool) Connect(ctx context.Context, user string, tool *catalog.Tool) error {
	l, err := p.link(tool.File, user)
	if err != nil {
		return err
	}
	done := l.use()
	defer done()
	_, err = l.confirmedSession(ctx, tool.UpstreamName)
	return err
}

// Call runs a tool with exactly these arguments. It checks no permission. When
// progress is not nil it gets the server's reports, and must not block.
func (p *Pool) Call(ctx context.Context, user string, tool *catalog.Tool, arguments jsontext.Value, progress func(Progress)) (*Result, error) {
	l, err := p.link(tool.File, user)
	if err != nil {
		return nil, err
	}
	return l.call(ctx, toolCall{tool.UpstreamName, arguments, progress})
}
