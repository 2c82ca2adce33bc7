package grants

import (
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
	"github.com/remit/remit/internal/located"
)

// Container names some objects of the operator's OpenFGA model, such as a project.
type Container struct {
	Kind  string             `json:"kind"`
	OneOf []canon.Scalar     `json:"one_of,omitempty"`
	Name  canon.List[string] `json:"name,omitempty"`

	// Admission works out the other fields, whatever a saved plan says. They are kept so
	// that the tuples can be deleted whatever becomes of the catalog.

	Resolved []catalog.Entry `json:"resolved,omitempty"`
	Type     string          `json:"type,omitempty"`
	Relation string          `json:"relation,omitempty"`
}

func (in *Container) bounds() Bounds { return Bounds{OneOf: in.OneOf, Name: in.Name} }

// inKey is `in`, which admits whatever OpenFGA says lies in a container: every ticket of a project.
type inKey struct{}

func (inKey) width(b *Bounds) Width { return widthIf(b.In != nil, RangeOfValues) }

func (inKey) validate(b *Bounds, a *catalog.Argument, cat *catalog.Catalog) error {
	var err error
	switch {
	case b.In == nil:
	case a.Container(b.In.Kind) == nil:
		err = fmt.Errorf("the catalog does not put this argument in a %.80q", b.In.Kind)
	case len(b.In.OneOf)+len(b.In.Name) == 0:
		err = errors.New("give one_of or name")
	default:
		err = b.In.bounds().validate(a.Container(b.In.Kind), cat)
	}
	return located.Within(err, "in")
}

// grant leaves the key out when none of its containers can be granted.
func (inKey) grant(proposed *Bounds, granted *Constraint, ad argumentAdmission) {
	if proposed.In == nil {
		return
	}
	kind, inner := proposed.In.Kind, ad.argument
	ad.argument = inner.Container(kind)
	containers := ad.constraint(proposed.In.bounds())
	if len(containers.Candidates) > 0 {
		ad.refuse(fmt.Sprintf("a name for the %s has several matches", kind))
	}
	in := &Container{Kind: kind, Name: containers.Name, Resolved: containers.Resolved,
		Type: ad.argument.Kind.ObjectType(), Relation: inner.OpenFGA.In[kind]}
	// The containers are the operator's objects, and have the ids that onObject gives to those.
	for i, entry := range in.Resolved {
		in.Resolved[i].ID.Text = ad.argument.Kind.Fold(entry.ID.Text)
	}
	for _, id := range containers.OneOf {
		id.Text = ad.argument.Kind.Fold(id.Text)
		if _, ok := domainObject(in.Type, id.Text); !ok {
			ad.refuse(fmt.Sprintf("%s cannot be the id of a %s", shown(id.Text), in.Type))
		} else if !slices.Contains(in.OneOf, id) {
			in.OneOf = append(in.OneOf, id)
		}
	}
	if len(in.OneOf) > 0 {
		granted.In = in
	}
}

// admits is true on a condition: it notes the tuple that OpenFGA must confirm.
func (inKey) admits(c *Constraint, v value, m *matching) bool {
	if c.In == nil {
		return false
	}
	need, ok := onObject(m.permission.holder(m.taskID, m.argument.Path), m.argument, v)
	m.inherited = append(m.inherited, need)
	return ok
}

func (inKey) words(c *Constraint, a *catalog.Argument, _ wording) []phrase {
	containers := join(listedValues(c.In.OneOf, c.In.Resolved), "or")
	return []phrase{say("any ", english.Noun(a), " in the ", english.Label(c.In.Kind), " ", containers)}
}
