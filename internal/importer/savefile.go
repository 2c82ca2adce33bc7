package importer

import (
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// plainFileName admits no separator and no "..", so the name stays in its folder.
const plainFileName = `^\.?[^./\\][^/\\]*$`

// confineSavedFile restricts a tool that writes to a path which it joins from a folder and a
// file name. A server would fill in a missing part, perhaps with a name that a stranger chose,
// so the catalog's schema is changed to require both.
func (t *tool) confineSavedFile() {
	name := t.pathTarget((*argument).isFileName)
	folder := t.pathTarget(func(a *argument) bool { return !a.isFileName() && a.savesFile() })
	if name == nil || folder == nil {
		return
	}
	parsed, _ := canon.Parse(t.InputSchema) // The schema has compiled, so it parses.
	schema, _ := parsed.(map[string]any)
	requireText(schema, folder, "minLength", canon.Number("1"))
	requireText(schema, name, "pattern", plainFileName)
	t.InputSchema = canon.Encode(schema)
	name.Within = []string{folder.Path}
	if t.Effect != catalog.Destructive {
		t.Effect, t.effectNote = catalog.Destructive, "it saves a file, which may replace another"
	}
}

func (a *argument) isFileName() bool { return a.name == "filename" || a.name == "file_name" }

// pathTarget gives the first top-level target that holds a single path and satisfies fits, or nil.
func (t *tool) pathTarget(fits func(*argument) bool) *argument {
	for _, a := range t.args {
		if a.Role == catalog.Target && a.KindName == string(canon.Path) && a.Path == a.root() && !a.List && fits(a) {
			return a
		}
	}
	return nil
}

// requireText changes a parsed schema, so that a call must give the argument as text that meets a keyword.
func requireText(schema map[string]any, a *argument, keyword string, value any) {
	property := objectAt(objectAt(schema, "properties"), a.Path)
	property["type"] = "string"
	property[keyword] = value
	delete(property, "default")
	required, _ := schema["required"].([]any)
	if !slices.Contains(required, any(a.Path)) {
		schema["required"] = append(required, a.Path)
	}
	a.Required, a.Optional = true, false
}

// objectAt gives the object under a key, and puts an empty one there if there is none.
func objectAt(parent map[string]any, key string) map[string]any {
	object, isObject := parent[key].(map[string]any)
	if !isObject {
		object = map[string]any{}
		parent[key] = object
	}
	return object
}
