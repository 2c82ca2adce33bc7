package upstream

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/remit/remit/grants/catalog"
)

// Next gives the pool for another version of the catalog. The two share each server whose settings
// are the same in both. [Pool.Retire] must follow on one of them.
func (p *Pool) Next(cat *catalog.Catalog, maxProcesses int) *Pool {
	next := p.newPool(cat)
	next.MaxProcesses = maxProcesses
	for _, f := range cat.Files {
		if i := slices.IndexFunc(p.catalog.Files, func(old *catalog.File) bool { return sameServer(old, f) }); i >= 0 {
			next.origins[f] = p.origin(p.catalog.Files[i])
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pools = append(p.pools, next)
	return next
}

// sameServer reports whether one process or session can serve two versions of a catalog.
func sameServer(a, b *catalog.File) bool {
	if a.Name != b.Name || a.Upstream == nil || b.Upstream == nil {
		return false
	}
	relaxed := *a.Upstream
	relaxed.Timeout, relaxed.MaxUsers = b.Upstream.Timeout, b.Upstream.MaxUsers
	return reflect.DeepEqual(&relaxed, b.Upstream)
}

// Retire gives up a pool that has a successor, or a successor that is not taken into use. The servers
// that only it needs are stopped once their calls have ended, and so are those whose variables have changed.
func (p *Pool) Retire() {
	defer p.announce()
	p.mu.Lock()
	defer p.mu.Unlock()
	wasNewest := p == p.pools[len(p.pools)-1]
	p.pools = slices.DeleteFunc(p.pools, func(other *Pool) bool { return other == p })
	if wasNewest {
		return
	}
	heir := p.pools[len(p.pools)-1]
	for key, l := range maps.Clone(p.links) {
		f := heir.versionOf(key.file)
		if f == nil {
			continue
		}
		if server, err := heir.endpointOf(key); err == nil && server.digest() == l.digest {
			l.file.Store(f)
			continue
		}
		// Under a key that no pool knows, the link only finishes its calls.
		delete(p.links, key)
		p.links[linkKey{new(*key.file), key.user}] = l
		l.superseded = true
	}
}

// digest stands for the values of the variables that an endpoint takes.
func (s endpoint) digest() [sha256.Size]byte {
	var values []byte
	for _, name := range s.Variables() {
		values = fmt.Appendf(values, "%q", s.variable(name))
	}
	return sha256.Sum256(values)
}

// origin gives the version of a catalog under which its server's links are kept.
func (p *Pool) origin(f *catalog.File) *catalog.File {
	if first := p.origins[f]; first != nil {
		return first
	}
	return f
}

// versionOf gives the pool's version of the catalog that has this origin, or nil.
func (p *Pool) versionOf(origin *catalog.File) *catalog.File {
	for _, f := range p.catalog.Files {
		if p.origin(f) == origin {
			return f
		}
	}
	return nil
}

// isReplaced reports whether no pool in use has need of a link. The caller holds the lock.
func (f *fleet) isReplaced(l *link) bool {
	return l.superseded || !slices.ContainsFunc(f.pools, func(p *Pool) bool { return p.versionOf(l.key.file) != nil })
}

// closeReplaced closes the links that a reload has replaced, unless they have a call.
func (f *fleet) closeReplaced() (closed int) {
	return f.closeLinks(func(l *link) bool { return l.uncalledFor() > handoverGrace && f.isReplaced(l) })
}
