package intent

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// addPlaces extends each place that a private read was asked for to the other reads of that place.
func (d *planning) addPlaces(reads *permissions) {
	for _, t := range d.ranked {
		if !t.ReadsPrivately(t.Effect) || takesQuery(t, catalog.Code) || t.Sensitive {
			continue
		}
		for _, s := range d.steps {
			if s.state != granted || !s.namesPlace() {
				continue
			}
			for _, arguments := range s.extendTo(t) {
				reads.addRead(grants.Proposed{Tool: t.Name, Arguments: arguments, Serves: s.Serves, Pasted: s.Pasted})
			}
		}
	}
}

// namesPlace is false for a sweep over what a listing returns, which asks only for its own kind of read.
func (s *step) namesPlace() bool {
	return len(s.place) > 0 && s.tool.SeenBy() != catalog.Public && (!s.sweeps || len(s.Sources()) == 0)
}

// extendTo gives the ways in which another read can be kept to a step's place: by its arguments, and by a qualifier.
func (s *step) extendTo(t *catalog.Tool) (ways []map[string]grants.Bounds) {
	where, fits := s.placeIn(t)
	if fits && t != s.tool {
		ways = append(ways, readArguments(t, where, confined(nil)))
	}
	if !takesQuery(t, catalog.Words) || hasRequiredTarget(t) || t.File != s.tool.File {
		return ways
	}
	qualifier := s.qualifier()
	if qualifier == "" {
		return ways
	}
	unplaced := place{}
	for _, a := range placeOf(t) {
		unplaced[a] = grants.Bounds{Absent: true}
	}
	return append(ways, readArguments(t, unplaced, &grants.Search{Qualifiers: []string{qualifier}}))
}

// placeIn gives a step's place in the arguments of another read, if that takes all of it and needs no more.
func (s *step) placeIn(t *catalog.Tool) (where place, fits bool) {
	where = place{}
	for _, a := range placeOf(t) {
		own := counterpart(a, t, s.tool)
		c, named := s.place[own]
		switch {
		case named && s.reaches(t, own, a):
			where[a] = c
		case isEssential(t, a):
			return nil, false
		}
	}
	return where, len(where) == len(s.place)
}

// reaches says whether the bounds of a step's own argument carry over to one of another read. Only a
// folder on the local disk does to another service, and a listed folder not to a read of all that is below it.
func (s *step) reaches(t *catalog.Tool, own, a *catalog.Argument) bool {
	c := s.place[own]
	if (len(c.Under) > 0 || c.Matching != nil) && len(c.OneOf) == 0 && own.Kind.OnLocalDisk() {
		return a.Kind.OnLocalDisk()
	}
	goesDeeper := a.Reach(catalog.Read) == catalog.ReachesAll && own.Reach(catalog.Read) != catalog.ReachesAll
	return t.File == s.tool.File && !goesDeeper
}

// qualifier spells a step's place as in repo:acme/web, if the service's searches speak of such a qualifier.
func (s *step) qualifier() string {
	outermostFirst := slices.SortedFunc(maps.Keys(s.place), func(a, b *catalog.Argument) int {
		return cmp.Or(len(a.Within)-len(b.Within), strings.Compare(a.Path, b.Path))
	})
	var parts []string
	key := ""
	for _, a := range outermostFirst {
		c := s.place[a]
		if !onlyLists(c) || len(c.OneOf) != 1 || a.Kind == nil || strings.ContainsAny(c.OneOf[0].Text, ` "`) {
			return ""
		}
		parts, key = append(parts, c.OneOf[0].Text), a.KindName+":"
	}
	for _, t := range s.tool.File.Tools {
		if slices.ContainsFunc(t.Args, func(a *catalog.Argument) bool {
			return a.Query() == catalog.Words && strings.Contains(a.Description, key)
		}) {
			return key + strings.Join(parts, "/")
		}
	}
	return ""
}

// addSurroundings adds the rest of the reads of each service in use: the public ones as they
// are, and the private ones as looking around.
func (d *planning) addSurroundings(reads *permissions, named []string) {
	inUse := d.servicesInUse(*reads, named)
	for _, t := range d.ranked {
		if len(*reads) >= 2*grants.MaxPermissions {
			return // More could not be granted, even if the task holds all that it can of these.
		}
		if t.Effect != catalog.Read || !inUse[t.File] {
			continue
		}
		p := grants.Proposed{Tool: t.Name, Arguments: readArguments(t, d.surroundings(t), nil)}
		if slices.ContainsFunc(*reads, func(asked grants.Proposed) bool { return isSame(asked, p) }) {
			continue
		}
		// A public read that feeds a step must not yield beyond its own bounds.
		p.Explore = t.SeenBy() != catalog.Public || d.drawsOn(t)
		reads.addRead(p)
	}
}

func (d *planning) servicesInUse(reads permissions, named []string) map[*catalog.File]bool {
	inUse := map[*catalog.File]bool{}
	for _, t := range d.ranked {
		hasStep := slices.ContainsFunc(d.steps, func(s *step) bool { return s.tool == t && s.quoted && !s.Pasted })
		hasRead := slices.ContainsFunc(reads, func(p grants.Proposed) bool { return p.Tool == t.Name && !p.Pasted })
		if hasStep || hasRead || slices.Contains(named, t.Name) || slices.Contains(named, t.File.Service()) {
			inUse[t.File] = true
		}
	}
	return inUse
}

// surroundings gives all that a read can look around in, less what the request rules out of any read.
func (d *planning) surroundings(t *catalog.Tool) place {
	where := place{}
	for _, a := range placeOf(t) {
		c := d.anywhere(a)
		for _, s := range d.steps {
			c.Except = union(c.Except, s.ruledOut(a))
		}
		where[a] = c
	}
	return where
}

// ruledOut gives the values of an argument's kind that a read must keep away from.
func (s *step) ruledOut(a *catalog.Argument) (values canon.List[string]) {
	if s.tool == nil || s.tool.Effect != catalog.Read {
		return nil
	}
	for _, own := range s.tool.Args {
		if isSameKind(a, own) {
			values = union(values, s.Arguments[own.Path].Except)
		}
	}
	return values
}
