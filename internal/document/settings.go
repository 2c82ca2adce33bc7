package document

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/remit/remit/internal/located"
)

// maxSettingsDepth is far above what any settings file has, and bounds the parsers' recursion.
const maxSettingsDepth = 10_000

// IsTOML reports whether a file of that name is read as TOML.
func IsTOML(name string) bool { return strings.EqualFold(filepath.Ext(name), ".toml") }

// OpenSettings reads another program's settings: TOML, or JSON with comments and trailing commas.
// Such a file may hold secrets, so no error quotes it.
func OpenSettings(path string) (*Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	doc := &Document{Name: path}
	text, err := Text(file)
	if err != nil {
		return nil, doc.Locate(err)
	}
	if IsTOML(path) {
		doc.JSON, err = fromTOML(text)
	} else {
		doc.JSON, err = fromJSONC(text)
	}
	return doc, doc.Locate(err)
}

func fromTOML(text []byte) ([]byte, error) {
	var values map[string]any
	err := toml.Unmarshal(text, &values)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := fault.Position()
		return nil, fmt.Errorf("line %d, column %d is not valid TOML", line, column)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(values, json.Deterministic(true))
}

func fromJSONC(text []byte) ([]byte, error) {
	if nestsDeeperThan(text, maxSettingsDepth) {
		return nil, fmt.Errorf("it is nested more than %d deep", maxSettingsDepth)
	}
	// The library needs a line's end after a last comment.
	standard, err := hujson.Standardize(append(text, '\n'))
	if err != nil {
		place, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		return nil, fmt.Errorf("%s is not valid JSON", place)
	}
	return standard, nil
}

// nestsDeeperThan counts the brackets in strings too, which does no harm at such a limit.
func nestsDeeperThan(text []byte, limit int) bool {
	depth := 0
	for _, b := range text {
		switch b {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > limit {
			return true
		}
	}
	return false
}

// DecodeKnown fills a Go value and passes over the keys that it does not have. As in
// the programs that own such files, the last of two equal keys counts.
func (d *Document) DecodeKnown(into any, options ...json.Options) error {
	err := json.Unmarshal(d.JSON, into, append(options, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))...)
	misfit, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return d.Locate(err)
	}
	fault := &located.Error{Pointer: misfit.JSONPointer, Cause: "this has the wrong type of value"}
	if IsTOML(d.Name) { // Its lines are not those of the JSON.
		return fmt.Errorf("%s: %w", d.Name, fault)
	}
	return d.Locate(fault)
}
