package intent

import (
	"slices"

	"github.com/remit/remit/grants/catalog"
)

// placeOf gives the arguments that say where a read looks. Its other targets lie inside that place.
func placeOf(t *catalog.Tool) []*catalog.Argument {
	outer := enclosing(t)
	if len(outer) > 0 {
		return outer
	}
	required := targets(t, func(a *catalog.Argument) bool { return a.Required })
	standalone := targets(t, func(a *catalog.Argument) bool { return a.Required && isReadAlone(t.File, a) })
	switch {
	case len(standalone) > 0:
		return standalone
	case len(required) > 0:
		return required
	default:
		return targets(t, func(*catalog.Argument) bool { return true })
	}
}

// enclosing gives the targets that the catalog shows to hold others: those that values lie
// within, such as an owner and a repository, or else paths on the local disk.
func enclosing(t *catalog.Tool) []*catalog.Argument {
	scopes := targets(t, func(a *catalog.Argument) bool { return isScope(t.File, a) })
	isRequired := func(a *catalog.Argument) bool { return a.Required }
	// An optional scope beside a required id may be one that the server ignores.
	if slices.ContainsFunc(scopes, isRequired) || len(scopes) > 0 && len(targets(t, isRequired)) == 0 {
		return scopes
	}
	return targets(t, func(a *catalog.Argument) bool { return a.Required && a.Kind.OnLocalDisk() })
}

// isEssential reports whether a read has no place without the argument. A server may ignore an
// optional owner that comes without its repository.
func isEssential(t *catalog.Tool, a *catalog.Argument) bool {
	return a.Required || slices.Contains(enclosing(t), a)
}

func targets(t *catalog.Tool, keep func(*catalog.Argument) bool) []*catalog.Argument {
	return slices.DeleteFunc(slices.Clone(t.Args), func(a *catalog.Argument) bool { return a.Role != catalog.Target || !keep(a) })
}

// isScope reports whether other values lie within an argument's. Only the outer two levels count.
func isScope(file *catalog.File, a *catalog.Argument) bool {
	if a.Kind == nil || len(a.Within) > 1 {
		return false
	}
	for _, kind := range file.Kinds {
		for _, scope := range kind.Scopes {
			if slices.Contains(scope, a.Path) || slices.Contains(scope, a.KindName) {
				return true
			}
		}
	}
	return false
}

// isReadAlone reports whether some read needs nothing but a value of the argument's kind, as
// one does a channel and none a thread.
func isReadAlone(file *catalog.File, a *catalog.Argument) bool {
	return slices.ContainsFunc(file.Tools, func(t *catalog.Tool) bool {
		required := targets(t, func(b *catalog.Argument) bool { return b.Required })
		return t.Effect == catalog.Read && len(required) == 1 && isSameKind(a, required[0])
	})
}

// isPlaceKind reports whether a word names what some read of a service is bound to.
func isPlaceKind(file *catalog.File, word string) bool {
	return slices.ContainsFunc(file.Tools, func(t *catalog.Tool) bool {
		named := func(a *catalog.Argument) bool { return a.Required && (a.Path == word || a.KindName == word) }
		return t.Effect == catalog.Read && slices.ContainsFunc(placeOf(t), named)
	})
}

func isSameKind(a, b *catalog.Argument) bool {
	if a.Kind == nil || b.Kind == nil {
		return a.Kind == b.Kind && a.Path == b.Path
	}
	return a.Kind.Is(b.Kind)
}
