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
	for _, root := range proposed.Under {
		granted.Under = append(granted.Under, ad.argument.Read(root).Values...)
	}
}

// admits also requires that no link leads the value out of the root.
func (underKey) admits(c *Constraint, v value, m *matching) bool {
	return v.sound && slices.ContainsFunc(c.Under, func(root string) bool {
		return m.argument.Format().Under(root, v.Text) && v.staysIn(root)
	})
}

func (underKey) words(c *Constraint, a *catalog.Argument, _ wording) (phrases []phrase) {
	for _, root := range c.Under {
		phrases = append(phrases, say("any ", english.Noun(a), " under ", literal(root)))
	}
	return phrases
}
