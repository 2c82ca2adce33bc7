package grants

import (
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// maxAttempted bounds the arguments that are kept of a malformed call, and maxAttemptedPath the length of each one's name.
const (
	maxAttempted     = 16
	maxAttemptedPath = 64
)

// Attempted gives what can be read of the targets of a call that [NewCall] has refused. Like [Call.Targets] it holds
// no content: where the catalog does not know a tool or an argument, it keeps only what is wholly addresses or a URL.
func Attempted(cat *catalog.Catalog, tool string, arguments map[string]any) Targets {
	found := attempted{declared: Targets{}, undeclared: Targets{}}
	shape := &catalog.Shape{}
	if t := cat.Tool(tool); t != nil {
		shape = t.Shape
	}
	found.walk(shape, "", arguments)
	maps.Copy(found.undeclared, found.declared)
	return found.undeclared
}

type attempted struct{ declared, undeclared Targets }

// walk follows a value as far as it has the catalog's shape. A list may stand where one value should, and one value for a list.
func (found attempted) walk(place *catalog.Shape, path string, v any) {
	if place.Items != nil {
		place = place.Items
	}
	switch v := v.(type) {
	case nil:
	case []any:
		for _, item := range v {
			found.walk(place, path, item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			field := place.Fields[name]
			if field == nil {
				field = &catalog.Shape{Argument: place.Argument}
			}
			found.walk(field, name, v[name])
		}
	default:
		found.keep(place.Argument, path, v)
	}
}

func (found attempted) keep(a *catalog.Argument, path string, v any) {
	text, isText := v.(string)
	switch {
	case a == nil || a.Role == catalog.Forbidden:
		hasRoom := len(found.undeclared) < maxAttempted || found.undeclared[path] != nil
		if hasRoom && len(path) <= maxAttemptedPath {
			addTargets(found.undeclared, path, plainTargets(text))
		}
	case !a.Role.Constrainable() || canon.Empty(v):
	case isText:
		addTargets(found.declared, a.Path, a.Read(text).Values)
	default:
		found.declared[a.Path] = append(found.declared[a.Path], canon.ScalarOf(v))
	}
}

func addTargets(t Targets, path string, values []string) {
	for _, text := range values {
		t[path] = append(t[path], canon.Scalar{Text: text})
	}
}

// plainTargets gives the addresses or the web URL that a text consists of, if it does.
func plainTargets(text string) []string {
	format := canon.Email
	if strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") {
		format = canon.URL
	}
	if reading := format.Read(text); reading.Sound {
		return reading.Values
	}
	return nil
}
