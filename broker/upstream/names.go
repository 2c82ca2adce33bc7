package upstream

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

const (
	// namesTTL is how long a listing answers for the names in it. It answers for
	// those that are not only briefly, so that a new channel is found.
	namesTTL    = time.Minute
	missTTL     = 2 * time.Second
	lookupLimit = 30 * time.Second
	maxEntries  = 200_000
)

// names is the cache of lookups.
type names struct {
	now      func() time.Time
	mu       sync.Mutex
	listings map[namesKey]*directory
}

type namesKey struct {
	link      *link
	kind      *catalog.Kind
	arguments string
}

// directory is one run of a lookup. Its other fields are set before done closes.
type directory struct {
	done    chan struct{}
	at      time.Time
	entries map[string][]catalog.Entry
	err     error
}

// Find gives the entries of a name, for a kind that has a lookup. It reads every
// page or fails, since part of a listing could hide a second match.
func (p *Pool) Find(ctx context.Context, user string, kind *catalog.Kind, name string) ([]catalog.Entry, error) {
	if kind.Lookup == nil {
		return nil, nil
	}
	l, err := p.link(kind.File, user)
	if err != nil {
		return nil, err
	}
	d := p.names.directory(l, kind, name)
	select {
	case <-d.done:
		return slices.Clone(d.entries[catalog.FoldName(name)]), d.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// directory gives a listing that is fresh or on its way.
func (n *names) directory(l *link, kind *catalog.Kind, name string) *directory {
	first := kind.Lookup.First(name)
	key := namesKey{l, kind, string(canon.Encode(first))}
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.listings, func(_ namesKey, d *directory) bool { return d.olderThan(n.now(), namesTTL) })
	d := n.listings[key]
	if d != nil && (!d.olderThan(n.now(), missTTL) || d.entries[catalog.FoldName(name)] != nil) {
		return d
	}
	if n.listings == nil {
		n.listings = map[namesKey]*directory{}
	}
	d = &directory{done: make(chan struct{})}
	n.listings[key] = d
	go func() {
		d.entries, d.err = l.lookup(kind.Lookup, first)
		d.at = n.now()
		close(d.done)
	}()
	return d
}

// olderThan is false while the lookup runs, and true once it has failed.
func (d *directory) olderThan(now time.Time, age time.Duration) bool {
	select {
	case <-d.done:
		return d.err != nil || now.Sub(d.at) > age
	default:
		return false
	}
}

func (l *link) lookup(how *catalog.Lookup, arguments map[string]any) (map[string][]catalog.Entry, error) {
	ctx, cancel := context.WithTimeout(l.life, lookupLimit)
	defer cancel()
	byName, count, asked := map[string][]catalog.Entry{}, 0, map[string]bool{}
	for arguments != nil {
		encoded := canon.Encode(arguments)
		if asked[string(encoded)] || len(asked) == maxPages || count > maxEntries {
			return nil, fmt.Errorf("%s repeats a page, or has more than %d pages or %d names", how.Tool, maxPages, maxEntries)
		}
		asked[string(encoded)] = true
		result, err := l.call(ctx, request{tool: how.Tool, arguments: encoded})
		if err != nil {
			return nil, fmt.Errorf("%s failed: %w", how.Tool, err)
		}
		root, err := canon.Parse(result.Root())
		if _, isText := root.(string); err != nil || isText {
			return nil, fmt.Errorf("%s answered with an error, or not in JSON", how.Tool)
		}
		if err := how.Check(root); err != nil {
			return nil, fmt.Errorf("%s failed: %w", how.Tool, err)
		}
		var entries []catalog.Entry
		entries, arguments = how.Read(arguments, root)
		for _, e := range entries {
			name := catalog.FoldName(e.Name)
			if count++; !slices.ContainsFunc(byName[name], func(held catalog.Entry) bool { return held.ID.Text == e.ID.Text }) {
				byName[name] = append(byName[name], e)
			}
		}
	}
	return byName, nil
}
