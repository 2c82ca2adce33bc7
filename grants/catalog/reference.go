package catalog

import (
	"encoding/json/jsontext"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// referencesIn gives each $ref of a parsed schema.
func referencesIn(root map[string]any) (refs []string) {
	eachSchema(root, func(schema map[string]any) {
		if ref, refers := schema["$ref"].(string); refers {
			refs = append(refs, ref)
		}
	})
	return refs
}

// isPointer reports whether a reference is a path from the schema's own root.
func isPointer(ref string) bool { return ref == "#" || strings.HasPrefix(ref, "#/") }

// resolves reports whether anything stands where a pointer leads.
func resolves(root map[string]any, ref string) bool {
	pointer, err := url.PathUnescape(ref[len("#"):])
	if err != nil {
		return false
	}
	var here any = root
	for token := range jsontext.Pointer(pointer).Tokens() {
		object, _ := here.(map[string]any)
		list, _ := here.([]any)
		here = object[token]
		if i, err := strconv.Atoi(token); err == nil && 0 <= i && i < len(list) {
			here = list[i]
		}
	}
	return here != nil
}

// dropDanglingReferences removes the pointers that lead nowhere, as one to the components of an OpenAPI
// document does. Its error names one of them.
func dropDanglingReferences(root map[string]any) (dropped error) {
	hasInnerRoots := false
	eachSchema(root, func(schema map[string]any) { hasInnerRoots = hasInnerRoots || schema["$id"] != nil })
	if hasInnerRoots {
		return nil
	}
	eachSchema(root, func(schema map[string]any) {
		if ref, _ := schema["$ref"].(string); isPointer(ref) && !resolves(root, ref) {
			delete(schema, "$ref")
			dropped = fmt.Errorf("the reference %.80q is not found", ref)
		}
	})
	return dropped
}
