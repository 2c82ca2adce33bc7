package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/remit/remit/grants/canon"
)

const schemaURL = "remit:///input_schema"

// compileSchema loads nothing from outside: schemas come from upstream servers.
func compileSchema(raw jsontext.Value) (*jsonschema.Schema, error) {
	if len(raw) == 0 {
		raw = jsontext.Value(`{"type":"object"}`)
	}
	parsed, err := canon.Parse(raw)
	if _, isObject := parsed.(map[string]any); !isObject {
		return nil, cmp.Or(err, errors.New("must be a JSON Schema object"))
	}
	c := jsonschema.NewCompiler()
	c.ExtractAnnotations = true
	c.LoadURL = func(url string) (io.ReadCloser, error) {
		return nil, fmt.Errorf("%s is outside the schema, and is not loaded", url)
	}
	if err := c.AddResource(schemaURL, bytes.NewReader(canon.Encode(parsed))); err != nil {
		return nil, err
	}
	schema, err := c.Compile(schemaURL)
	if fault, ok := errors.AsType[*jsonschema.SchemaError](err); ok && fault.Err != nil {
		return nil, firstFault(fault.Err)
	}
	return schema, err
}

// Validate checks decoded arguments against the tool's schema.
func (t *Tool) Validate(arguments map[string]any) error {
	return firstFault(t.schema.Validate(arguments))
}

// firstFault reduces a tree of schema faults to one, with its place.
func firstFault(err error) error {
	fault, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	for len(fault.Causes) > 0 {
		fault = slices.MinFunc(fault.Causes, func(a, b *jsonschema.ValidationError) int {
			return strings.Compare(a.KeywordLocation, b.KeywordLocation)
		})
	}
	return &canon.Error{Pointer: jsontext.Pointer(fault.InstanceLocation), Cause: canon.Clip(fault.Message, 300)}
}

// branches gives a schema and all those that it refers to or combines.
func branches(s *jsonschema.Schema) []*jsonschema.Schema {
	if s == nil {
		return nil
	}
	all := []*jsonschema.Schema{s}
	for i := 0; i < len(all); i++ {
		for _, next := range slices.Concat([]*jsonschema.Schema{all[i].Ref}, all[i].AllOf, all[i].AnyOf, all[i].OneOf) {
			if next != nil && !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return all
}

func property(s *jsonschema.Schema, name string) *jsonschema.Schema {
	for _, b := range branches(s) {
		if p := b.Properties[name]; p != nil {
			return p
		}
	}
	return nil
}

func listsProperties(s *jsonschema.Schema) bool {
	return slices.ContainsFunc(branches(s), func(b *jsonschema.Schema) bool { return len(b.Properties) > 0 })
}

func requires(s *jsonschema.Schema, name string) bool {
	return slices.ContainsFunc(branches(s), func(b *jsonschema.Schema) bool { return slices.Contains(b.Required, name) })
}

func items(s *jsonschema.Schema) *jsonschema.Schema {
	for _, b := range branches(s) {
		older, _ := b.Items.(*jsonschema.Schema)
		if item := cmp.Or(b.Items2020, older); item != nil {
			return item
		}
	}
	return nil
}

// describe copies what the schema says of an argument. A default that the
// schema itself refuses is ignored.
func (a *Argument) describe(s *jsonschema.Schema) {
	for _, b := range branches(s) {
		if a.Default == nil && b.Default != nil && s.Validate(b.Default) == nil {
			a.Default = b.Default
		}
	}
	for _, b := range slices.Concat(branches(s), branches(items(s))) {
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
