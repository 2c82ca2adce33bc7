package catalog

import (
	"cmp"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/remit/remit/grants/canon"
)

// Known reports whether the schema has this place.
func (s Schema) Known() bool { return s.compiled != nil }

// branches gives a schema and all those that it refers to or combines.
func (s Schema) branches() []*jsonschema.Schema {
	if !s.Known() {
		return nil
	}
	all, seen := []*jsonschema.Schema{s.compiled}, map[*jsonschema.Schema]bool{s.compiled: true, nil: true}
	for i := 0; i < len(all); i++ {
		for _, next := range combined(all[i]) {
			if !seen[next] {
				all, seen[next] = append(all, next), true
			}
		}
	}
	return all
}

// combined may hold nil.
func combined(s *jsonschema.Schema) []*jsonschema.Schema {
	return slices.Concat([]*jsonschema.Schema{s.Ref}, s.AllOf, s.AnyOf, s.OneOf)
}

func itemsOf(s *jsonschema.Schema) *jsonschema.Schema {
	older, _ := s.Items.(*jsonschema.Schema)
	return cmp.Or(s.Items2020, older)
}

// joined is a place that several branches describe, each in its own way.
func joined(places []*jsonschema.Schema) Schema {
	places = slices.DeleteFunc(places, func(p *jsonschema.Schema) bool { return p == nil })
	switch len(places) {
	case 0:
		return Schema{}
	case 1:
		return Schema{compiled: places[0]}
	default:
		return Schema{compiled: &jsonschema.Schema{AnyOf: places, MinProperties: -1, MaxProperties: -1, MinItems: -1, MaxItems: -1,
			MinContains: -1, MaxContains: -1, MinLength: -1, MaxLength: -1}}
	}
}

// Properties lists, in order, the properties that any branch describes or requires.
func (s Schema) Properties() []string {
	var names []string
	for _, b := range s.branches() {
		names = append(slices.AppendSeq(names, maps.Keys(b.Properties)), b.Required...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Property gives the place of one property.
func (s Schema) Property(name string) Schema {
	var places []*jsonschema.Schema
	for _, b := range s.branches() {
		places = append(places, b.Properties[name])
	}
	return joined(places)
}

// Requires reports whether any branch requires a property.
func (s Schema) Requires(name string) bool {
	return slices.ContainsFunc(s.branches(), func(b *jsonschema.Schema) bool { return slices.Contains(b.Required, name) })
}

// alwaysRequires reports whether a property is required whichever branch a value takes.
func (s Schema) alwaysRequires(name string) bool {
	for b := s.compiled; b != nil; b = b.Ref {
		if slices.Contains(b.Required, name) {
			return true
		}
	}
	return false
}

// otherProperties gives the place of the properties that the schema does not name.
func (s Schema) otherProperties() Schema {
	var places []*jsonschema.Schema
	for _, b := range s.branches() {
		others, _ := b.AdditionalProperties.(*jsonschema.Schema)
		places = append(places, others)
	}
	return joined(places)
}

// Items gives the place of a list's elements.
func (s Schema) Items() Schema {
	var places []*jsonschema.Schema
	for _, b := range s.branches() {
		places = append(places, itemsOf(b))
	}
	return joined(places)
}

// Format gives the `format` keyword of a value, or of a list's elements.
func (s Schema) Format() (format string) {
	for _, b := range slices.Concat(s.branches(), s.Items().branches()) {
		format = cmp.Or(format, b.Format)
	}
	return format
}

// Describe copies what the schema says of an argument. A default that the
// schema itself refuses is ignored.
func (s Schema) Describe(a *Argument) {
	for _, b := range s.branches() {
		if a.Default == nil && b.Default != nil && s.compiled.Validate(b.Default) == nil {
			a.Default = b.Default
		}
	}
	for _, b := range slices.Concat(s.branches(), s.Items().branches()) {
		a.Description = cmp.Or(a.Description, b.Description)
		for _, value := range slices.Concat(b.Enum, b.Constant) {
			if value != nil {
				a.Enum = append(a.Enum, canon.ScalarOf(value))
			}
		}
		for _, name := range b.Types {
			if name == "array" {
				a.List = true
			} else if name != "null" && !slices.Contains(a.Types, name) {
				a.Types = append(a.Types, name)
			}
		}
	}
}
