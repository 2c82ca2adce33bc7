package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/theory/jsonpath"

	"github.com/remit/remit/grants/catalog"
)

// scopeOf says where each argument that a value lies within is to be read. It maps those that the
// entry must give to their paths, and is false when neither the call nor the entry has one of them.
func (l *Learner) scopeOf(s *sighting) (within map[string]catalog.Path, complete bool) {
	for _, names := range s.kind.Scopes {
		within, complete = map[string]catalog.Path{}, true
		for _, name := range names {
			outer := l.kindOfArgument(s.kind, name)
			path := l.pathTo(outer, s)
			own := s.tool.Arguments[name]
			isCalls := own != nil && s.given[outer] != "" && own.Required
			differs := path != nil && slices.ContainsFunc(s.values, func(v placed) bool {
				return !strings.EqualFold(valueAt(path, v.entry), s.given[outer])
			})
			switch {
			case path != nil && (!isCalls || differs && s.record.isSubject && outer == l.kinds["owner"]):
				within[name] = *path
			case own == nil || differs && isCalls && !s.record.isSubject:
				complete = false
			}
		}
		if complete {
			return within, true
		}
	}
	return nil, len(s.kind.Scopes) == 0
}

// kindOfArgument gives the kind of an argument that values of another kind lie within, or nil.
func (l *Learner) kindOfArgument(inner *catalog.Kind, name string) *catalog.Kind {
	for _, known := range l.file.Tools {
		isInner := func(a *catalog.Argument) bool { return a.Kind == inner && slices.Contains(a.Within, name) }
		if slices.ContainsFunc(known.Args, isInner) {
			return known.Arguments[name].Kind
		}
	}
	return nil
}

// pathTo gives the path, in a sighting's entry, of the one value of another kind that it has, or nil.
func (l *Learner) pathTo(k *catalog.Kind, s *sighting) *catalog.Path {
	var best *sighting
	for _, other := range s.siblings {
		isSingle := other.kind == k && k != nil && other.entry.path == s.entry.path
		if isSingle && (best == nil || cmp.Or(cmp.Compare(other.rank, best.rank), cmp.Compare(len(other.path()), len(best.path()))) < 0) {
			best = other
		}
	}
	if best == nil {
		return nil
	}
	return new(pathOf(best.relativePath()))
}

// pathOf takes a path that this package has made of plain keys.
func pathOf(text string) catalog.Path {
	return catalog.Path{Path: jsonpath.MustParse(text), Text: text}
}

func valueAt(p *catalog.Path, entry any) string {
	return lastOf(scalarsOf([]any(p.Path.Select(entry))))
}

// context gives the values, by kind, that go with one of a sighting's values in a call.
func (l *Learner) context(s *sighting, v placed) map[*catalog.Kind]string {
	values := maps.Clone(s.given)
	for _, other := range s.siblings {
		if path := l.pathTo(other.kind, s); path != nil && valueAt(path, v.entry) != "" && s.given[other.kind] == "" {
			values[other.kind] = valueAt(path, v.entry)
		}
	}
	values[s.kind] = v.text
	return values
}
