package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
)

// Pin is a digest of what the server says of the tool: its description, schemas
// and hints. Spacing does not count, nor does an order that means nothing.
func (t *Listed) Pin() string { return t.digest(sorted(t.InputSchema), sorted(t.OutputSchema)) }

func (t *Listed) digest(input, output map[string]any) string {
	hint := func(b *bool) any {
		if b == nil {
			return nil
		}
		return *b
	}
	sum := sha256.Sum256(canon.Encode([]any{t.Description, input, output, hint(t.ReadOnly), hint(t.Destructive)}))
	return "sha256:" + hex.EncodeToString(sum[:16])
}

// isPinnedTo reports whether the tool's pin is that of a listed tool. A pin of 0.1.0 has each list in the order
// of the day that it was taken, which the server may still have, and which the catalog's own schema keeps.
func (t *Tool) isPinnedTo(listed *Listed) bool {
	if t.Pin == listed.Pin() {
		return true
	}
	output := asWritten(listed.OutputSchema)
	if t.Pin == listed.digest(asWritten(listed.InputSchema), output) {
		return true
	}
	isReordered := canon.Text(sorted(t.InputSchema)) == canon.Text(sorted(listed.InputSchema))
	return isReordered && t.Pin == listed.digest(asWritten(t.InputSchema), output)
}

// asWritten gives nil for a schema that cannot be read, which is a fault of its own.
func asWritten(raw jsontext.Value) map[string]any {
	schema, _ := parseSchema(raw)
	return schema
}

// sorted gives a schema with each list that is a set in one order.
func sorted(raw jsontext.Value) map[string]any {
	root := asWritten(raw)
	sets := []string{"enum", "required", "type", "examples"}
	// A reference may pick a branch by its position.
	if !slices.ContainsFunc(referencesIn(root), func(ref string) bool { return strings.Contains(ref, "Of/") }) {
		sets = append(sets, "anyOf", "oneOf", "allOf")
	}
	var outermostFirst []map[string]any
	eachSchema(root, func(schema map[string]any) { outermostFirst = append(outermostFirst, schema) })
	for _, schema := range slices.Backward(outermostFirst) {
		for _, keyword := range sets {
			sortSet(schema[keyword])
		}
		dependent, _ := schema["dependentRequired"].(map[string]any)
		for _, names := range dependent {
			sortSet(names)
		}
	}
	return root
}

// sortSet sorts a list in place, and leaves any other value alone.
func sortSet(v any) {
	type member struct {
		text  string
		value any
	}
	list, _ := v.([]any)
	members := make([]member, len(list))
	for i, value := range list {
		members[i] = member{string(canon.Encode(value)), value}
	}
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.text, b.text) })
	for i, m := range members {
		list[i] = m.value
	}
}
