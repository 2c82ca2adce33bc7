package canon

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Error says what is wrong in a JSON document, and where.
type Error struct {
	Pointer jsontext.Pointer
	// Offset is the byte at which the syntax broke, or zero.
	Offset int64
	Cause  string
}

// At makes an error about the value that a path of keys and indexes reaches.
func At(path []any, format string, args ...any) *Error {
	var pointer jsontext.Pointer
	for _, step := range path {
		pointer = pointer.AppendToken(fmt.Sprint(step))
	}
	return &Error{Pointer: pointer, Cause: fmt.Sprintf(format, args...)}
}

// Within places an error below a path, for a caller that knows where the
// faulty value stands. It keeps nil.
func Within(err error, path ...any) error {
	if err == nil {
		return nil
	}
	outer := At(path, "%v", err)
	if inner, ok := errors.AsType[*Error](err); ok {
		outer.Pointer, outer.Cause = outer.Pointer+inner.Pointer, inner.Cause
	}
	return outer
}

func (e *Error) Error() string {
	var place strings.Builder
	for token := range e.Pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			place.WriteString("[" + token + "]")
		} else {
			place.WriteString("." + Clip(token, 80))
		}
	}
	if place.Len() == 0 {
		return e.Cause
	}
	return Clip(strings.TrimPrefix(place.String(), "."), 300) + ": " + e.Cause
}

// explain rewords a decoder's error for the person who wrote the document.
func explain(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return &Error{Cause: "there is no JSON value"}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return &Error{syntax.JSONPointer, syntax.ByteOffset, "duplicate key"}
		}
		return &Error{syntax.JSONPointer, syntax.ByteOffset, fmt.Sprint("invalid JSON: ", syntax.Err)}
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return &Error{Cause: err.Error()}
	case errors.Is(err, json.ErrUnknownName):
		return &Error{Pointer: semantic.JSONPointer, Cause: "unknown field"}
	case semantic.Err != nil:
		return &Error{Pointer: semantic.JSONPointer, Cause: semantic.Err.Error()}
	default:
		return &Error{Pointer: semantic.JSONPointer, Cause: "must be " + shape(semantic.GoType)}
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
