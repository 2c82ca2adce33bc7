package grants

import (
	"errors"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
	"github.com/remit/remit/internal/located"
)

// createdField is the [Yielded.Field] of a name that one of the task's calls has created.
const createdField = "created"

// newKey is `new` and `new_under`. It admits a name that the call creates, and one that the task has created.
type newKey struct{}

func (newKey) width(b *Bounds) Width { return widthIf(b.New || len(b.NewUnder) > 0, RangeOfValues) }

func (key newKey) validate(b *Bounds, a *catalog.Argument, cat *catalog.Catalog) error {
	if key.width(b) != unused && (a.Role != catalog.Target || a.Kind == nil) {
		return errors.New("new and new_under need a target with a kind")
	}
	return located.Within(underKey{}.validate(&Bounds{Under: b.NewUnder}, a, cat), "new_under")
}

func (newKey) grant(proposed *Bounds, granted *Constraint, ad argumentAdmission) {
	granted.New, granted.NewUnder = proposed.New, outermost(ad.argument, proposed.NewUnder)
}

// admits never lets the agent choose a hidden name, since files such as .bashrc and .github/workflows are run.
// On Remit's disk it takes a folder to choose a path in.
func (newKey) admits(c *Constraint, v value, m *matching) bool {
	if !v.sound {
		return false
	}
	a := m.argument
	inFolder := slices.ContainsFunc(c.NewUnder, func(root string) bool {
		return liesUnder(a, root, v) && !isHidden(strings.TrimPrefix(v.Text, root))
	})
	switch {
	case !inFolder && !c.New:
		return false
	case v.isNew(a):
		return inFolder || !a.Kind.OnLocalDisk() && !isHidden(v.Text)
	default:
		scoped := a.Folding().Fold(v.scoped)
		return slices.ContainsFunc(m.yields, func(y Yielded) bool {
			return y.Field == createdField && a.Folding().Fold(y.Value) == scoped && y.isOf(a.Kind)
		})
	}
}

func isHidden(path string) bool { return strings.Contains("/"+path, "/.") }

// isNew reports whether a call that succeeds with the value will have created it.
func (v value) isNew(a *catalog.Argument) bool {
	if a.Kind.OnLocalDisk() {
		return a.Creates && v.place != nil && v.place.Info == nil
	}
	return a.Creates
}

// isOf reports whether the yield is of a kind. Kinds are local to their catalog, except those with a format.
func (y Yielded) isOf(kind *catalog.Kind) bool {
	sameCatalog := slices.ContainsFunc(kind.File.Tools, func(t *catalog.Tool) bool { return t.Name == y.Tool })
	return y.Kind == kind.Name && (sameCatalog || kind.Format.IsNamed())
}

func (newKey) words(c *Constraint, a *catalog.Argument, _ wording) (phrases []phrase) {
	created := say(stress("any "+english.Noun(a)), " that this task creates")
	if c.New {
		phrases = append(phrases, created)
	}
	for _, root := range c.NewUnder {
		phrases = append(phrases, say(created, " under ", literal(root)))
	}
	return phrases
}
