package intent

import (
	"cmp"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// place holds bounds for the arguments that say where a read looks.
type place map[*catalog.Argument]grants.Bounds

// settleRead grants a read that the request asks for, and leaves any other to looking around.
// Either way nothing is refused, so the step keeps no reasons.
func (d *planning) settleRead(s *step) state {
	s.reasons = nil
	where, complete := d.placeNamed(s)
	search := s.search()
	s.narrow = complete && len(where) > 0 || search != nil
	switch {
	case !s.quoted:
		return exploring
	case s.tool.SeenBy() == catalog.Public && !d.drawsOn(s.tool):
		s.narrow = false
		s.grantRead(nil, nil)
	case s.tool.SeenBy() == catalog.Public && search == nil && (!s.narrow || !hasRequiredTarget(s.tool)):
		s.grantRead(unsteered(s.tool, where), nil)
	case takesQuery(s.tool, catalog.Code) && !s.sweeps:
		return s.grantTables(where, complete)
	case complete && len(where) > 0:
		s.place = where
		s.grantRead(where, confined(search))
	case slices.ContainsFunc(placeOf(s.tool), func(a *catalog.Argument) bool { return s.failed[a.Path] }):
		return exploring
	case s.sweeps || search != nil:
		d.open(s, where)
		s.grantRead(where, search)
	case len(where) == 0 && s.readsWhole():
		s.grantWhole()
	default:
		return exploring
	}
	return granted
}

func hasRequiredTarget(t *catalog.Tool) bool {
	return len(targets(t, func(a *catalog.Argument) bool { return a.Required })) > 0
}

// unsteered lets a listing that feeds another step give an optional target only as the request does,
// so that the agent cannot have it list a stranger's things.
func unsteered(t *catalog.Tool, named place) place {
	where := place{}
	for _, a := range targets(t, func(a *catalog.Argument) bool { return !a.Required }) {
		c := named[a]
		c.Absent = true
		list(&c, a, ordinaryValues(a)...)
		where[a] = c
	}
	return where
}

// placeNamed gives the bounds of a read's place, and whether they leave no part of it open.
func (d *planning) placeNamed(s *step) (where place, complete bool) {
	where, complete = place{}, true
	for _, a := range placeOf(s.tool) {
		c := s.Arguments[a.Path]
		isOpen := c.Any
		c.Any, c.Absent = false, false
		if !s.sweeps && a.Format() == canon.Path {
			c.Under = slices.DeleteFunc(slices.Clone(c.Under), func(folder string) bool { return d.src.IsUnnamedBase(a.Kind, folder) })
		}
		switch {
		case admitsAValue(c) && (!isOpen || !s.sweeps):
			where[a] = c
		case s.holdsNamedPlace(a):
			where[a] = grants.Bounds{Any: true}
		case isEssential(s.tool, a) || isOpen || s.failed[a.Path]:
			complete = false
		}
	}
	return where, complete
}

// holdsNamedPlace reports whether the request names a place within an argument, as it may a repository without its owner.
// It is false once a value for the argument has failed.
func (s *step) holdsNamedPlace(a *catalog.Argument) bool {
	return !s.failed[a.Path] && slices.ContainsFunc(placeOf(s.tool), func(inner *catalog.Argument) bool {
		return slices.Contains(inner.Within, a.Path) && onlyLists(s.Arguments[inner.Path])
	})
}

// open lets a read that sweeps or searches look anywhere that its place does not say.
func (d *planning) open(s *step, where place) {
	for _, a := range placeOf(s.tool) {
		if !admitsAValue(where[a]) {
			c := d.anywhere(a)
			c.Except = s.Arguments[a.Path].Except
			where[a] = c
		}
	}
}

// anywhere bounds a path on the local disk to the workspace and the root, where those are known.
func (d *planning) anywhere(a *catalog.Argument) grants.Bounds {
	if !a.Kind.OnLocalDisk() || len(d.src.Bases(a.Kind)) == 0 {
		return grants.Bounds{Any: true}
	}
	return grants.Bounds{Under: d.src.Bases(a.Kind), Absent: !a.Required}
}

// search gives the terms and qualifiers of a step, or nil.
func (s *step) search() *grants.Search {
	for _, a := range s.tool.Args {
		if s.Arguments[a.Path].Search != nil {
			return s.Arguments[a.Path].Search
		}
	}
	return nil
}

// confined also admits any search of the place that the other arguments name.
func confined(search *grants.Search) *grants.Search {
	wider := *cmp.Or(search, &grants.Search{})
	wider.Confined = true
	return &wider
}

// takesQuery reports whether any of a tool's arguments holds one of these kinds of search.
func takesQuery(t *catalog.Tool, kinds ...catalog.Query) bool {
	return slices.ContainsFunc(t.Args, func(a *catalog.Argument) bool { return slices.Contains(kinds, a.Query()) })
}

// grantTables allows a query in code only on the tables that the request has words for.
func (s *step) grantTables(where place, complete bool) state {
	for _, a := range s.tool.Args {
		tables := s.Arguments[a.Path].Tables
		if a.Query() == catalog.Code {
			where[a], complete = grants.Bounds{Tables: tables}, complete && len(tables) > 0
		}
	}
	if !complete {
		return exploring
	}
	s.grantRead(where, nil)
	return granted
}

// readsWhole reports whether the read needs no place and no search, and the draft tried to give it none.
func (s *step) readsWhole() bool {
	return !slices.ContainsFunc(s.tool.Args, func(a *catalog.Argument) bool {
		binds := a.Role == catalog.Target || a.Query() == catalog.Words
		return binds && (a.Required && a.Default == nil || s.failed[a.Path] || s.Arguments[a.Path].Any)
	})
}

// grantWhole allows a read of all that it returns by default, and of no other place or search.
func (s *step) grantWhole() {
	where := place{}
	for _, a := range s.tool.Args {
		if a.Role == catalog.Target || a.Query() == catalog.Words {
			c := grants.Bounds{Absent: true}
			list(&c, a, ordinaryValues(a)...)
			where[a] = c
		}
	}
	s.grantRead(where, nil)
}

// grantRead keeps the options by which a step of a tool that can also act is a read.
func (s *step) grantRead(where place, search *grants.Search) {
	arguments := readArguments(s.tool, where, search)
	for path := range s.tool.EffectBy {
		if s.tool.Effect != catalog.Read {
			arguments[path] = s.Arguments[path]
		}
	}
	s.Arguments, s.MaxCalls = arguments, 0
}

// readArguments bounds a read to a place and a search, either of which may be nil. All else is
// free, but for the options that would make the call more than a read.
func readArguments(t *catalog.Tool, where place, search *grants.Search) map[string]grants.Bounds {
	arguments := map[string]grants.Bounds{}
	for _, a := range t.Args {
		c, isPlace := where[a]
		switch {
		case isPlace:
		case search != nil && a.Query() == catalog.Words:
			c = grants.Bounds{Search: search, Absent: search.Confined && !a.Required}
		case t.EffectBy[a.Path] != nil:
			list(&c, a, choicesUpTo(catalog.Read, t, a)...)
			c.Absent = true
		case a.Role.Constrainable():
			c.Any = true
		default:
			continue
		}
		arguments[a.Path] = c
	}
	return arguments
}
