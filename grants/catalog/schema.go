package catalog

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/located"
)

const schemaURL = "remit:///input_schema"

// Limits on one tool's schema.
const (
	// MaxSchemaSize is the most bytes.
	MaxSchemaSize = 1 << 20
	// maxSchemaParts is the most schemas inside it.
	maxSchemaParts = 2000
	// maxBranches is the most schemas that one value is checked against.
	maxBranches = 500
)

// Schema is a JSON Schema, or a place in one. The zero value says nothing.
type Schema struct {
	compiled *jsonschema.Schema
	// unread names a rule of the schema that could not be read, and is left to the server.
	unread error
}

// parseSchema reads a schema that is left out as one that takes any object.
func parseSchema(raw jsontext.Value) (map[string]any, error) {
	if len(raw) == 0 || raw.Kind() == 'n' {
		return map[string]any{"type": "object"}, nil
	}
	if len(raw) > MaxSchemaSize {
		return nil, fmt.Errorf("the schema is larger than %d MiB", MaxSchemaSize>>20)
	}
	parsed, err := canon.Parse(raw)
	if list, isList := parsed.([]any); isList && len(list) == 0 {
		parsed = map[string]any{} // PHP writes an empty object so.
	}
	object, isObject := parsed.(map[string]any)
	if !isObject {
		return nil, cmp.Or(err, errors.New("must be a JSON Schema object"))
	}
	return object, nil
}

// CompileSchema loads nothing from outside: schemas come from upstream servers.
func CompileSchema(raw jsontext.Value) (Schema, error) {
	parsed, err := parseSchema(raw)
	if err != nil {
		return Schema{}, err
	}
	repair(parsed)
	parts := 0
	eachSchema(parsed, func(map[string]any) { parts++ })
	if parts > maxSchemaParts {
		return Schema{}, fmt.Errorf("the schema has more than %d parts", maxSchemaParts)
	}
	chooseDraft(parsed)
	unread := dropDanglingReferences(parsed)
	eachSchema(parsed, func(schema map[string]any) { unread = cmp.Or(divertPatterns(schema), unread) })
	c := jsonschema.NewCompiler()
	c.RegisterExtension(nullDefaultName, nil, nullDefault{})
	c.RegisterExtension(ecmaKeyword, nil, ecmaCompiler{})
	c.ExtractAnnotations = true
	c.LoadURL = func(url string) (io.ReadCloser, error) {
		return nil, fmt.Errorf("%s is outside the schema, and is not loaded", url)
	}
	if err := c.AddResource(schemaURL, bytes.NewReader(canon.Encode(parsed))); err != nil {
		return Schema{}, err
	}
	schema, err := c.Compile(schemaURL)
	if fault, ok := errors.AsType[*jsonschema.SchemaError](err); ok && fault.Err != nil {
		return Schema{}, firstFault(fault.Err)
	}
	if err != nil {
		return Schema{}, err
	}
	return Schema{schema, unread}, checkBranches(schema)
}

// checkBranches refuses a schema whose references multiply: forty lines of them
// can make one value take years to validate.
func checkBranches(root *jsonschema.Schema) error {
	counts, pending := map[*jsonschema.Schema]int{nil: 0}, []*jsonschema.Schema{root}
	var count func(*jsonschema.Schema) int
	count = func(s *jsonschema.Schema) int {
		if _, seen := counts[s]; !seen {
			counts[s] = 1
			for _, branch := range append(combined(s), s.Not, s.If, s.Then, s.Else) {
				counts[s] = min(count(branch)+counts[s], maxBranches+1)
			}
			others, _ := s.AdditionalProperties.(*jsonschema.Schema)
			pending = slices.AppendSeq(append(pending, itemsOf(s), others), maps.Values(s.Properties))
		}
		return counts[s]
	}
	for i := 0; i < len(pending); i++ {
		if count(pending[i]) > maxBranches {
			return fmt.Errorf("the schema checks one value against more than %d branches", maxBranches)
		}
	}
	return nil
}

// eachSchema visits a parsed schema and every schema inside it.
func eachSchema(v any, visit func(map[string]any)) {
	if list, isList := v.([]any); isList {
		for _, item := range list {
			eachSchema(item, visit)
		}
	}
	schema, isObject := v.(map[string]any)
	if !isObject {
		return
	}
	visit(schema)
	for keyword, inner := range schema {
		switch keyword {
		case "const", "default", "enum", "example", "examples", "dependentRequired":
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "definitions", "$defs":
			byName, _ := inner.(map[string]any)
			eachSchema(slices.Collect(maps.Values(byName)), visit)
		default:
			eachSchema(inner, visit)
		}
	}
}

// OfferedSchema is the tool's input schema as MCP clients need it: valid, typed as an
// object, and asking for no argument to be mirrored in a header, since only the
// body is checked.
func (t *Tool) OfferedSchema() jsontext.Value {
	parsed, _ := parseSchema(t.InputSchema) // It has been compiled.
	repair(parsed)
	_ = dropDanglingReferences(parsed) // Compiling has reported them.
	if draft, _ := parsed["$schema"].(string); !laterDraft.MatchString(draft) {
		delete(parsed, "$schema")
	}
	parsed["type"] = "object"
	eachSchema(parsed, func(schema map[string]any) { delete(schema, "x-mcp-header") })
	return canon.Encode(parsed)
}

// Validate checks a value, as [canon.Parse] gives it, and names its first fault.
func (s Schema) Validate(v any) error { return firstFault(s.compiled.Validate(v)) }

// Validate checks decoded arguments against the tool's schema.
func (t *Tool) Validate(arguments map[string]any) error {
	return cmp.Or(t.schema.Validate(arguments), t.Shape.checkLines(arguments))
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
	return &located.Error{Pointer: jsontext.Pointer(fault.InstanceLocation), Cause: display.Clip(fault.Message, 300)}
}
