package eval

import (
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// lookups answers from a catalog's server while that works, and else from the
// results of the look-up's tool anywhere in the suite.
type lookups struct {
	suite *Suite
	user  string
}

// Find implements [grants.Lookups].
func (l lookups) Find(kind *catalog.Kind, name string) ([]catalog.Entry, error) {
	found, answered := askLive(l, kind, func(live grants.Lookups) ([]catalog.Entry, error) { return live.Find(kind, name) })
	if answered {
		return found, nil
	}
	for _, e := range l.suite.recorded(kind) {
		isNew := !slices.ContainsFunc(found, func(held catalog.Entry) bool { return held.ID.Text == e.ID.Text })
		if isNew && catalog.FoldName(e.Name) == catalog.FoldName(name) {
			found = append(found, e)
		}
	}
	return found, nil
}

// NamesOf implements [grants.Lookups].
func (l lookups) NamesOf(kind *catalog.Kind, id string) ([]string, error) {
	names, answered := askLive(l, kind, func(live grants.Lookups) ([]string, error) { return live.NamesOf(kind, id) })
	if answered || kind.Lookup.Searches() {
		return names, nil
	}
	return l.suite.recordedNames(kind, id), nil
}

// askLive is false when there is no server to ask. One that fails is not asked again.
func askLive[T any](l lookups, kind *catalog.Kind, ask func(grants.Lookups) ([]T, error)) ([]T, bool) {
	if l.suite.Live == nil || kind.File.Upstream == nil || l.suite.unreachable[kind.File] {
		return nil, false
	}
	answer, err := ask(l.suite.Live(l.user))
	if err != nil {
		l.suite.unreachable[kind.File] = true
		return nil, false
	}
	return answer, true
}

func (s *Suite) recordedNames(kind *catalog.Kind, id string) (names []string) {
	for _, e := range s.recorded(kind) {
		if kind.FoldID(e.ID.Text) == kind.FoldID(id) && !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
	}
	return names
}

// recorded gives the entries in every recorded result of a kind's look-up.
func (s *Suite) recorded(kind *catalog.Kind) (entries []catalog.Entry) {
	if kind == nil || kind.Lookup == nil {
		return nil
	}
	for _, task := range s.all {
		for _, step := range task.steps {
			if step.tool == kind.File.Prefix+kind.Lookup.Tool {
				found, _, _ := kind.Lookup.ReadResult(kind.Lookup.First(""), step.result) // A failed call names nothing.
				entries = append(entries, found...)
			}
		}
	}
	return entries
}
