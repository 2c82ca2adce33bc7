package upstream

import (
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/remit/remit/grants/catalog"
)

// mirror is an argument that a call must repeat in an HTTP header. In the stateless
// revision a tool's schema asks for that with the keyword x-mcp-header.
type mirror struct {
	path   []string
	header string
}

// mirrorsOf gives the mirrors of each listed tool, by the tool's name.
func mirrorsOf(listing *catalog.Listing) map[string][]mirror {
	byTool := map[string][]mirror{}
	for _, tool := range listing.Tools {
		var schema map[string]any
		if err := json.Unmarshal(tool.InputSchema, &schema, lenient); err == nil {
			byTool[tool.Name] = mirrorsIn(schema, nil)
		}
	}
	return byTool
}

func mirrorsIn(schema map[string]any, path []string) []mirror {
	var mirrors []mirror
	properties, _ := schema["properties"].(map[string]any)
	for name, value := range properties {
		property, _ := value.(map[string]any)
		propertyPath := append(slices.Clone(path), name)
		if suffix, _ := property["x-mcp-header"].(string); httpguts.ValidHeaderFieldName(suffix) {
			mirrors = append(mirrors, mirror{propertyPath, "Mcp-Param-" + suffix})
		}
		mirrors = append(mirrors, mirrorsIn(property, propertyPath)...)
	}
	return mirrors
}

// mirroredHeader gives the headers of one call. An argument that is absent, or is not a
// string, a boolean or an integer, gets none.
func mirroredHeader(mirrors []mirror, arguments jsontext.Value) http.Header {
	header := http.Header{}
	for _, m := range mirrors {
		if text, ok := headerText(valueAt(arguments, m.path)); ok {
			header.Set(m.header, text)
		}
	}
	return header
}

// valueAt decodes the value that a path of property names leads to, or gives nil.
func valueAt(raw jsontext.Value, path []string) (value any) {
	for _, name := range path {
		var object map[string]jsontext.Value
		if err := json.Unmarshal(raw, &object, lenient); err != nil {
			return nil
		}
		raw = object[name]
	}
	if err := json.Unmarshal(raw, &value, lenient); err != nil {
		return nil
	}
	return value
}

func headerText(value any) (text string, ok bool) {
	switch value := value.(type) {
	case string:
		return escapeHeader(value), true
	case bool:
		return strconv.FormatBool(value), true
	case float64:
		isExactInteger := value == math.Trunc(value) && math.Abs(value) < 1<<53
		return strconv.FormatInt(int64(value), 10), isExactInteger
	default:
		return "", false
	}
}

// escapeHeader uses the specification's Base64 form for text that a header cannot carry
// unchanged, and for text that would be mistaken for that form.
func escapeHeader(text string) string {
	const prefix, suffix = "=?base64?", "?="
	unprintable := strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	looksEscaped := strings.HasPrefix(text, prefix) && strings.HasSuffix(text, suffix)
	if unprintable || looksEscaped || strings.TrimSpace(text) != text {
		return prefix + base64.StdEncoding.EncodeToString([]byte(text)) + suffix
	}
	return text
}
