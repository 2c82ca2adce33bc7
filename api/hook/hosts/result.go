package hosts

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"

	"github.com/remit/remit/internal/upstream"
)

// rootOfResponse reads what a host shows of an MCP result: all of it, its blocks of content, or its text.
func rootOfResponse(response jsontext.Value) jsontext.Value {
	var result upstream.Result
	var err error
	switch response.Kind() {
	case '"':
		var text string
		if json.Unmarshal(response, &text, lenient) == nil {
			return rootOfTexts(text)
		}
	case '[':
		err = json.Unmarshal(response, &result.Content, lenient)
	default:
		err = json.Unmarshal(response, &result, lenient)
	}
	if err != nil {
		return nil
	}
	if result.Structured.Kind() == 'n' {
		result.Structured = nil
	}
	return result.Root()
}

// rootOfTexts reads a result that has these blocks of text.
func rootOfTexts(texts ...string) jsontext.Value {
	var result upstream.Result
	for _, text := range texts {
		result.Content = append(result.Content, object{"type": "text", "text": text}.encode())
	}
	return result.Root()
}

// mcpNamed reads mcp__SERVER__TOOL. It gives nil for any other name, and for one
// that can be split in two ways, since one server could then pass for another.
func mcpNamed(name string) *MCPTool {
	rest, isMCP := strings.CutPrefix(name, "mcp__")
	server, tool, found := strings.Cut(rest, "__")
	if !isMCP || !found || strings.Contains("_"+tool, "__") {
		return nil
	}
	return &MCPTool{Server: server, Tool: tool}
}
