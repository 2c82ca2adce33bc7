package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
)

// repair rewrites the slips that servers' generators make into the JSON Schema that was meant. What it
// writes means the same in every draft from 6 on.
func repair(root map[string]any) {
	eachSchema(root, func(schema map[string]any) {
		repairProperties(schema)
		repairBound(schema, "exclusiveMinimum", "minimum")
		repairBound(schema, "exclusiveMaximum", "maximum")
		repairType(schema)
		dropMisshapen(schema)
		repairNullable(schema)
	})
	repairDefinitions(root)
}

// repairProperties takes PHP's [] for {}, a type's name for a schema, and draft 3's `required: true` into the list.
func repairProperties(schema map[string]any) {
	if list, isList := schema["properties"].([]any); isList && len(list) == 0 {
		schema["properties"] = map[string]any{}
	}
	required, _ := schema["required"].([]any)
	if name, isText := schema["required"].(string); isText && name != "true" && name != "false" {
		required = []any{name}
	}
	properties, _ := schema["properties"].(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		switch property := properties[name].(type) {
		case bool:
		case string:
			properties[name] = map[string]any{"type": property}
		case map[string]any:
			if property["required"] == true {
				required = append(required, name)
			}
		default:
			if canon.Empty(property) {
				properties[name] = map[string]any{}
			}
		}
	}
	if required != nil {
		schema["required"] = distinct(required)
	}
}

// distinct keeps the first of each value.
func distinct(values []any) []any {
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(v any) bool {
		key := string(canon.Encode(v))
		repeats := seen[key]
		seen[key] = true
		return repeats
	})
}

// repairBound takes draft 4's `exclusiveMinimum: true` with the minimum beside it.
func repairBound(schema map[string]any, exclusive, inclusive string) {
	if bound, given := schema[inclusive]; given && schema[exclusive] == true {
		schema[exclusive] = bound
		delete(schema, inclusive)
	}
}

// typeNames gives JSON Schema's word for the types of programming languages and of OpenAPI 2.
var typeNames = map[string]string{
	"str": "string", "date": "string", "datetime": "string", "uuid": "string", "file": "string",
	"int": "integer", "long": "integer", "float": "number", "double": "number", "decimal": "number",
	"bool": "boolean", "list": "array", "dict": "object", "map": "object", "none": "null",
}

// typesOf gives a schema's types as JSON Schema names them. It gives none for a schema that takes any.
func typesOf(schema map[string]any) (types []any) {
	written, isList := schema["type"].([]any)
	if !isList && schema["type"] != nil {
		written = []any{schema["type"]}
	}
	for _, v := range written {
		name := strings.ToLower(canon.Text(v))
		if name == "any" || name == "" {
			return nil
		}
		if standard, isAlias := typeNames[name]; isAlias {
			name = standard
		}
		types = append(types, name)
	}
	return distinct(types)
}

func repairType(schema map[string]any) {
	_, wasList := schema["type"].([]any)
	switch types := typesOf(schema); {
	case len(types) == 0:
		delete(schema, "type")
	case wasList:
		schema["type"] = types
	default:
		schema["type"] = types[0]
	}
}

// repairNullable takes OpenAPI's `nullable: true`.
func repairNullable(schema map[string]any) {
	if schema["nullable"] != true {
		return
	}
	delete(schema, "nullable")
	if types := typesOf(schema); types != nil {
		schema["type"] = distinct(append(types, "null"))
	}
	if values, listed := schema["enum"].([]any); listed {
		schema["enum"] = distinct(append(values, nil))
	}
	if branches, listed := schema["anyOf"].([]any); listed {
		schema["anyOf"] = append(branches, map[string]any{"type": "null"})
	}
}

// keywordKinds gives the kinds of JSON that a keyword may hold, each by its first character. A keyword that
// holds another, as in `description: null` or `required: false`, says nothing.
var keywordKinds = map[string]string{
	"title": `"`, "description": `"`, "format": `"`, "pattern": `"`, "$comment": `"`, "$ref": `"`, "$id": `"`, "$schema": `"`,
	"required": "[", "enum": "[", "examples": "[", "anyOf": "[", "oneOf": "[", "allOf": "[", "prefixItems": "[",
	"properties": "{", "patternProperties": "{", "definitions": "{", "$defs": "{",
	"items": "{[t", "additionalProperties": "{t", "additionalItems": "{t", "propertyNames": "{t", "not": "{t",
	"uniqueItems": "t", "deprecated": "t", "readOnly": "t", "writeOnly": "t",
	"minimum": "0", "maximum": "0", "exclusiveMinimum": "0", "exclusiveMaximum": "0", "multipleOf": "0",
	"minLength": "0", "maxLength": "0", "minItems": "0", "maxItems": "0", "minProperties": "0", "maxProperties": "0",
}

func dropMisshapen(schema map[string]any) {
	for keyword, v := range schema {
		kinds, known := keywordKinds[keyword]
		if !known {
			continue
		}
		if text, isText := v.(string); isText && kinds == "0" {
			if n, err := canon.ParseNumber(text); err == nil {
				schema[keyword] = n
				continue
			}
		}
		list, isList := v.([]any)
		isEmptyList := isList && len(list) == 0 && keyword != "required"
		if isEmptyList || !strings.Contains(kinds, kindOf(v)) {
			delete(schema, keyword)
		}
	}
}

func kindOf(v any) string {
	switch v.(type) {
	case string:
		return `"`
	case canon.Number:
		return "0"
	case bool:
		return "t"
	case []any:
		return "["
	case map[string]any:
		return "{"
	default:
		return "n"
	}
}

// repairDefinitions serves schemas that were pasted into one another. An $id that nothing refers to is
// dropped, since it may be repeated, and a reference from the root finds the definitions of an inner schema.
func repairDefinitions(root map[string]any) {
	refs := referencesIn(root)
	if slices.ContainsFunc(refs, func(ref string) bool { return !isPointer(ref) }) {
		return
	}
	inner := map[string]any{}
	eachSchema(root, func(schema map[string]any) {
		delete(schema, "$id")
		for _, keyword := range definitionKeywords {
			byName, _ := schema[keyword].(map[string]any)
			for name, definition := range byName {
				ref := "#/" + keyword + "/" + name
				if other, twice := inner[ref]; twice && canon.Text(other) != canon.Text(definition) {
					definition = true // Nobody can tell which is meant.
				}
				inner[ref] = definition
			}
		}
	})
	for _, ref := range refs {
		if inner[ref] == nil || resolves(root, ref) {
			continue
		}
		keyword, name, _ := strings.Cut(ref[len("#/"):], "/")
		if root[keyword] == nil {
			root[keyword] = map[string]any{}
		}
		root[keyword].(map[string]any)[name] = inner[ref]
	}
}

var definitionKeywords = []string{"$defs", "definitions"}
