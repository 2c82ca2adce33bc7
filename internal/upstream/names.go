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
	// names holds the names of each id.
	names map[string][]string
	err   error
}

// Find gives the entries of a name, for a kind that has a lookup. It reads every
// page or fails, since part of a listing could hide a second match.
func (p *Pool) Find(ctx context.Context, user string, kind *catalog.Kind, name string) ([]catalog.Entry, error) {
	if kind.Lookup == nil {
		return nil, nil
	}
	folded := catalog.FoldName(name)
	d, err := p.listing(ctx, user, kind, name, func(d *directory) bool { return d.entries[folded] != nil })
	if err != nil {
		return nil, err
	}
	return slices.Clone(d.entries[folded]), nil
}

// NamesOf gives the names of an id. It gives none unless the kind's lookup lists every name.
func (p *Pool) NamesOf(ctx context.Context, user string, kind *catalog.Kind, id string) ([]string, error) {
	if kind.Lookup == nil || kind.Lookup.Searches() {
		return nil, nil
	}
	d, err := p.listing(ctx, user, kind, "", func(d *directory) bool { return d.names[id] != nil })
	if err != nil {
		return nil, err
	}
	return slices.Clone(d.names[id]), nil
}

// listing waits for a run of the lookup. An older run will do if it has what is sought.
func (p *Pool) listing(ctx context.Context, user string, kind *catalog.Kind, name string, hasSought func(*directory) bool) (*directory, error) {
	l, err := p.link(kind.File, user)
	if err != nil {
		return nil, err
	}
	d := p.names.directory(l, kind, name, hasSought)
	select {
	case <-d.done:
		return d, d.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// directory gives a listing that is fresh or on its way.
func (n *names) directory(l *link, kind *catalog.Kind, name string, hasSought func(*directory) bool) *directory {
	first := kind.Lookup.First(name)
	key := namesKey{l, kind, string(canon.Encode(first))}
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.listings, func(_ namesKey, d *directory) bool { return d.olderThan(n.now(), namesTTL) })
	d := n.listings[key]
	if d != nil && (!d.olderThan(n.now(), missTTL) || hasSought(d)) {
		return d
	}
	if n.listings == nil {
		n.listings = map[namesKey]*directory{}
	}
	d = &directory{done: make(chan struct{})}
	n.listings[key] = d
	go func() {
		d.entries, d.err = l.lookup(kind.Lookup, first)
		d.names = namesByID(d.entries)
		d.at = n.now()
		close(d.done)
	}()
	return d
}

func namesByID(byName map[string][]catalog.Entry) map[string][]string {
	names := make(map[string][]string, len(byName))
	for _, entries := range byName {
		for _, e := range entries {
			names[e.ID.Text] = append(names[e.ID.Text], e.Name)
		}
	}
	return names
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
