package grants

import (
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Bounds says what one argument may hold, in the words of a plan. A value passes if any key admits it.
//
// To add a key, give it a field here and a [constraintKey] in [constraintKeys].
type Bounds struct {
	OneOf []canon.Scalar     `json:"one_of,omitempty"`
	Name  canon.List[string] `json:"name,omitempty"`
	From  canon.List[string] `json:"from,omitempty"`
	// Field picks one of the paths that From's tools yield.
	Field string `json:"field,omitempty"`
	// Where holds words that a yielded value's record must all contain.
	Where canon.List[string] `json:"where,omitempty"`
	// Percent scales a yielded amount, as for a tip of 15% or a rise to 110%.
	Percent  *canon.Scalar      `json:"percent,omitzero"`
	Under    canon.List[string] `json:"under,omitempty"`
	Matching *Matching          `json:"matching,omitzero"`
	// New admits a name that the task has created, and one that the call creates.
	New bool `json:"new,omitzero"`
	// NewUnder is New for the paths below some folders.
	NewUnder canon.List[string] `json:"new_under,omitempty"`
	Search   *Search            `json:"search,omitzero"`
	// Tables holds terms. Each table that a SELECT reads must have one in its name.
	Tables canon.List[string] `json:"tables,omitempty"`
	// Except holds values, and folders, that no other key admits.
	Except canon.List[string] `json:"except,omitempty"`
	Max    *canon.Scalar      `json:"max,omitzero"`
	In     *Container         `json:"in,omitzero"`
	Absent bool               `json:"absent,omitzero"`
	Any    bool               `json:"any,omitzero"`
}

// Constraint is [Bounds] once it has been admitted: its values are canonical and under
// the ceiling, and its names are resolved.
type Constraint struct {
	Bounds
	// Resolved gives each Name that has one id. OneOf holds that id too.
	Resolved []catalog.Entry `json:"resolved,omitempty"`
	// Candidates gives the matches of an ambiguous Name. None is admitted until
	// the approver chooses it.
	Candidates []catalog.Entry `json:"candidates,omitempty"`
}

// constraintKey is all that one key of [Bounds] means.
type constraintKey interface {
	// width is how wide the key makes some bounds, or [unused] when they do not have it.
	width(b *Bounds) Width
	// validate checks the key against the catalog, whether or not the bounds have it.
	validate(b *Bounds, a *catalog.Argument, cat *catalog.Catalog) error
	// grant puts the admitted form of the key into a constraint.
	grant(proposed *Bounds, granted *Constraint, ad argumentAdmission)
	// admits reports whether the key admits one value of a target, an option or content.
	admits(c *Constraint, v value, m *matching) bool
	// words gives a phrase for each way in which the key admits values.
	words(c *Constraint, a *catalog.Argument, w wording) []phrase
}

// constraintKeys has the keys in the order in which they are tried and worded. The one
// that asks OpenFGA comes last, so that it is asked only about what no other admits.
var constraintKeys = []constraintKey{anyKey{}, absentKey{}, oneOfKey{}, nameKey{}, underKey{}, matchingKey{}, newKey{}, searchKey{}, tablesKey{}, maxKey{}, fromKey{},
	exceptKey{}, inKey{}}

// Width is how much choice some bounds leave to the agent.
type Width int

// The widths, from the narrowest.
const (
	unused Width = iota
	// NoValue admits only leaving the argument out.
	NoValue
	// ListedValues admits the values that the plan spells out.
	ListedValues
	// YieldedValues admits what other tools return, so it is as wide as those are.
	YieldedValues
	// RangeOfValues admits all that lies in a folder, in a container or below an amount.
	RangeOfValues
	// AnyValue admits everything.
	AnyValue
)

// Width is that of the widest key.
func (b *Bounds) Width() (widest Width) {
	for _, key := range constraintKeys {
		widest = max(widest, key.width(b))
	}
	return widest
}

// widthIf gives a key's width when the bounds use it.
func widthIf(used bool, w Width) Width {
	if used {
		return w
	}
	return unused
}

// admitsUnlisted reports whether the constraint admits values that it does not list.
func (c Constraint) admitsUnlisted() bool { return c.Width() > ListedValues }

// admitsNoValue reports whether a call can satisfy the constraint only by leaving the argument out, if at all.
func (c Constraint) admitsNoValue() bool { return !c.admitsUnlisted() && len(c.OneOf) == 0 }

func (b Bounds) validate(a *catalog.Argument, cat *catalog.Catalog) error {
	switch {
	case a == nil:
		return errors.New("the tool has no such argument")
	case b.Width() == unused:
		return errors.New("the constraint is empty; use one_of, name, from, under, matching, new, new_under, search, tables, max, in, absent or any")
	case a.Role == catalog.Forbidden && b.Width() > NoValue:
		return errors.New("the catalog forbids this argument")
	case len(b.OneOf)+len(b.Name)+len(b.Under)+len(b.From)+len(b.Where)+len(b.NewUnder)+len(b.Except)+len(b.Tables) > MaxValues:
		return fmt.Errorf("the constraint has more than %d values", MaxValues)
	}
	for _, key := range constraintKeys {
		if err := key.validate(&b, a, cat); err != nil {
			return err
		}
	}
	return nil
}

// list adds values to OneOf, each once, in its first spelling. The kind may be nil.
func (c *Constraint) list(kind *catalog.Kind, values ...canon.Scalar) {
	for _, v := range values {
		text := kind.Fold(v.Text)
		if !slices.ContainsFunc(c.OneOf, func(listed canon.Scalar) bool { return kind.Fold(listed.Text) == text }) {
			c.OneOf = append(c.OneOf, v)
		}
	}
}

// listNamed adds ids to OneOf, and remembers their names.
func (c *Constraint) listNamed(entries ...catalog.Entry) {
	for _, entry := range entries {
		c.list(nil, entry.ID) // A name is shown beside the very spelling of its id.
		c.Resolved = append(c.Resolved, entry)
	}
}
