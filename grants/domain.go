package grants

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Container admits whatever the operator's OpenFGA model says lies in some
// objects: every ticket of a project.
type Container struct {
	Kind  string             `json:"kind"`
	OneOf []canon.Scalar     `json:"one_of,omitempty"`
	Name  canon.List[string] `json:"name,omitempty"`

	// The rest is worked out by [Admit]. It is kept so that the tuples can be
	// deleted whatever becomes of the catalog.

	Resolved []catalog.Entry `json:"resolved,omitempty"`
	Type     string          `json:"type,omitempty"`
	Relation string          `json:"relation,omitempty"`
}

func (in *Container) constraint() Constraint {
	return Constraint{OneOf: in.OneOf, Name: in.Name, Resolved: in.Resolved}
}

func (in *Container) validate(a *catalog.Argument, cat *catalog.Catalog) error {
	container := a.Container(in.Kind)
	if container == nil {
		return fmt.Errorf("the catalog does not put this argument in a %.80q", in.Kind)
	}
	if len(in.OneOf)+len(in.Name) == 0 {
		return errors.New("give one_of or name")
	}
	return in.constraint().validate(container, cat)
}

// container gives nil when nothing is left of the draft.
func (ad *admission) container(p Permission, a *catalog.Argument, draft *Container) *Container {
	outer := a.Container(draft.Kind)
	c := ad.constraint(p, outer, draft.constraint())
	if len(c.Candidates) > 0 {
		ad.refuse(p, fmt.Sprintf("a name for the %s has several matches", draft.Kind))
	}
	in := &Container{Kind: draft.Kind, Name: c.Name, Resolved: c.Resolved, Type: outer.Kind.ObjectType(), Relation: a.OpenFGA.In[draft.Kind]}
	for _, id := range c.OneOf {
		if _, ok := domainObject(in.Type, id.Text); ok {
			in.OneOf = append(in.OneOf, id)
		} else {
			ad.refuse(p, fmt.Sprintf("%s cannot be the id of a %s", quote(canon.Clip(id.Text, 80)), in.Type))
		}
	}
	if len(in.OneOf) == 0 {
		return nil
	}
	return in
}

// domainObject takes an id as it is, since the operator's tuples have it so. It
// refuses one that OpenFGA would read as something else.
func domainObject(objectType, id string) (object string, ok bool) {
	object = objectType + ":" + id
	return object, id != "" && id != "*" && len(object) <= maxObject &&
		!strings.ContainsFunc(id, func(r rune) bool { return r == '#' || r == ':' || unicode.IsSpace(r) || unicode.IsControl(r) })
}

// holder is the subject of one constraint's tuples on the operator's objects. With
// the task itself as subject, two permissions would lend each other their projects.
func (p *Permission) holder(taskID, path string) string {
	return Subject(taskID) + "/" + p.ID + "/" + canon.Escape(path, "_-.")
}

func (p *Permission) domainTuples(taskID string, until time.Time) (tuples []Tuple) {
	for path, c := range p.Arguments {
		if c.In == nil {
			continue
		}
		for _, id := range c.In.OneOf {
			object, _ := domainObject(c.In.Type, id.Text)
			tuples = append(tuples, Tuple{p.holder(taskID, path), c.In.Relation, object, until})
		}
	}
	return tuples
}

// onObject gives the question whether a subject holds an argument's relation on a value.
func onObject(subject string, a *catalog.Argument, v value) (Tuple, bool) {
	if a.OpenFGA == nil || !v.sound {
		return Tuple{}, false
	}
	object, ok := domainObject(a.Kind.ObjectType(), v.Text)
	return Tuple{User: subject, Relation: a.OpenFGA.Relation, Object: object}, ok
}

// UserNeeds lists what OpenFGA must confirm of a task's user before the call may
// run. An error says why that cannot be asked, so that the call may not.
func (c *Call) UserNeeds(userType, user string) (needs []Tuple, err error) {
	for _, a := range c.Tool.Args {
		if a.OpenFGA == nil || !a.OpenFGA.User {
			continue
		}
		subject, ok := domainObject(userType, user)
		if !ok {
			return nil, fmt.Errorf("%s cannot be a user in OpenFGA", quote(user))
		}
		if c.held[a].gap && !a.Optional {
			return nil, fmt.Errorf("%s is left out, so the user's own access cannot be checked", a.Path)
		}
		for _, v := range c.held[a].values {
			need, ok := onObject(subject, a, v)
			if !ok {
				return nil, fmt.Errorf("%s cannot be the id of a %s", quote(canon.Clip(v.Text, 80)), a.Kind.ObjectType())
			}
			needs = append(needs, need)
		}
	}
	return needs, nil
}
