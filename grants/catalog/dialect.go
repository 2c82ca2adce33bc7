package catalog

import (
	"regexp"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

const (
	draft2019 = "https://json-schema.org/draft/2019-09/schema"
	draft2020 = "https://json-schema.org/draft/2020-12/schema"
)

// laterDraft matches the drafts in which a repaired schema means what it did.
var laterDraft = regexp.MustCompile(`^https?://json-schema\.org/(draft-0[67]|draft/2019-09|draft/2020-12)/schema#?$`)

// chooseDraft gives a repaired schema the draft that its keywords need, whichever it names. In both
// drafts a `format` is only a note: servers differ on what fits one, such as a time with no offset.
func chooseDraft(root map[string]any) {
	draft := draft2020
	eachSchema(root, func(schema map[string]any) {
		delete(schema, "$schema")
		if _, isTuple := schema["items"].([]any); isTuple || schema["$recursiveRef"] != nil {
			draft = draft2019
		}
		loosenFormats(schema)
	})
	root["$schema"] = draft
}

// loosenFormats lets a value fit several branches of a oneOf that only formats tell apart, such as a date or a time.
func loosenFormats(schema map[string]any) {
	branches, _ := schema["oneOf"].([]any)
	hasFormat := slices.ContainsFunc(branches, func(branch any) bool {
		keywords, _ := branch.(map[string]any)
		return keywords["format"] != nil
	})
	if hasFormat && schema["anyOf"] == nil {
		schema["anyOf"] = branches
		delete(schema, "oneOf")
	}
}

// nullDefault is an extension of the validator that notes `default: null`, which a compiled schema
// cannot tell from no default.
type nullDefault struct{}

const nullDefaultName = "null-default"

// Compile implements jsonschema.ExtCompiler.
func (nullDefault) Compile(_ jsonschema.CompilerContext, schema map[string]any) (jsonschema.ExtSchema, error) {
	if v, given := schema["default"]; given && v == nil {
		return nullDefault{}, nil
	}
	return nil, nil
}

// Validate implements jsonschema.ExtSchema.
func (nullDefault) Validate(jsonschema.ValidationContext, any) error { return nil }
