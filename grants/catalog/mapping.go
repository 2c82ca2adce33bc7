package catalog

import (
	"cmp"
	"errors"
	"maps"
	"slices"
)

// Mapping ties a target to an object of the operator's own OpenFGA model. The
// object's type is its kind's, and its id is the argument's value.
type Mapping struct {
	// Relation is what the call does to the object, such as can_edit.
	Relation string `json:"relation"`
	// In gives, for each kind that contains this one, the relation on it from
	// which Relation is inherited.
	In map[string]string `json:"in,omitempty"`
	// User requires that the task's user holds Relation, on every call.
	User bool `json:"user,omitzero"`

	// Containers holds a stand-in argument for each kind of In, in order.
	Containers []*Argument `json:"-"`
}

func (m *Mapping) prepare(a *Argument, f *File) error {
	switch {
	case a.Role != Target || a.Kind == nil || len(a.Within) > 0:
		return errors.New("only a target with a kind, and within no other argument, can be an object")
	case m.Relation == "" || len(m.In) == 0 && !m.User:
		return errors.New("give a relation, and `in`, `user: true` or both")
	}
	for _, kind := range slices.Sorted(maps.Keys(m.In)) {
		m.Containers = append(m.Containers, &Argument{Role: Target, Path: kind, KindName: kind, Kind: f.kind(kind), Required: true})
	}
	return nil
}

// Containers gives a stand-in argument for each kind that the argument can be granted in.
func (a *Argument) Containers() []*Argument {
	if a.OpenFGA == nil {
		return nil
	}
	return a.OpenFGA.Containers
}

// Container gives the one of [Argument.Containers] for a kind, or nil.
func (a *Argument) Container(kind string) *Argument {
	if i := slices.IndexFunc(a.Containers(), func(c *Argument) bool { return c.KindName == kind }); i >= 0 {
		return a.Containers()[i]
	}
	return nil
}

// ObjectType is the kind's type in the operator's OpenFGA model.
func (k *Kind) ObjectType() string { return cmp.Or(k.Type, k.Name) }
