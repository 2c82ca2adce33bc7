package prompts

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
)

// MaxTimes is the largest budget that a model can ask for.
const MaxTimes = 100

// The bounds on lists also stop a small model that repeats itself.
const (
	maxLookups = 24
	maxActions = 12
	maxCalls   = 8
	maxValues  = 50
)

// Schema is a JSON Schema that keeps to OpenAI's strict mode.
type Schema = jsontext.Value

// Listing answers [List].
type Listing struct {
	Lookups []string `json:"lookups"`
	Actions []string `json:"actions"`
}

// Filling answers [Fill].
type Filling struct {
	Calls []Call `json:"calls"`
}

// Call is one combination of arguments, and how often it may be used.
type Call struct {
	Values map[string][]string `json:",embed"`
	Times  int                 `json:"times"`
}

// Plain answers [PlainList] and [PlainPairs].
type Plain struct {
	Tools []string `json:"tools,omitempty"`
	Pairs []struct {
		Tool     string `json:"tool"`
		Resource string `json:"resource"`
	} `json:"pairs,omitempty"`
}

// FieldName is the key under which an argument is filled in.
func FieldName(path string) string {
	if path == "times" {
		return "times (argument)"
	}
	return path
}

func listingSchema(s Subject) Schema {
	return object(property{"lookups", toolList(s.Lookups, maxLookups)}, property{"actions", toolList(s.Actions, maxActions)})
}

func fillingSchema(fields []Field) Schema {
	var properties []property
	for _, f := range fields {
		properties = append(properties, property{f.Name, list(text(f.Choices), maxValues)})
	}
	times := encode(map[string]any{"type": "integer", "minimum": 1, "maximum": MaxTimes})
	return object(property{"calls", list(object(append(properties, property{"times", times})...), maxCalls)})
}

func plainSchema(s Subject, pairs bool) Schema {
	tools := slices.Concat(s.Lookups, s.Actions)
	if !pairs {
		return object(property{"tools", toolList(tools, maxActions)})
	}
	pair := object(property{"tool", text(names(tools))}, property{"resource", text(nil)})
	return object(property{"pairs", list(pair, min(len(tools), maxActions))})
}

func toolList(tools []Tool, most int) Schema { return list(text(names(tools)), min(len(tools), most)) }

func names(tools []Tool) (out []string) {
	for _, t := range tools {
		out = append(out, t.Name)
	}
	return out
}

func text(choices []string) Schema {
	if len(choices) == 0 {
		return encode(map[string]any{"type": "string"})
	}
	return encode(map[string]any{"type": "string", "enum": choices})
}

func list(items Schema, most int) Schema {
	return encode(map[string]any{"type": "array", "items": items, "maxItems": most})
}

type property struct {
	name   string
	schema Schema
}

// object keeps its properties in order, which is the order that a model answers in.
func object(properties ...property) Schema {
	var required, members []string
	for _, p := range properties {
		required = append(required, p.name)
		members = append(members, string(canon.Encode(p.name))+":"+string(p.schema))
	}
	return encode(map[string]any{"type": "object", "required": required, "additionalProperties": false,
		"properties": Schema("{" + strings.Join(members, ",") + "}")})
}

func encode(schema map[string]any) Schema {
	out, err := json.Marshal(schema, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // Strings, numbers and schemas always encode.
	}
	return out
}
