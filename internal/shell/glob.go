package shell

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

var (
	escaped  = regexp.MustCompile(`(?s)\\.`)
	wildcard = regexp.MustCompile(`[*?]|\[.*\]`)
	// oddGlob matches what depends on the shell or the locale: **, a match of "..", and most classes.
	oddGlob = regexp.MustCompile(`\*\*|(^|/)\.[*?\[]|\[[\^\]]|\[[:=.]|\[[^\]]*([^\d]-|-[^\d])[^\]]*\]|[*?\]].*/\.\.(/|$)`)
)

func isGlob(pattern string) bool {
	return strings.ContainsAny(pattern, "*?[") && wildcard.MatchString(escaped.ReplaceAllString(pattern, "_"))
}

// addMatches adds the arguments that a pattern stands for. One that matches nothing stands for itself.
func (j *judge) addMatches(pattern string, c *command) bool {
	var matches []string
	if isGlob(pattern) {
		var ok bool
		if matches, ok = j.glob(pattern, c.folder); !ok || len(c.args) == 0 {
			return false
		}
	}
	if len(matches) == 0 {
		matches = []string{unescape(pattern, "")}
	} else if len(matches) > 1 {
		c.unordered = append(c.unordered, matches...)
	}
	c.args = append(c.args, matches...)
	return true
}

// glob expands a pattern on the disk, and notes the listing that this is.
func (j *judge) glob(pattern, folder string) ([]string, bool) {
	if len(pattern) > maxPathBytes || oddGlob.MatchString(pattern) || strings.Contains(pattern, `\/`) || strings.Contains(pattern, `\.`) {
		return nil, false
	}
	segments := strings.SplitAfter(pattern, "/")
	first := slices.IndexFunc(segments, isGlob)
	if first < 0 {
		return nil, false
	}
	matches := []string{unescape(strings.Join(segments[:first], ""), "")}
	for _, segment := range segments[first:] {
		var next []string
		for _, prefix := range matches {
			names, ok := j.matchesIn(folder, prefix, segment)
			if next = append(next, names...); !ok || len(next) > maxWords {
				return nil, false
			}
		}
		matches = next
	}
	// The order of a glob's matches depends on the locale, so none may be a flag.
	return matches, !slices.ContainsFunc(matches, func(match string) bool { return strings.HasPrefix(match, "-") })
}

// matchesIn extends a path by each name that one segment of a pattern matches.
func (j *judge) matchesIn(folder, prefix, segment string) (matches []string, ok bool) {
	pattern, wantsFolder := strings.CutSuffix(segment, "/")
	if pattern == "" || pattern == "." {
		return []string{prefix + segment}, true
	}
	dir, ok := j.tree.resolve(folder, prefix+".")
	if !ok || j.tree.unsettled || j.tree.namesChangeIn(dir) {
		return nil, false
	}
	names := []string{unescape(pattern, "")}
	if isGlob(pattern) {
		if names, ok = j.namesLike(dir, pattern); !ok {
			return nil, false
		}
	}
	for _, name := range names {
		entry := path.Join(dir, name)
		switch {
		case wantsFolder && j.tree.isFolder(entry):
			matches = append(matches, prefix+name+"/")
		case !wantsFolder && j.tree.exists(entry):
			matches = append(matches, prefix+name)
		}
	}
	return matches, true
}

func (j *judge) namesLike(dir, pattern string) (names []string, ok bool) {
	if !j.tree.isFolder(dir) {
		return nil, true
	}
	j.calls = append(j.calls, workspace.Call{Tool: workspace.ListFiles, Paths: []string{dir}})
	entries, err := fs.ReadDir(j.tree.root, inRoot(dir))
	if err != nil || !j.tree.spend(len(entries)) || strings.Contains(pattern, `\[!`) {
		return nil, false
	}
	pattern = strings.ReplaceAll(pattern, "[!", "[^")
	countsCharacters := strings.ContainsAny(pattern, "?[")
	for _, entry := range entries {
		name := entry.Name()
		matches, err := path.Match(pattern, name)
		// What one character is depends on the locale.
		if err != nil || countsCharacters && len(name) != len([]rune(name)) {
			return nil, false
		}
		if matches && (name[0] != '.' || pattern[0] == '.') {
			names = append(names, name)
		}
	}
	return names, true
}
