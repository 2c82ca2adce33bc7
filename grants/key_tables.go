package grants

import (
	"errors"
	"slices"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/query"
)

// tablesKey is `tables`. It admits a SELECT that reads only tables whose names hold one of some terms.
type tablesKey struct{}

func (tablesKey) width(b *Bounds) Width { return widthIf(len(b.Tables) > 0, RangeOfValues) }

func (tablesKey) validate(b *Bounds, a *catalog.Argument, _ *catalog.Catalog) error {
	if len(b.Tables) > 0 && (a.Query() != catalog.Code || slices.ContainsFunc(b.Tables, lacksWords)) {
		return errors.New("tables needs words, and an argument that the catalog takes for code")
	}
	return nil
}

func (tablesKey) grant(proposed *Bounds, granted *Constraint, _ argumentAdmission) {
	granted.Tables = proposed.Tables
}

func (tablesKey) admits(c *Constraint, v value, _ *matching) bool {
	if len(c.Tables) == 0 {
		return false
	}
	tables, readable := query.Tables(v.Text)
	return readable && !slices.ContainsFunc(tables, func(table string) bool { return !mentionsAny(table, c.Tables) })
}

func (tablesKey) words(c *Constraint, _ *catalog.Argument, _ wording) []phrase {
	return []phrase{say("on any table whose name mentions ", join(literals(c.Tables), "or"))}
}
