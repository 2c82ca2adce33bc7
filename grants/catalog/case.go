package catalog

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
)

// Case says whether a service tells two ids apart by their letter case.
type Case string

// The choices. The zero value is as CaseSensitive.
const (
	CaseSensitive   Case = "sensitive"
	CaseInsensitive Case = "insensitive"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Case) UnmarshalText(text []byte) error {
	return choose(c, text, "a choice of case", CaseSensitive, CaseInsensitive)
}

var wholeValue = canon.Folding{true}

// IgnoresCase reports whether the catalog says that letter case does not count in the kind, which may be nil.
func (k *Kind) IgnoresCase() bool { return k != nil && k.Case == CaseInsensitive }

// Fold gives the form in which a value of the kind compares, apart from its scope. It is never shown or sent.
func (k *Kind) Fold(text string) string {
	if !k.IgnoresCase() {
		return text
	}
	return wholeValue.Fold(text)
}

// FoldID is [Kind.Fold] for the id of a name, which may start with its scope.
func (k *Kind) FoldID(id string) string {
	if k != nil && k.inCaseSensitiveScope && strings.Contains(id, "/") {
		return id
	}
	return k.Fold(id)
}

// Folding says how the argument's values compare once they are joined to their scope.
func (a *Argument) Folding() canon.Folding {
	if len(a.Within) == 0 && a.Kind.IgnoresCase() {
		return wholeValue
	}
	return a.scopedFolding
}

// linkCase works out the folding of an argument that lies within others. Each part follows its own kind.
func (a *Argument) linkCase(t *Tool) {
	var folding canon.Folding
	for _, name := range a.Within {
		folding = append(folding, t.Arguments[name].Kind.IgnoresCase())
	}
	if slices.Contains(folding, false) {
		a.Kind.inCaseSensitiveScope = true
	}
	folding = append(folding, a.Kind.IgnoresCase())
	if slices.Contains(folding, true) {
		a.scopedFolding = folding
	}
}
