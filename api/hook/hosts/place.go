package hosts

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxAlternatives bounds the patterns that a glob's braces are expanded to.
const maxAlternatives = 256

// place is where a call runs.
type place struct {
	folder, home string
	// readings gives each path that the host may make of a written one. Nil leaves it as written.
	readings func(at place, written string) []string
}

// placeOf takes the home folder from the hook's variables, or else from the service, which runs as the same user.
func placeOf(folder string, variables map[string]string, readings func(place, string) []string) (place, error) {
	at := place{folder: path.Clean(folder), home: variables["HOME"], readings: readings}
	if !path.IsAbs(folder) {
		return at, errors.New("it names no folder that the agent works in")
	}
	if path.IsAbs(at.home) {
		return at, nil
	}
	var err error
	at.home, err = os.UserHomeDir()
	return at, err
}

func (at place) in(folder string) place {
	at.folder = folder
	return at
}

// absolute leaves each .. in place.
func (at place) absolute(written string) string {
	if path.IsAbs(written) {
		return written
	}
	return at.folder + "/" + written
}

// resolve gives the absolute paths that a written one may reach. Nearly always there is one.
func (at place) resolve(written string) (paths []string) {
	readings := []string{written}
	if at.readings != nil {
		readings = at.readings(at, written)
	}
	for _, reading := range readings {
		full := at.absolute(reading)
		paths = append(paths, path.Clean(full))
		if other, differs := pastLinks(full); differs {
			paths = append(paths, other)
		}
	}
	return slices.Compact(paths)
}

// pastLinks gives where the system takes a path whose .. follows a link, if tidying its text leads elsewhere.
func pastLinks(full string) (other string, differs bool) {
	before, rest, climbs := strings.CutLast(full+"/", "/../")
	if !climbs {
		return "", false
	}
	followed, err := filepath.EvalSymlinks(before + "/..")
	tidied, _ := filepath.EvalSymlinks(path.Clean(before + "/..")) // One that does not exist differs.
	return path.Join(followed, rest), err == nil && followed != tidied
}

// withHome reads a path as a host that expands ~ does.
func withHome(at place, written string) []string {
	if written == "~" || strings.HasPrefix(written, "~/") {
		return []string{at.home + written[1:]}
	}
	return []string{written}
}

// unquoter undoes the ways in which a glob can spell a dot.
var unquoter = strings.NewReplacer(`\`, "", "[", "", "]", "", "@(", "", "(", "", ")", "")

// roots gives the paths at or below which all matches of a glob lie. Where that cannot be told, it is the disk's root.
func (at place) roots(glob string) (roots []string) {
	patterns, bounded := alternatives(glob)
	if !bounded {
		return []string{"/"}
	}
	for _, pattern := range patterns {
		fixed, rest := doublestar.SplitPattern(pattern)
		if !strings.ContainsAny(rest, `*?[{(\`) {
			fixed, rest = fixed+"/"+rest, ""
		}
		if slices.Contains(strings.Split(unquoter.Replace(rest), "/"), "..") {
			return []string{"/"}
		}
		// Some libraries take a group in parentheses for a pattern, and some for a name.
		if before, _, hasGroup := strings.Cut(fixed, "("); hasGroup {
			roots = append(roots, at.resolve(path.Dir(before))...)
		}
		roots = append(roots, at.resolve(unescape(fixed))...)
	}
	return roots
}

// unescape drops the backslashes that quote a glob's characters.
func unescape(fixed string) string { return strings.ReplaceAll(fixed, `\`, "") }

// alternatives expands a glob's braces, the innermost first.
func alternatives(glob string) (patterns []string, bounded bool) {
	pending := []string{glob}
	for steps := 0; len(pending) > 0; steps++ {
		if steps+len(pending) > maxAlternatives {
			return nil, false
		}
		pattern := pending[0]
		pending = pending[1:]
		before, rest, opens := strings.CutLast(pattern, "{")
		choices, after, closes := strings.Cut(rest, "}")
		switch {
		case !opens:
			patterns = append(patterns, pattern)
		case !closes:
			return nil, false
		default:
			for choice := range strings.SplitSeq(choices, ",") {
				pending = append(pending, before+choice+after)
			}
		}
	}
	return patterns, true
}
