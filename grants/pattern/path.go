package pattern

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
)

// Path is a pattern for paths: a literal folder, and a pattern for what is below it.
type Path struct {
	sense Sense
	// bases holds the literal folder, and then any other spelling of it. A pattern
	// with no base applies from the start of every path.
	bases []string
	rest  segments
	// anywhere applies rest to the paths that are outside the bases too.
	anywhere bool
}

// unknownRoot is the base of a pattern for relative paths whose root is not known.
const unknownRoot = "."

func compilePath(text string, s Setting) ([]Pattern, error) {
	inHome := text == "~" || strings.HasPrefix(text, "~/")
	switch {
	case slices.Contains(split(text), ".."):
		return nil, errors.New(`it has ".."; write the folder's own path, such as /srv/docs/**`)
	case strings.HasPrefix(text, "$") && strings.Contains(text, "/"):
		return nil, errVariable
	case strings.HasPrefix(strings.ToLower(text), "file:"):
		return nil, errors.New("it is a URL; write the path alone, such as /srv/docs/**")
	case inHome && s.Home == "" || !inHome && strings.HasPrefix(text, "~") && strings.Contains(text, "/"):
		return nil, errors.New("that home folder is not known; write its path, such as /home/ann/.ssh/**")
	case inHome:
		return []Pattern{placedPath(s.Home+text[1:], s.Sense), placedPath(text, s.Sense)}, nil
	case canon.IsPlaced(text):
		return []Pattern{placedPath(text, s.Sense)}, nil
	default:
		return []Pattern{relativePath(text, s)}, nil
	}
}

func placedPath(text string, sense Sense) Path {
	base := text
	if wildcard := strings.IndexAny(text, "*?["); wildcard >= 0 {
		base = text[:strings.LastIndexByte(text[:wildcard], '/')+1]
	}
	return newPath(text, canon.Path.Read(base).Values[0], split(text[len(base):]), sense)
}

// relativePath reads a denial as applying at any depth. It reads an allowance from
// the root, unless that is a pattern for names such as *.md.
func relativePath(text string, s Setting) Path {
	parts := split(text)
	if len(parts) > 0 && parts[0] == anyDepth {
		p := newPath(text, "", parts, s.Sense)
		p.anywhere = true
		return p
	}
	anyFolder := s.Sense == Deny || HasWildcard(text) && !strings.Contains(text, "/")
	if anyFolder {
		parts = slices.Insert(parts, 0, anyDepth)
	}
	base := s.Root
	if base == "" && !anyFolder {
		base = unknownRoot
	}
	p := newPath(text, base, parts, s.Sense)
	p.anywhere = s.Sense == Deny || base == ""
	return p
}

func newPath(text, base string, rest segments, sense Sense) Path {
	p := Path{sense: sense}
	if base != "" {
		p.bases = []string{base}
	}
	for _, glob := range rest {
		p.rest = append(p.rest, p.fold(glob))
	}
	if sense == Deny || namesFolder(text) {
		p.rest = p.rest.andBelow()
	}
	return p
}

func (p Path) fold(text string) string {
	if p.sense == Deny {
		return fold(text)
	}
	return text
}

// Base gives the absolute folder or file that the pattern starts from, or "".
func (p Path) Base() string {
	if len(p.bases) == 0 || !path.IsAbs(p.bases[0]) {
		return ""
	}
	return p.bases[0]
}

// AlsoAt gives the pattern with another spelling of its base, such as where a link leads.
func (p Path) AlsoAt(base string) Path {
	p.bases = append(slices.Clip(p.bases), base)
	return p
}

// Matches implements [Pattern]. A denial also matches a relative path that could
// be anywhere, and so could be the denied one.
func (p Path) Matches(value string) bool {
	if !canon.IsPlaced(value) {
		leavesRoot := value[0] == '~' || strings.HasPrefix(value+"/", "../")
		if p.sense == Deny && (leavesRoot || !p.anywhere) {
			return true
		}
		if leavesRoot && (p.anywhere || p.bases[0][0] != '~') {
			return false
		}
	}
	parts, within := p.below(value)
	return within && p.rest.match(parts)
}

// below gives the parts of a path that the pattern's rest applies to.
func (p Path) below(value string) (parts []string, within bool) {
	value = p.fold(value)
	if p.sense == Deny && strings.Contains(value, "//") {
		// An object store may or may not tell a//b from a/b.
		scheme, key, _ := strings.Cut(value, "://")
		value = scheme + "://" + strings.Join(split(key), "/")
	}
	for _, base := range p.bases {
		if base == unknownRoot {
			return split(value), !canon.IsPlaced(value)
		}
		tail, found := strings.CutPrefix(value+"/", strings.TrimSuffix(p.fold(base), "/")+"/")
		if found {
			return split(tail), true
		}
	}
	return split(value), p.anywhere
}

// Names reports whether the pattern itself names a folder as lying on the way to
// what it matches, as /srv/app/keys/** names /srv/app.
func (p Path) Names(folder string) bool {
	return p.leadsThrough(folder, func(next int) bool { return next > 0 && !HasWildcard(p.rest[next-1]) })
}

// MayLieBelow reports whether the pattern could match anything below a folder.
func (p Path) MayLieBelow(folder string) bool {
	return p.leadsThrough(folder, func(int) bool { return true })
}

// DependsOn reports whether something below a folder could match the pattern only
// because of where that folder is.
func (p Path) DependsOn(folder string) bool {
	return p.leadsThrough(folder, func(next int) bool { return !p.anywhere || next > 1 })
}

// leadsThrough reports whether a folder holds the base, or takes the pattern to a
// segment that counts.
func (p Path) leadsThrough(folder string, counts func(next int) bool) bool {
	holdsBase := func(base string) bool { return canon.Path.Under(p.fold(folder), p.fold(base)) }
	if !p.anywhere && slices.ContainsFunc(p.bases, holdsBase) {
		return true
	}
	parts, within := p.below(folder)
	if !within {
		return false
	}
	for next, reached := range p.rest.reach(parts) {
		if reached && next < len(p.rest) && counts(next) {
			return true
		}
	}
	return false
}
