package model

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/remit/remit/grants/canon"
)

// portable gives a schema with only the keywords that OpenAI, Anthropic and Gemini all accept.
// It admits all that the full one does. Properties keep their order, in which a model answers.
func portable(schema jsontext.Value) jsontext.Value {
	return mapMembers(schema, func(keyword string, value jsontext.Value) (string, jsontext.Value) {
		switch keyword {
		case "type", "description", "enum", "required", "additionalProperties", "$ref":
			return keyword, value
		case "const":
			return "enum", jsontext.Value("[" + string(value) + "]")
		case "items":
			return keyword, portable(value)
		case "anyOf", "oneOf":
			return "anyOf", portableList(value)
		case "properties", "$defs":
			return keyword, mapMembers(value, portableMember)
		default:
			return keyword, nil
		}
	})
}

func portableMember(name string, schema jsontext.Value) (string, jsontext.Value) {
	return name, portable(schema)
}

func portableList(list jsontext.Value) jsontext.Value {
	var schemas []jsontext.Value
	if err := json.Unmarshal(list, &schemas); err != nil {
		return list
	}
	var stripped [][]byte
	for _, schema := range schemas {
		stripped = append(stripped, portable(schema))
	}
	return enclose("[", stripped, "]")
}

// mapMembers rewrites an object's members in order, and drops those that get a nil value.
// Any other value stays as it is.
func mapMembers(object jsontext.Value, rewrite func(string, jsontext.Value) (string, jsontext.Value)) jsontext.Value {
	if object.Kind() != '{' || !object.IsValid() {
		return object
	}
	// No read of a valid object can fail.
	dec := jsontext.NewDecoder(bytes.NewReader(object))
	_, _ = dec.ReadToken()
	var members [][]byte
	for dec.PeekKind() == '"' {
		token, _ := dec.ReadToken()
		name := token.String()
		value, _ := dec.ReadValue()
		name, value = rewrite(name, value)
		if value != nil {
			members = append(members, bytes.Join([][]byte{canon.Encode(name), value}, []byte(":")))
		}
	}
	return enclose("{", members, "}")
}

func enclose(opening string, parts [][]byte, closing string) jsontext.Value {
	return jsontext.Value(opening + string(bytes.Join(parts, []byte(","))) + closing)
}
