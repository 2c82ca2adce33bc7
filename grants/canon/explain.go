package canon

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/remit/remit/internal/located"
)

// explain rewords a decoder's error for the person who wrote the document.
func explain(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return &located.Error{Cause: "there is no JSON value"}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return &located.Error{Pointer: syntax.JSONPointer, Offset: syntax.ByteOffset, Cause: "duplicate key"}
		}
		return &located.Error{Pointer: syntax.JSONPointer, Offset: syntax.ByteOffset, Cause: fmt.Sprint("invalid JSON: ", syntax.Err)}
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return &located.Error{Cause: err.Error()}
	case errors.Is(err, json.ErrUnknownName):
		return &located.Error{Pointer: semantic.JSONPointer, Cause: "unknown field"}
	case semantic.Err != nil:
		return &located.Error{Pointer: semantic.JSONPointer, Cause: semantic.Err.Error()}
	default:
		return &located.Error{Pointer: semantic.JSONPointer, Cause: "must be " + shape(semantic.GoType)}
	}
}

func shape(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	default:
		return "a number"
	}
}
