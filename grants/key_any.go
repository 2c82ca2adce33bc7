package grants

import (
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
)

// anyKey is `any`, which admits every value.
type anyKey struct{}

func (anyKey) width(b *Bounds) Width { return widthIf(b.Any, AnyValue) }

func (anyKey) validate(*Bounds, *catalog.Argument, *catalog.Catalog) error { return nil }

func (anyKey) grant(proposed *Bounds, granted *Constraint, _ argumentAdmission) {
	granted.Any = proposed.Any
}

func (anyKey) admits(c *Constraint, _ value, _ *matching) bool { return c.Any }

func (anyKey) words(_ *Constraint, a *catalog.Argument, _ wording) []phrase {
	return []phrase{stress("any " + english.Noun(a))}
}

// absentKey is `absent`, which lets a call leave the argument out and admits no value.
type absentKey struct{}

func (absentKey) width(b *Bounds) Width { return widthIf(b.Absent, NoValue) }

func (absentKey) validate(*Bounds, *catalog.Argument, *catalog.Catalog) error { return nil }

func (absentKey) grant(proposed *Bounds, granted *Constraint, _ argumentAdmission) {
	granted.Absent = proposed.Absent
}

func (absentKey) admits(*Constraint, value, *matching) bool { return false }

func (absentKey) words(*Constraint, *catalog.Argument, wording) []phrase { return nil }
