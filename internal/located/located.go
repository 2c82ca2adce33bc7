// Package located holds errors that say where in a JSON or YAML document a fault is.
package located

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/remit/remit/internal/display"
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
			place.WriteString("." + display.Clip(token, 80))
		}
	}
	if place.Len() == 0 {
		return e.Cause
	}
	return display.Clip(strings.TrimPrefix(place.String(), "."), 300) + ": " + e.Cause
}
