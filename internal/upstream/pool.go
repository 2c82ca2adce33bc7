// Package upstream holds the connections to the MCP servers behind the catalogs,
// and their credentials.
//
// Each user has a connection of their own, unless the catalog says that its server
// is shared. A call is sent at most once. A reply that is late, malformed or too large
// fails its own call and no other. An error's text may be shown to an agent: it has
// no URL, no credential and no words of the server's.
//
// A [Pool] holds a link for each catalog and user, and hands them on at a reload. A link keeps
// one session open and replaces it when it dies. A session lists and calls tools through a client,
// which speaks MCP over stdio or one of the two HTTP transports.
package upstream

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/remit/remit/grants/catalog"
)

const (
	// refreshEvery is how long a change can go unseen on a server that does not announce it.
	refreshEvery = 30 * time.Second
	// readyLimit is how long a call waits for its server to be ready. A start goes on without it.
	readyLimit = defaultTimeout
)

var errNoUpstream = &Failure{Reason: "its catalog names no upstream server"}

// Pool reaches the servers of one version of the catalog. It connects on first use, and again
// when a connection has died.
type Pool struct {
	*fleet
	// MaxProcesses bounds the processes of all servers. It may be changed until the pool is first used.
	MaxProcesses int

	catalog *catalog.Catalog
	// origins holds, for each file whose server an earlier pool had too, the file's first version.
	origins map[*catalog.File]*catalog.File
	lookups lookupCache
}

// New makes a pool, whose servers get their working folders below dataDir. Run or Close must follow.
func New(cat *catalog.Catalog, dataDir string, log *slog.Logger) *Pool {
	f := &fleet{dataDir: dataDir, log: log, links: map[linkKey]*link{}, changed: make(chan struct{})}
	f.life, f.end = context.WithCancel(context.Background())
	f.pools = []*Pool{f.newPool(cat)}
	return f.pools[0]
}

func (f *fleet) newPool(cat *catalog.Catalog) *Pool {
	return &Pool{fleet: f, MaxProcesses: DefaultMaxProcesses, catalog: cat,
		origins: map[*catalog.File]*catalog.File{}, lookups: lookupCache{now: time.Now}}
}

// Refresh compares with its catalog every server that is connected, or that can be
// reached without a user. When ctx ends first it returns, and the work goes on.
func (p *Pool) Refresh(ctx context.Context) {
	for _, f := range p.catalog.Files {
		if f.Upstream != nil && !f.Upstream.PerUser() && p.existing(f, "") == nil {
			_, _ = p.findOrAdd(f, p.keyOf(f, "")) // No server is stopped just to watch another.
		}
	}
	p.refreshLinks(ctx, func(l *link) bool { return p.versionOf(l.key.file) != nil })
}

// AwaitStarts returns when no command is still starting, or when ctx ends.
func (p *Pool) AwaitStarts(ctx context.Context) {
	p.refreshLinks(ctx, func(l *link) bool { return l.key.isProcess() && l.starting.Load() })
}

func (p *Pool) refreshLinks(ctx context.Context, chosen func(*link) bool) {
	var all sync.WaitGroup
	for _, l := range p.allLinks() {
		if chosen(l) {
			all.Go(func() { _ = l.refresh(ctx) }) // The link logs its own errors.
		}
	}
	all.Wait()
}

func (p *Pool) keyOf(f *catalog.File, user string) linkKey {
	if f.Upstream == nil || f.Upstream.Shared {
		user = ""
	}
	return linkKey{p.origin(f), user}
}

func (p *Pool) existing(f *catalog.File, user string) *link {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.links[p.keyOf(f, user)]
}

// link gives a user's link, and makes one if there is room or room can be made.
func (p *Pool) link(f *catalog.File, user string) (*link, error) {
	if f.Upstream == nil {
		return nil, errNoUpstream
	}
	if err := p.checkAccount(p.life, f, user); err != nil {
		return nil, err
	}
	key := p.keyOf(f, user)
	for {
		l, err := p.findOrAdd(f, key)
		if !p.makeRoom(key, err) {
			return l, err
		}
	}
}

// findOrAdd gives the link of a key, and makes one if there is none. It marks the link as just
// used, so that it is not closed as idle before the caller uses it.
func (p *Pool) findOrAdd(f *catalog.File, key linkKey) (*link, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return nil, errStopping
	}
	if p.links[key] == nil {
		if err := p.add(f, key); err != nil {
			return nil, err
		}
	}
	p.links[key].touch()
	return p.links[key], nil
}

// add makes a link, which connects on first use. The caller holds the lock.
func (p *Pool) add(f *catalog.File, key linkKey) error {
	server, err := p.endpointOf(key)
	if err != nil {
		return err
	}
	if err := p.checkRoom(f, key); err != nil {
		return err
	}
	server.oauth = p.accountHandler(f, key.user)
	l := newLink(p.life, key, server, p.log.With("catalog", f.Name, "user", key.user), p.fleet)
	l.file.Store(f)
	p.links[key] = l
	return nil
}

func (p *Pool) endpointOf(key linkKey) (endpoint, error) {
	f := key.file
	private, err := privateFolder(p.dataDir, f.Name, key.user)
	if err != nil {
		return endpoint{}, cannotStart(err)
	}
	return newEndpoint(f.Upstream, key.user, filepath.Dir(f.Name), private)
}

// Drift says why a changed tool is not callable until the operator accepts the change, or
// gives "". It does no I/O, and goes by what the server last listed to Remit's own link. A
// change that only a user's link has seen blocks that user's calls alone.
func (p *Pool) Drift(tool *catalog.Tool) string {
	if l := p.existing(tool.File, ""); l != nil {
		if reason := l.blockReason(tool.File, tool.UpstreamName); reason != "" {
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
	ready := s != nil && !s.mayHaveExpired() && !s.workload.stalled() && l.blockReason(tool.File, tool.UpstreamName) == ""
	if ready {
		l.touch() // It must not be closed as idle before the call comes.
	}
	return ready
}

// Connect gets the tool's server ready for a user's call.
func (p *Pool) Connect(ctx context.Context, user string, tool *catalog.Tool) error {
	waiting, cancel := context.WithTimeout(ctx, readyLimit)
	defer cancel()
	l, err := p.awaitLink(waiting, tool.File, user)
	if err != nil {
		return err
	}
	done := l.use()
	defer done()
	_, err = l.confirmedSession(waiting, tool.File, tool.UpstreamName)
	switch {
	case err == nil || waiting.Err() == nil:
		return err
	case l.starting.Load():
		return &Failure{Reason: "its server is still starting; try again in a minute"}
	default:
		return &Failure{Reason: "its server is busy with an earlier call; try again in a minute"}
	}
}

// Call runs a tool with exactly these arguments. It checks no permission. When
// progress is not nil it gets the server's reports, and must not block.
func (p *Pool) Call(ctx context.Context, user string, tool *catalog.Tool, arguments jsontext.Value, progress func(Progress)) (*Result, error) {
	l, err := p.awaitLink(ctx, tool.File, user)
	if err != nil {
		return nil, err
	}
	return l.call(ctx, toolCall{tool: tool.UpstreamName, arguments: arguments, progress: progress, user: user, file: tool.File})
}
