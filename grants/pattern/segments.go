package pattern

import (
	"slices"
	"strings"
)

// anyDepth is the segment that stands for any number of segments, or none.
const anyDepth = "**"

// segments is a pattern for the parts of a path.
type segments []string

// split gives the parts of a path that name something.
func split(path string) []string {
	return slices.DeleteFunc(strings.Split(path, "/"), func(part string) bool { return part == "" || part == "." })
}

// reach says how far the parts of a path can take the pattern: element i of the
// result is true when the pattern's first i segments match all of them.
func (s segments) reach(parts []string) []bool {
	reached, next := make([]bool, len(s)+1), make([]bool, len(s)+1)
	reached[0] = true
	s.skipAnyDepth(reached)
	for _, part := range parts {
		clear(next)
		for i, glob := range s {
			if glob == anyDepth {
				next[i] = next[i] || reached[i]
			} else if reached[i] && matchName(glob, part) {
				next[i+1] = true
			}
		}
		s.skipAnyDepth(next)
		reached, next = next, reached
	}
	return reached
}

// skipAnyDepth lets each ** match no segment.
func (s segments) skipAnyDepth(reached []bool) {
	for i, glob := range s {
		if glob == anyDepth && reached[i] {
			reached[i+1] = true
		}
	}
}

func (s segments) match(parts []string) bool { return s.reach(parts)[len(s)] }

// andBelow makes a pattern that names a folder match all that is in it.
func (s segments) andBelow() segments {
	if len(s) > 0 && s[len(s)-1] == anyDepth {
		return s
	}
	return append(slices.Clip(s), anyDepth)
}

// namesFolder reports whether the writer of an allowance meant all that is below
// its last part: that part is a literal, or is followed by a slash.
func namesFolder(text string) bool {
	return strings.HasSuffix(text, "/") || !HasWildcard(text)
}
