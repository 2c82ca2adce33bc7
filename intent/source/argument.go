package source

import (
	"slices"

	"github.com/remit/remit/grants/catalog"
)

// Needed reports whether every call must give the argument.
func Needed(a *catalog.Argument) bool { return a.Required && !a.Optional && a.Default == nil }

// Numeric reports whether the argument takes numbers and no text.
func Numeric(a *catalog.Argument) bool {
	return !slices.Contains(a.Types, "string") && (slices.Contains(a.Types, "integer") || slices.Contains(a.Types, "number"))
}

// Choices gives the values that the catalog lists for an argument. They need not stand in the source.
func Choices(a *catalog.Argument) (values []string) {
	for _, s := range a.Enum {
		values = Collect(values, s.Text)
	}
	if slices.Contains(a.Types, "boolean") {
		values = Collect(values, "true", "false")
	}
	return values
}
