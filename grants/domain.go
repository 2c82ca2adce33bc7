package grants

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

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
// Where letter case does not count, the object's id is in lower case, so that no spelling escapes a tuple.
func onObject(subject string, a *catalog.Argument, v value) (Tuple, bool) {
	if a.OpenFGA == nil || !v.sound {
		return Tuple{}, false
	}
	object, ok := domainObject(a.Kind.ObjectType(), a.Kind.Fold(v.Text))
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
				return nil, fmt.Errorf("%s cannot be the id of a %s", quote(display.Clip(v.Text, 80)), a.Kind.ObjectType())
			}
			needs = append(needs, need)
		}
	}
	return needs, nil
}
