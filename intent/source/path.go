package source

import (
	"path"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// pathJoiners make a name a part of a longer path.
const pathJoiners = "/~"

// Bases gives the folders that a kind's relative paths may start from, the likeliest first.
func (s *Source) Bases(kind *catalog.Kind) (bases []string) {
	if s.workspace != "" && kind.OnLocalDisk() {
		bases = append(bases, s.workspace)
	}
	if kind.Root != "" {
		bases = Collect(bases, kind.Root)
	}
	return bases
}

// IsUnnamedBase reports whether a folder is a whole workspace or root that the user did not name.
func (s *Source) IsUnnamedBase(kind *catalog.Kind, folder string) bool {
	_, byPath := s.messages.find(folder, pathJoiners)
	_, byName := s.messages.find(path.Base(folder), pathJoiners)
	return slices.Contains(s.Bases(kind), folder) && !byPath && !byName
}

// Path gives the spellings of a path that stands in the source, of which the last is absolute
// if it can be. The path may join pieces that each stand whole, as a folder and a name do.
// "." is the first of [Source.Bases].
func (s *Source) Path(kind *catalog.Kind, value string) []string {
	return s.path(kind, value, pathJoiners)
}

// PathPart is [Source.Path] for a path that may be only a part of a typed one, such as its folder.
func (s *Source) PathPart(kind *catalog.Kind, value string) []string { return s.path(kind, value, "") }

func (s *Source) path(kind *catalog.Kind, value, joiners string) []string {
	if !kind.Read(value).Sound {
		return nil
	}
	bases := s.Bases(kind)
	if !strings.Contains(value, "://") {
		value = path.Clean(value)
	}
	switch {
	case value == ".":
		return bases[:min(1, len(bases))]
	case slices.Contains(bases, value):
		return []string{value}
	}
	typed, ok := s.pieces(value, joiners)
	if ok {
		return spellings(kind, bases, typed)
	}
	for _, base := range bases {
		relative, inside := strings.CutPrefix(value, strings.TrimSuffix(base, "/")+"/")
		typed, ok = s.pieces(relative, joiners)
		if inside && ok {
			return spellings(kind, []string{base}, typed)
		}
	}
	return nil
}

// pieces finds a path from the left, taking the longest piece that stands in the text each time.
func (s *Source) pieces(value, joiners string) (string, bool) {
	var found []string
	for end := len(value); end > 0; {
		typed, ok := s.find(value[:end], joiners)
		if !ok {
			typed, ok = s.find("./"+value[:end], joiners)
			typed = strings.TrimPrefix(typed, "./")
		}
		if !ok {
			end = strings.LastIndex(value[:end], "/")
			continue
		}
		found = append(found, typed)
		if end == len(value) {
			return strings.Join(found, "/"), value != "/" || len(found) > 1
		}
		value = value[end+1:]
		end = len(value)
	}
	return "", false
}

// spellings keeps a relative path only where the catalog cannot resolve it.
func spellings(kind *catalog.Kind, bases []string, typed string) []string {
	if canon.IsPlaced(typed) || typed[0] == '~' || len(bases) == 0 {
		return []string{typed}
	}
	full := path.Join(bases[0], typed)
	switch {
	case !canon.Path.Under(bases[0], full):
		return []string{typed}
	case kind.Root != "":
		return []string{full}
	default:
		return []string{typed, full}
	}
}
