package grants

import (
	"io/fs"
	"path"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/disk"
	"github.com/remit/remit/grants/pattern"
)

// onDisk gives the limit's patterns so that they also match real paths, when the
// folder that a pattern starts from is itself reached through a link.
func (l *valueLimit) onDisk(root fs.FS) []pattern.Pattern {
	patterns := slices.Clone(l.patterns)
	if root == nil || !l.kind.OnLocalDisk() {
		return patterns
	}
	for i, p := range patterns {
		written := p.(pattern.Path)
		if written.Base() == "" {
			continue
		}
		// A base that Remit cannot follow is one that no checked path passes through.
		if place, err := disk.Follow(root, written.Base()); err == nil && place.Real != written.Base() {
			patterns[i] = written.AlsoAt(place.Real)
		}
	}
	return patterns
}

// deniesPlace reports whether a path leads to something denied, or to a file that is
// also there under a denied name.
func (l *valueLimit) deniesPlace(place *disk.Place, root fs.FS) (bool, error) {
	patterns := l.onDisk(root)
	if matchesAny(patterns, place.Real) {
		return true, nil
	}
	if !place.HasOtherNames() {
		return false, nil
	}
	for _, p := range patterns {
		base := p.(pattern.Path).Base()
		if base == "" {
			base = l.kind.Root
		}
		if base == "" {
			base = path.Dir(place.Real)
		}
		start, err := disk.Follow(root, base)
		if err != nil {
			return false, err
		}
		found, err := disk.Search(root, start.Real, func(name string, entry fs.DirEntry) bool { return p.Matches(name) && place.Is(entry) })
		if found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// deniesBelow reports whether a call on a folder would get at something denied below it,
// as moving the folder or deleting it would.
func (l *valueLimit) deniesBelow(call *Call, a *catalog.Argument, v value, root fs.FS) (bool, error) {
	exists := v.place != nil && v.place.Info != nil
	if l.sense != pattern.Deny || exists && !v.place.Info.IsDir() {
		return false, nil
	}
	patterns := l.onDisk(root)
	anyPattern := func(test func(pattern.Path, string) bool) bool {
		return slices.ContainsFunc(patterns, func(p pattern.Pattern) bool {
			return test(p.(pattern.Path), v.Text) || v.realPath() != "" && test(p.(pattern.Path), v.realPath())
		})
	}
	namesOnly := a.Reach(call.Effect) == catalog.ReachesNames
	switch {
	case exists && namesOnly && !anyPattern(pattern.Path.MayLieBelow):
		return false, nil
	case exists && namesOnly:
		// Listing one folder shows the names in it, so only a denied folder hides any.
		return disk.Search(root, v.place.Real, func(name string, entry fs.DirEntry) bool { return entry.IsDir() && matchesAny(patterns, name) })
	case anyPattern(pattern.Path.Names):
		return true, nil
	case exists:
		return disk.Search(root, v.place.Real, func(name string, entry fs.DirEntry) bool {
			return matchesAny(patterns, name) || entry.Type() == fs.ModeSymlink && leadsToAny(patterns, name, root)
		})
	default:
		return call.movesUnseen() && anyPattern(pattern.Path.DependsOn), nil
	}
}

func leadsToAny(patterns []pattern.Pattern, link string, root fs.FS) bool {
	place, err := disk.Follow(root, link)
	return err == nil && matchesAny(patterns, place.Real)
}

// movesUnseen reports whether the call takes paths in two arguments, as a move or a copy
// does, and Remit sees none of them on its disk. Any of them may then be a folder.
func (c *Call) movesUnseen() bool {
	arguments := 0
	for a, h := range c.held {
		if a.Format() != canon.Path || len(h.values) == 0 {
			continue
		}
		if slices.ContainsFunc(h.values, func(v value) bool { return v.place != nil && v.place.Info != nil }) {
			return false
		}
		arguments++
	}
	return arguments > 1
}
