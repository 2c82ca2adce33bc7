package hook

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"

	"github.com/remit/remit/api/hook/hosts"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/workspace"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

// maxShownChange bounds the characters of an edit that a question shows.
const maxShownChange = 100_000

// partsOf gives the checks that a host's call needs. Reads come first, so that their marks hold back the rest.
// Commands come next, since a budget should not be spent on a line that then waits for a person.
func partsOf(e hosts.Event, cat *catalog.Catalog) ([]task.CheckRequest, error) {
	calls := e.Calls
	if e.MCP != nil {
		if tool := toolOf(*e.MCP, cat); tool != nil {
			return []task.CheckRequest{{Tool: tool.Name, Arguments: e.Input}}, nil
		}
		calls = []workspace.Call{{Tool: workspace.UseTool, HostTool: e.Tool, Input: string(e.Input)}}
	}
	rank := func(call workspace.Call) int {
		switch {
		case cat.Tool(call.Tool).Effect == catalog.Read && call.Tool != workspace.SearchWeb:
			return 0
		case call.Tool == workspace.RunCommands:
			return 1
		default:
			return 2
		}
	}
	var parts []task.CheckRequest
	for _, call := range slices.SortedStableFunc(slices.Values(calls), func(a, b workspace.Call) int { return cmp.Compare(rank(a), rank(b)) }) {
		call.Change = display.Clip(call.Change, maxShownChange)
		arguments, err := json.Marshal(call, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return nil, err
		}
		parts = append(parts, task.CheckRequest{Tool: call.Tool, Arguments: arguments})
	}
	return parts, nil
}

// toolOf finds a server's tool in the catalog that has the server's name, or gives nil. Hosts rewrite the
// punctuation in both names. A tool of another catalog is never taken for it, whatever it is called.
func toolOf(named hosts.MCPTool, cat *catalog.Catalog) *catalog.Tool {
	var alike []*catalog.Tool
	for _, file := range cat.Files {
		if !sameWords(file.Service(), named.Server) {
			continue
		}
		for _, tool := range file.Tools {
			if tool.UpstreamName == named.Tool && !workspace.Has(tool) {
				return tool
			}
			if sameWords(tool.UpstreamName, named.Tool) && !workspace.Has(tool) {
				alike = append(alike, tool)
			}
		}
	}
	if len(alike) != 1 {
		return nil
	}
	return alike[0]
}

func sameWords(a, b string) bool {
	return strings.Join(lexical.Words(a), " ") == strings.Join(lexical.Words(b), " ")
}
