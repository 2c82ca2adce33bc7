package upstream

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/remit/remit/grants/catalog"
)

// fleet holds the links of a [Pool] and of those that follow it, so that a server outlasts a reload.
type fleet struct {
	dataDir string
	log     *slog.Logger
	// accounts is nil until [Pool.UseAccounts].
	accounts atomic.Pointer[Accounts]

	// life ends at Close. It bounds the work that outlives the call that began it.
	life context.Context
	end  context.CancelFunc
	// closings counts the links that Close must wait for although they have left the map.
	closings sync.WaitGroup

	mu    sync.RWMutex
	links map[linkKey]*link
	// stopping counts the processes whose links have left the map, and which may still run.
	stopping int
	// pools holds those that are not retired, the newest last.
	pools []*Pool
	// changed is closed and replaced when the tools that may be offered have perhaps changed.
	changed chan struct{}
}

// linkKey identifies a link. Its user is empty for Remit's own link, which watches the server's
// tools for changes. When the server is shared, that link also carries every user's calls.
type linkKey struct {
	// file is the version of the catalog that first named this server.
	file *catalog.File
	user string
}

func (k linkKey) isProcess() bool { return k.file.Upstream.URL == "" }

// Run watches the servers for drift and for death, and stops those that are not needed, until
// ctx ends. It then closes the pool. It serves the pools that follow too. A server that is down is not an error.
func (f *fleet) Run(ctx context.Context) error {
	defer f.Close()
	refreshes, sweeps := time.Tick(refreshEvery), time.Tick(handoverGrace)
	go f.newest().Refresh(ctx) // One server's slow start must not hold up the watch on the others.
	for {
		select {
		case <-refreshes:
			f.closeUnused()
			f.newest().closeDisconnected(ctx)
			go f.newest().Refresh(ctx)
		case <-sweeps:
			f.closeReplaced()
		case <-ctx.Done():
			return nil
		}
	}
}

// Close ends every call and every child process, also of the pools before and after this one.
func (f *fleet) Close() {
	f.end()
	f.closeLinks(func(*link) bool { return true })
	f.closings.Wait()
}

// Changed gives a channel that closes at the next reload, or when [Pool.Drift] may answer otherwise.
func (f *fleet) Changed() <-chan struct{} {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.changed
}

func (f *fleet) announce() {
	f.mu.Lock()
	defer f.mu.Unlock()
	close(f.changed)
	f.changed = make(chan struct{})
}

func (f *fleet) newest() *Pool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.pools[len(f.pools)-1]
}

func (f *fleet) allLinks() []*link {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return slices.Collect(maps.Values(f.links))
}

// closeLinks closes the chosen links and waits for that. It chooses under the lock, so that no
// caller is handed one of them meanwhile.
func (f *fleet) closeLinks(chosen func(*link) bool) (closed int) {
	var all sync.WaitGroup
	f.mu.Lock()
	for key, l := range f.links {
		if !chosen(l) {
			continue
		}
		closed++
		delete(f.links, key)
		processes := 0
		if key.isProcess() {
			processes = 1
		}
		f.stopping += processes
		f.closings.Add(1)
		all.Go(func() {
			defer f.closings.Done()
			l.close()
			f.mu.Lock()
			defer f.mu.Unlock()
			f.stopping -= processes
		})
	}
	f.mu.Unlock()
	all.Wait()
	return closed
}
