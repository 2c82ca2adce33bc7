package grants

import (
	"fmt"
	"os"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/pattern"
	"github.com/remit/remit/internal/located"
)

// valueLimit is one list of allow_values or deny_values, as it applies to one kind.
type valueLimit struct {
	kind  *catalog.Kind
	sense pattern.Sense
	// patterns match values, and names match what a directory calls them.
	patterns []pattern.Pattern
	names    []pattern.Name
}

// compileLimit reads a list of patterns for a kind. Its error is a [*located.Error].
func compileLimit(texts []canon.Scalar, kind *catalog.Kind, sense pattern.Sense) (*valueLimit, error) {
	limit := &valueLimit{kind: kind, sense: sense}
	home, _ := os.UserHomeDir() // Without one, a pattern that needs it is refused.
	for i, written := range texts {
		text, name := written.Text, pattern.CompileName(written.Text)
		compiled, err := pattern.Compile(text, pattern.Setting{Format: kind.Format, Sense: sense, Root: kind.Root, Home: home})
		switch {
		case err != nil && len(kind.Directory.Find(text)) == 0:
			return nil, located.Within(fmt.Errorf("%.80q is not a valid pattern: %w", text, err), i)
		case sense == pattern.Deny && kind.Format == canon.Exact && name.IsMarked() && pattern.HasWildcard(text) && kind.Lookup != nil && kind.Lookup.Searches():
			return nil, located.At([]any{i}, "%.80q cannot be kept, since the look-up of %s finds only whole names; list each name", text, kind.Name)
		}
		limit.patterns = append(limit.patterns, compiled...)
		// With a format, a wildcard is about the values: *@acme.com must not match a name that looks like an address.
		if kind.Format == canon.Exact || err != nil {
			limit.names = append(limit.names, name)
		}
	}
	return limit, nil
}

// passes reports whether a value is within the limit. One that cannot be read in
// just one way never is.
func (l *valueLimit) passes(a *catalog.Argument, v value, env Environment) (bool, error) {
	if !v.sound {
		return false, nil
	}
	if l.sense == pattern.Deny {
		denied, err := l.denies(v, env)
		return !denied, err
	}
	return l.allows(a, v, env)
}

// allows needs a path to be allowed both as it is written and where it leads.
func (l *valueLimit) allows(a *catalog.Argument, v value, env Environment) (bool, error) {
	text := v.scoped
	if l.kind.Format == canon.Path {
		text = v.Text // A pattern for paths starts at the root, and so cannot name a repository.
	}
	if !slices.ContainsFunc(l.patterns, func(p pattern.Pattern) bool { return pattern.Allows(p, text, a.Folding()) }) {
		return l.allowsByName(v, env)
	}
	return v.realPath() == "" || matchesAny(l.onDisk(env.Disk), v.realPath()), nil
}

func (l *valueLimit) denies(v value, env Environment) (bool, error) {
	if matchesAny(l.patterns, v.scoped) || v.scoped != v.Text && matchesAny(l.patterns, v.Text) {
		return true, nil
	}
	if v.place != nil {
		if denied, err := l.deniesPlace(v.place, env.Disk); denied || err != nil {
			return denied, err
		}
	}
	return l.deniesByName(v, env)
}

func matchesAny(patterns []pattern.Pattern, text string) bool {
	return slices.ContainsFunc(patterns, func(p pattern.Pattern) bool { return p.Matches(text) })
}
