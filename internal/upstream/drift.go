package upstream

import (
	"slices"
	"sync"

	"github.com/remit/remit/grants/catalog"
)

// listed is what a server last listed. It is kept, so that a reloaded catalog can be compared with it.
type listed struct {
	listing *catalog.Listing
	// changes holds a []catalog.Change for each *catalog.File that has been compared.
	changes sync.Map
}

// changesFrom gives how the listing differs from a catalog. There are none before the first listing.
func (s *listed) changesFrom(f *catalog.File) []catalog.Change {
	if s == nil {
		return nil
	}
	changes, found := s.changes.Load(f)
	if !found {
		changes = f.Compare(s.listing)
		s.changes.Store(f, changes)
	}
	return changes.([]catalog.Change)
}

// blockReason says why a changed tool may not be called, or gives "".
func (l *link) blockReason(f *catalog.File, tool string) string {
	for _, c := range l.listed.Load().changesFrom(f) {
		if c.Tool == tool {
			return c.Blocks()
		}
	}
	return ""
}

// recordListing notes how a listing differs from the catalog. Asked is the value that
// relistsAsked had when the listing began.
func (l *link) recordListing(listing *catalog.Listing, asked int64) {
	f, now := l.file.Load(), &listed{listing: listing}
	changes := now.changesFrom(f)
	before := l.listed.Swap(now).changesFrom(f)
	l.relistsDone.Store(asked)
	for _, c := range changes {
		if c.Blocks() != "" && !slices.Contains(before, c) {
			l.log.Warn("a tool is not callable; see `remit catalog check`", "tool", c.Tool, "drift", c.Drift, "detail", c.Detail)
		}
	}
	if !slices.Equal(before, changes) {
		l.drifted()
	}
}
