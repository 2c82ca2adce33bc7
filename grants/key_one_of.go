package grants

import (
	"cmp"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// oneOfKey is `one_of`, which admits the values that it lists.
type oneOfKey struct{}

func (oneOfKey) width(b *Bounds) Width { return widthIf(len(b.OneOf) > 0, ListedValues) }

func (oneOfKey) validate(*Bounds, *catalog.Argument, *catalog.Catalog) error { return nil }

func (oneOfKey) grant(proposed *Bounds, granted *Constraint, ad argumentAdmission) {
	for _, s := range proposed.OneOf {
		granted.list(ad.argument.Kind, ad.underCeiling(s)...)
	}
}

func (oneOfKey) admits(c *Constraint, v value, m *matching) bool {
	return c.indexOf(m.argument, v) >= 0
}

func (oneOfKey) words(c *Constraint, _ *catalog.Argument, _ wording) []phrase {
	return listedValues(c.OneOf, c.Resolved)
}

// indexOf gives the index in OneOf of the entry that names a value, or -1.
func (c *Constraint) indexOf(a *catalog.Argument, v value) int {
	format := a.Format()
	if !v.sound {
		format = canon.Exact
	}
	text := a.Kind.Fold(v.Text)
	return slices.IndexFunc(c.OneOf, func(granted canon.Scalar) bool {
		// The number 1.10 is the number 1.1, although the two texts differ.
		return format.Same(a.Kind.Fold(granted.Text), text) || v.relative != "" && granted.Text == v.relative ||
			v.Bare && granted.Bare && granted.AsNumber().Text == v.Text
	})
}

// listedValues words each id, after its name if it has one.
func listedValues(ids []canon.Scalar, names []catalog.Entry) []phrase {
	nameOf := map[string]string{}
	for _, entry := range slices.Backward(names) {
		nameOf[entry.ID.Text] = entry.Name
	}
	phrases := make([]phrase, len(ids))
	for i, id := range ids {
		phrases[i] = namedValue(cmp.Or(nameOf[id.Text], id.Text), id.Text)
	}
	return phrases
}

func namedValue(name, id string) phrase {
	if name == id {
		return literal(id)
	}
	return say(literal(name), " (", quote(id), ")")
}

// underCeiling gives the canonical values of a scalar that the ceiling admits, and refuses the rest.
// A value that lies within other arguments is judged on the call, which gives those.
func (ad argumentAdmission) underCeiling(s canon.Scalar) (kept []canon.Scalar) {
	a := ad.argument
	s = asArgumentTakes(a, s)
	if a.Role == catalog.Content {
		return []canon.Scalar{s}
	}
	for _, v := range valuesOf(a.Read(s.Text)) {
		v.Bare = s.Bare && v.Text == s.Text
		if len(a.Within) > 0 || ad.passesCeiling(v) {
			kept = append(kept, v.Scalar)
		}
	}
	return kept
}

func (ad argumentAdmission) passesCeiling(v value) bool {
	v.followLinks(ad.Disk, ad.argument)
	why, err := ad.Ceiling.forbidsValue(ad.argument, v, ad.Environment)
	if err != nil {
		why = err.Error()
	}
	if why != "" {
		ad.refuse(why)
	}
	return why == ""
}

// asArgumentTakes decides what a number such as 1.10 stands for: the number 1.1 where
// the argument takes numbers, and that very text where it takes only text.
func asArgumentTakes(a *catalog.Argument, s canon.Scalar) canon.Scalar {
	takesText := slices.Contains(a.Types, "string")
	switch {
	case s.AsNumber() == s:
		return s
	case a.Role == catalog.Amount || len(a.Types) > 0 && !takesText:
		return s.AsNumber()
	case len(a.Types) == 1:
		return canon.Scalar{Text: s.Text}
	default:
		return s
	}
}
