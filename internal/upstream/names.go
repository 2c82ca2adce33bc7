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
	// namesTTL is how long a lookup's result is used for the names that it holds.
	namesTTL = time.Minute
	// missTTL is how long the result is used for a name that it lacks. It is short, so that
	// something new, such as a channel, is soon found.
	missTTL     = 2 * time.Second
	lookupLimit = 30 * time.Second
	maxEntries  = 200_000
)

// lookupCache holds the recent runs of lookups.
type lookupCache struct {
	now  func() time.Time
	mu   sync.Mutex
	runs map[lookupKey]*lookupRun
}

type lookupKey struct {
	link      *link
	kind      *catalog.Kind
	arguments string
}

// lookupRun is one run of a lookup. Its other fields may be read once done has closed.
type lookupRun struct {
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
	run, err := p.awaitLookup(ctx, user, kind, name, func(run *lookupRun) bool { return run.entries[folded] != nil })
	if err != nil {
		return nil, err
	}
	return slices.Clone(run.entries[folded]), nil
}

// NamesOf gives the names of an id. It gives none unless the kind's lookup lists every name.
func (p *Pool) NamesOf(ctx context.Context, user string, kind *catalog.Kind, id string) ([]string, error) {
	if kind.Lookup == nil || kind.Lookup.Searches() {
		return nil, nil
	}
	id = kind.FoldID(id)
	run, err := p.awaitLookup(ctx, user, kind, "", func(run *lookupRun) bool { return run.names[id] != nil })
	if err != nil {
		return nil, err
	}
	return slices.Clone(run.names[id]), nil
}

// awaitLookup waits for a run of the lookup. An older run is used if hasSought accepts it.
func (p *Pool) awaitLookup(ctx context.Context, user string, kind *catalog.Kind, name string, hasSought func(*lookupRun) bool) (*lookupRun, error) {
	l, err := p.link(kind.File, user)
	if err != nil {
		return nil, err
	}
	run := p.lookups.findOrStart(l, kind, name, hasSought)
	select {
	case <-run.done:
		return run, run.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// findOrStart gives a run that is recent enough or still under way, and starts one if there is none.
func (c *lookupCache) findOrStart(l *link, kind *catalog.Kind, name string, hasSought func(*lookupRun) bool) *lookupRun {
	first := kind.Lookup.First(name)
	key := lookupKey{l, kind, string(canon.Encode(first))}
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.runs, func(_ lookupKey, run *lookupRun) bool { return run.olderThan(c.now(), namesTTL) })
	run := c.runs[key]
	if run != nil && (!run.olderThan(c.now(), missTTL) || hasSought(run)) {
		return run
	}
	if c.runs == nil {
		c.runs = map[lookupKey]*lookupRun{}
	}
	run = &lookupRun{done: make(chan struct{})}
	c.runs[key] = run
	go func() {
		run.entries, run.err = l.lookup(kind.Lookup, first)
		run.names = namesByID(kind, run.entries)
		run.at = c.now()
		close(run.done)
	}()
	return run
}

func namesByID(kind *catalog.Kind, byName map[string][]catalog.Entry) map[string][]string {
	names := make(map[string][]string, len(byName))
	for _, entries := range byName {
		for _, e := range entries {
			id := kind.FoldID(e.ID.Text)
			names[id] = append(names[id], e.Name)
		}
	}
	return names
}

// olderThan reports whether a run is too old to use. A run under way never is, and a failed one always is.
func (run *lookupRun) olderThan(now time.Time, age time.Duration) bool {
	select {
	case <-run.done:
		return run.err != nil || now.Sub(run.at) > age
	default:
		return false
	}
}

func (l *link) lookup(how *catalog.Lookup, arguments map[string]any) (map[string][]catalog.Entry, error) {
	ctx, cancel := context.WithTimeout(l.life, lookupLimit)
	defer cancel()
	byName := map[string][]catalog.Entry{}
	asked := map[string]bool{}
	count := 0
	for arguments != nil {
		encoded := canon.Encode(arguments)
		if asked[string(encoded)] || len(asked) == maxPages || count > maxEntries {
			return nil, fmt.Errorf("%s repeats a page, or has more than %d pages or %d names", how.Tool, maxPages, maxEntries)
		}
		asked[string(encoded)] = true
		result, err := l.call(ctx, toolCall{tool: how.Tool, arguments: encoded})
		if err != nil {
			return nil, fmt.Errorf("%s failed: %w", how.Tool, err)
		}
		root, err := canon.Parse(result.Root())
		if err != nil {
			return nil, fmt.Errorf("%s answered with an error, or not in JSON", how.Tool)
		}
		var entries []catalog.Entry
		entries, arguments, err = how.ReadResult(arguments, root)
		if err != nil {
			return nil, fmt.Errorf("%s failed: %w", how.Tool, err)
		}
		for _, e := range entries {
			name := catalog.FoldName(e.Name)
			count++
			if !slices.ContainsFunc(byName[name], func(held catalog.Entry) bool { return held.ID.Text == e.ID.Text }) {
				byName[name] = append(byName[name], e)
			}
		}
	}
	return byName, nil
}
