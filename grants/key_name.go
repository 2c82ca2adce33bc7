package grants

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
	"github.com/remit/remit/internal/located"
)

// nameKey is `name`. Admission resolves each name and adds its id to `one_of`, which then admits it.
type nameKey struct{}

func (nameKey) width(b *Bounds) Width { return widthIf(len(b.Name) > 0, ListedValues) }

func (nameKey) validate(b *Bounds, a *catalog.Argument, _ *catalog.Catalog) error {
	if len(b.Name) > 0 && a.Kind == nil {
		return errors.New("name needs an argument with a kind")
	}
	return nil
}

func (nameKey) grant(proposed *Bounds, granted *Constraint, ad argumentAdmission) {
	granted.Name = proposed.Name
	for _, name := range proposed.Name {
		ad.resolve(name, granted)
	}
}

func (nameKey) admits(*Constraint, value, *matching) bool { return false }

func (nameKey) words(c *Constraint, a *catalog.Argument, _ wording) []phrase {
	if len(c.Candidates) == 0 {
		return nil
	}
	var offered []phrase
	for _, entry := range c.Candidates {
		offered = append(offered, namedValue(entry.Name, entry.ID.Text))
	}
	return []phrase{say("the ", english.Noun(a), " that you choose among ", join(offered, "and"))}
}

// resolve never guesses: a name with several matches goes to a person, and one with none is refused.
func (ad argumentAdmission) resolve(name string, granted *Constraint) {
	found, err := ad.Find(ad.argument.Kind, name)
	if err != nil {
		ad.refuse(fmt.Sprintf("%s could not be looked up: %v", quote(name), err))
		return
	}
	var allowed []catalog.Entry
	ids := set{}
	for _, entry := range found {
		folded := ad.argument.Kind.FoldID(entry.ID.Text)
		if ids[folded] {
			continue
		}
		ids[folded] = true
		for _, id := range ad.underCeiling(entry.ID) {
			allowed = append(allowed, catalog.Entry{Name: entry.Name, ID: id})
		}
	}
	switch {
	case len(ids) == 0:
		ad.refuse(fmt.Sprintf("no %s is named %s", ad.argument.Kind.Name, quote(name)))
	case len(ids) == 1:
		granted.listNamed(allowed...)
	case ad.Attended:
		granted.Candidates = append(granted.Candidates, allowed...)
	default:
		ad.refuse(fmt.Sprintf("the name %s has %d matches, and nobody can be asked which is meant", quote(name), len(ids)))
	}
}

// Choose gives a permission with its ambiguous names replaced by the ids that an approver chose,
// by argument. Ok is false when that leaves an argument with no value.
func (t Terms) Choose(p Permission, chosen map[string]canon.List[canon.Scalar]) (_ Permission, ok bool, err error) {
	p.Arguments = maps.Clone(p.Arguments)
	for path, ids := range chosen {
		c := p.Arguments[path]
		c.OneOf, c.Resolved = slices.Clone(c.OneOf), slices.Clone(c.Resolved)
		for _, id := range ids {
			i := slices.IndexFunc(c.Candidates, func(e catalog.Entry) bool { return e.ID.Text == id.Text })
			if i < 0 {
				return p, false, located.At([]any{path}, "%s was not offered", quote(id.Text))
			}
			c.listNamed(c.Candidates[i])
			p.Arguments[path] = c
		}
	}
	hadCandidates := false
	for path, c := range p.Arguments {
		if len(c.Candidates) == 0 {
			continue
		}
		if c.NeedsChoice() {
			return p, false, nil
		}
		hadCandidates, c.Candidates = true, nil
		p.Arguments[path] = c
	}
	// The effect and the free arguments stay as they were shown, whatever the catalog says by now.
	if tool := t.toolOf(&p); hadCandidates && tool != nil {
		p.Form = p.form(tool)
		t.word(&p, t.Held)
	}
	return p, true, nil
}
