package grants

import (
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/pattern"
)

// exceptKey is `except`. It admits nothing, and takes values out of what the other keys admit.
type exceptKey struct{}

func (exceptKey) width(*Bounds) Width { return unused }

func (exceptKey) validate(b *Bounds, a *catalog.Argument, _ *catalog.Catalog) error {
	if len(b.Except) > 0 && a.Role != catalog.Target {
		return errors.New("except needs an argument with the role target")
	}
	for _, written := range b.Except {
		if !a.Read(written).Sound {
			return fmt.Errorf("except: %.80q could be read in more than one way", written)
		}
	}
	return nil
}

// grant also excepts the ids of a name. When those cannot be looked up, the constraint admits nothing.
func (exceptKey) grant(proposed *Bounds, granted *Constraint, ad argumentAdmission) {
	for _, written := range proposed.Except {
		granted.Except = append(granted.Except, ad.argument.Read(written).Values...)
		if !ad.Context.Names(ad.argument.Kind) {
			continue
		}
		named, err := ad.Find(ad.argument.Kind, written)
		if err != nil {
			ad.refuse(fmt.Sprintf("%s could not be looked up: %v", quote(written), err))
			*granted = Constraint{}
			return
		}
		for _, entry := range named {
			granted.Except = append(granted.Except, entry.ID.Text)
		}
	}
}

func (exceptKey) admits(*Constraint, value, *matching) bool { return false }

func (exceptKey) words(c *Constraint, _ *catalog.Argument, _ wording) (phrases []phrase) {
	for _, excepted := range c.Except {
		phrases = append(phrases, literal(excepted))
	}
	return phrases
}

// excepts reports whether a value is, may be, lies in or takes with it one that the constraint leaves out.
func (c *Constraint) excepts(v value, m *matching) bool {
	format := m.argument.Format()
	takesContents := format == canon.Path && m.argument.Reach(m.permission.Effect) == catalog.ReachesAll
	overlaps := func(excepted, text string) bool {
		excepted, text = pattern.Likeness(format, excepted), pattern.Likeness(format, text)
		return excepted == text || isBelow(format, excepted, text) || takesContents && isBelow(format, text, excepted)
	}
	return slices.ContainsFunc(c.Except, func(excepted string) bool {
		return !v.sound || overlaps(excepted, v.Text) || v.realPath() != "" && overlaps(v.place.Beside(excepted), v.realPath())
	})
}

// isBelow is [canon.Format.Under] for relative paths too.
func isBelow(format canon.Format, root, text string) bool {
	return format.Under(root, text) || format == canon.Path && format.Under("/"+root, "/"+text)
}
