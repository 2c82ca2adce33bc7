package grants

import (
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/pattern"
)

// allowsByName reports whether an id has a name that the limit allows. A task's context
// may name an id, but cannot rename what the catalog or the server knows: an
// orchestrator must not be able to raise the ceiling.
func (l *valueLimit) allowsByName(v value, env Environment) (bool, error) {
	if len(l.names) == 0 || !env.Context.Names(l.kind) {
		return false, nil
	}
	vouched, err := env.vouchedNames(l.kind, v.scoped)
	if err != nil || len(vouched) > 0 {
		return l.matchesAnyName(vouched), err
	}
	inContext := env.Context.Directory[l.kind.Name].NamesOf(l.kind, v.scoped)
	for _, name := range slices.Concat(l.literalNames(), inContext) {
		if !l.matchesAnyName([]string{name}) {
			continue
		}
		entries, err := env.vouchedEntries(l.kind, name)
		if err != nil {
			return false, err
		}
		if l.hasID(entries, v.scoped) || len(entries) == 0 && slices.Contains(inContext, name) {
			return true, nil
		}
	}
	return false, nil
}

// deniesByName reports whether a value is denied under another spelling: an id by any
// name that anyone has for it, and a name, which some services take too, by its id.
func (l *valueLimit) deniesByName(v value, env Environment) (bool, error) {
	if len(l.names) == 0 || !env.Context.Names(l.kind) {
		return false, nil
	}
	inContext := env.Context.Directory[l.kind.Name]
	vouched, err := env.vouchedNames(l.kind, v.Text)
	names := slices.Concat(vouched, inContext.NamesOf(l.kind, v.Text))
	if v.scoped != v.Text {
		names = append(names, env.Context.NamesOf(l.kind, v.scoped)...)
	}
	if l.matchesAnyName(names) {
		return true, nil
	}
	if err != nil || len(vouched) > 0 {
		return false, err
	}
	asName, err := env.vouchedEntries(l.kind, v.Text)
	if err != nil {
		return false, err
	}
	asName = append(asName, inContext.Find(v.Text)...)
	if slices.ContainsFunc(asName, func(e catalog.Entry) bool { return matchesAny(l.patterns, e.ID.Text) }) {
		return true, nil
	}
	return l.mayBeDeniedName(v, len(names)+len(asName) > 0, env)
}

// mayBeDeniedName resolves each denied name to see whether it is this value. When neither
// that name nor the value is known, nothing tells them apart, so the value is denied.
func (l *valueLimit) mayBeDeniedName(v value, known bool, env Environment) (bool, error) {
	for _, name := range l.names {
		var entries []catalog.Entry
		if !pattern.HasWildcard(name.Text) {
			vouched, err := env.vouchedEntries(l.kind, name.Text)
			if err != nil {
				return false, err
			}
			entries = slices.Concat(vouched, env.Context.Directory[l.kind.Name].Find(name.Text))
		}
		if l.hasID(entries, v.Text) || !known && name.IsMarked() && len(entries) == 0 {
			return true, nil
		}
	}
	return false, nil
}

func (l *valueLimit) matchesAnyName(names []string) bool {
	return slices.ContainsFunc(l.names, func(p pattern.Name) bool { return slices.ContainsFunc(names, p.Matches) })
}

func (l *valueLimit) literalNames() (names []string) {
	for _, name := range l.names {
		if !pattern.HasWildcard(name.Text) {
			names = append(names, name.Text)
		}
	}
	return names
}

// hasID compares ids as strictly as the limit's sense asks.
func (l *valueLimit) hasID(entries []catalog.Entry, id string) bool {
	return slices.ContainsFunc(entries, func(e catalog.Entry) bool {
		listed := l.kind.Read(e.ID.Text).Values[0]
		if l.sense == pattern.Deny {
			return pattern.Likeness(l.kind.Format, listed) == pattern.Likeness(l.kind.Format, id)
		}
		return l.kind.FoldID(listed) == l.kind.FoldID(id) || l.kind.Format == canon.Exact && e.ID.AsNumber().Text == id
	})
}
