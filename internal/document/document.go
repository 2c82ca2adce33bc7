// Package document reads the files that operators write, in YAML or JSON, and
// reports each fault with its file and line.
//
// YAML is turned into JSON on the same lines, so one strict decoder and one set
// of json tags serve files and request bodies alike.
package document

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// MaxSize is the largest document, before and after YAML aliases are expanded.
const MaxSize = 32 << 20

// Document is a file's content as JSON.
type Document struct {
	Name string
	JSON jsontext.Value
}

// Text reads at most [MaxSize] bytes of text, heeding a byte order mark.
func Text(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())), MaxSize+1))
	if len(data) > MaxSize {
		return nil, fmt.Errorf("larger than %d MiB", MaxSize>>20)
	}
	return data, err
}

// Open reads a file.
func Open(path string) (*Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(path, file)
}

// IsJSON reports whether a file of that name is read as JSON.
func IsJSON(name string) bool { return strings.EqualFold(filepath.Ext(name), ".json") }

// Read reads JSON when the name ends in .json, and YAML otherwise.
func Read(name string, r io.Reader) (*Document, error) {
	data, err := Text(r)
	if err == nil && !IsJSON(name) {
		data, err = fromYAML(data)
	}
	if fault, ok := errors.AsType[*lineError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", name, fault.line, fault.cause)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &Document{Name: name, JSON: data}, nil
}

// Decode fills a Go value, refusing unknown keys.
func (d *Document) Decode(into any) error { return d.Locate(canon.Decode(d.JSON, into)) }

// Locate puts the file's name before an error, and the line too when it is a
// [*located.Error]. It keeps nil.
func (d *Document) Locate(err error) error {
	if err == nil {
		return nil
	}
	fault, ok := errors.AsType[*located.Error](err)
	if !ok {
		return fmt.Errorf("%s: %w", d.Name, err)
	}
	offset := min(fault.Offset, int64(len(d.JSON)))
	if offset == 0 {
		offset = d.find(fault.Pointer)
	}
	return fmt.Errorf("%s:%d: %w", d.Name, 1+bytes.Count(d.JSON[:offset], []byte("\n")), err)
}

// find gives the offset of a value, or of its nearest parent when it is missing.
func (d *Document) find(pointer jsontext.Pointer) (offset int64) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(d.JSON))
	nearest := -1
	for _, err := dec.ReadToken(); err == nil && nearest < len(pointer); _, err = dec.ReadToken() {
		if here := dec.StackPointer(); len(here) > nearest && here.Contains(pointer) {
			nearest, offset = len(here), dec.InputOffset()
		}
	}
	return offset
}

// RequireValues refuses a key that has no value, at the places that matter. In YAML that is
// what is left when a list's entries are commented out, and it must not read as "no limit".
func (d *Document) RequireValues(matters func(place jsontext.Pointer) bool) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(d.JSON))
	for token, err := dec.ReadToken(); err == nil; token, err = dec.ReadToken() {
		if token.Kind() == 'n' && matters(dec.StackPointer()) {
			return d.Locate(&located.Error{Pointer: dec.StackPointer(), Cause: "it has no value; give it one ([] is an empty list), or remove the line"})
		}
	}
	return nil
}
