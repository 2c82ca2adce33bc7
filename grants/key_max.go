package grants

import (
	"errors"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// maxKey is `max`, which bounds the total of an argument's amounts.
type maxKey struct{}

func (maxKey) width(b *Bounds) Width { return widthIf(b.Max != nil, RangeOfValues) }

func (maxKey) validate(b *Bounds, a *catalog.Argument, _ *catalog.Catalog) error {
	switch {
	case b.Max != nil && a.Role != catalog.Amount:
		return errors.New("max needs an argument with the role amount")
	case b.Max != nil && !isAmount(b.Max.Text):
		return errors.New("max must be a number from 0 up")
	default:
		return nil
	}
}

func (maxKey) grant(proposed *Bounds, granted *Constraint, _ argumentAdmission) {
	if proposed.Max != nil {
		most, _ := canon.ParseAmount(proposed.Max.Text) // It has been validated.
		granted.Max = &canon.Scalar{Text: string(most), Bare: true}
	}
}

// admits is false because amounts are judged together, by [Constraint.allowsAmounts].
func (maxKey) admits(*Constraint, value, *matching) bool { return false }

func (maxKey) words(c *Constraint, a *catalog.Argument, _ wording) []phrase {
	return []phrase{upTo(literal(c.Max.Text), a)}
}

// upTo words a bound on amounts. Where a call can give several, it is on their total.
func upTo(most phrase, a *catalog.Argument) phrase {
	if a.List {
		return say("up to ", most, " in all each time")
	}
	return say("up to ", most, " each time")
}
