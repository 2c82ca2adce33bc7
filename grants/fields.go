package grants

import (
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/display"
)

// maxFields bounds the rows that one argument is spread over.
const maxFields = 60

// Field is one part of a call's arguments, fit to show to a person.
type Field struct {
	// Name is its place, as in edits[0].oldText.
	Name string
	// Text may have several lines. A target's has one, in which all that is invisible shows.
	Text string
	// Verbatim is set when Text is a string as the agent wrote it. Any other is JSON.
	Verbatim bool
}

// Fields spreads a call's arguments out, so that each text in them, such as either side of
// an edit, can be read as it is. Pinned is the permission for that very call, which lists its targets.
func Fields(arguments jsontext.Value, pinned PermissionView) (fields []Field) {
	parsed, _ := canon.Parse(arguments) // A plan has none.
	object, _ := parsed.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		whole := spot{name: fieldName(key), path: key, pinned: pinned.Arguments}
		spread := whole.spread(object[key])
		if len(spread) > maxFields {
			indented := canon.Encode(object[key])
			_ = indented.Indent(jsontext.WithIndent("  ")) // It was just encoded.
			spread = []Field{{Name: whole.name, Text: display.ProseLines(string(indented))}}
		}
		fields = append(fields, spread...)
	}
	return fields
}

// spot is a place in a call's arguments: by name as a person sees it, and by path as the catalog does.
type spot struct {
	name, path string
	pinned     map[string]Constraint
}

func (s spot) spread(v any) (fields []Field) {
	if _, isTarget := s.pinned[s.path]; isTarget {
		return []Field{s.field(v, display.Visible)}
	}
	object, _ := v.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		fields = append(fields, spot{s.name + "." + fieldName(key), s.path + "." + key, s.pinned}.spread(object[key])...)
	}
	list, _ := v.([]any)
	for i, item := range list {
		fields = append(fields, spot{fmt.Sprintf("%s[%d]", s.name, i), s.path + "[*]", s.pinned}.spread(item)...)
	}
	if len(fields) == 0 {
		return []Field{s.field(v, display.ProseLines)}
	}
	return fields
}

func (s spot) field(v any, show func(string) string) Field {
	if text, _ := v.(string); strings.TrimSpace(text) != "" {
		return Field{Name: s.name, Text: show(text), Verbatim: true}
	}
	return Field{Name: s.name, Text: show(string(canon.Encode(v)))}
}

var plainKey = regexp.MustCompile(`^[\pL\d_$@-]+$`)

// fieldName quotes a key that could pass for a deeper place.
func fieldName(key string) string {
	if !plainKey.MatchString(key) {
		key = string(canon.Encode(key))
	}
	return display.Visible(key)
}
