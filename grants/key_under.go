package grants

import (
	"fmt"
	"slices"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
)

// underKey is `under`, which admits a path or a URL at or below a root.
type underKey struct{}

func (underKey) width(b *Bounds) Width { return widthIf(len(b.Under) > 0, RangeOfValues) }

func (underKey) validate(b *Bounds, a *catalog.Argument, _ *catalog.Catalog) error {
	for _, written := range b.Under {
		root := a.Read(written)
		if !root.Sound || !a.Format().Under(root.Values[0], root.Values[0]) {
			return fmt.Errorf("under needs a kind with the format path or url, and an absolute path or a URL without a query; got %.80q", written)
		}
	}
	return nil
}

func (underKey) grant(proposed *Bounds, granted *Constraint, ad argumentAdmission) {
	granted.Under = outermost(ad.argument, proposed.Under)
}

// outermost gives roots in canonical form, less those that another covers.
func outermost(a *catalog.Argument, written []string) (roots []string) {
	for _, text := range written {
		root := a.Read(text).Values[0]
		if slices.ContainsFunc(roots, func(outer string) bool { return a.Format().Under(outer, root) }) {
			continue
		}
		roots = slices.DeleteFunc(roots, func(inner string) bool { return a.Format().Under(root, inner) })
		roots = append(roots, root)
	}
	return roots
}

func (underKey) admits(c *Constraint, v value, m *matching) bool {
	return slices.ContainsFunc(c.Under, func(root string) bool { return liesUnder(m.argument, root, v) })
}

// liesUnder also requires that no link leads the value out of the root.
func liesUnder(a *catalog.Argument, root string, v value) bool {
	return v.sound && a.Format().Under(root, v.Text) && v.staysIn(root)
}

func (underKey) words(c *Constraint, a *catalog.Argument, _ wording) (phrases []phrase) {
	for _, root := range c.Under {
		phrases = append(phrases, say("any ", english.Noun(a), " under ", literal(root)))
	}
	return phrases
}
