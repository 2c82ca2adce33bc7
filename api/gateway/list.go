package gateway

import (
	"cmp"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/api/status"
	"github.com/remit/remit/grants/catalog"
)

// uncached tells clients not to cache a list of tools, because it belongs to one task and
// changes with that task's plan.
var uncached = mcp.Cacheable{CacheScope: "private"}

// offers describes each tool that has an upstream in the catalog's words, so
// that nothing a server says later reaches an agent unreviewed.
func offers(cat *catalog.Catalog) map[string]*mcp.Tool {
	all := map[string]*mcp.Tool{}
	for _, t := range cat.Tools {
		if t.File.Upstream == nil {
			continue
		}
		worst := t.Effect
		for _, byValue := range t.EffectBy {
			for _, effect := range byValue {
				worst = catalog.Riskier(worst, effect)
			}
		}
		all[t.Name] = &mcp.Tool{Name: t.Name, Description: cmp.Or(t.Description, t.Name), InputSchema: t.OfferedSchema(),
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: worst == catalog.Read, DestructiveHint: new(worst == catalog.Destructive)}}
	}
	return all
}

func (g *Gateway) list(c *caller, req *mcp.ListToolsRequest) (mcp.Result, error) {
	if req.Params != nil && req.Params.Cursor != "" {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the list has one page, and no cursor"}
	}
	tools, err := g.offered(c)
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: status.Logged(g.log, err).Detail}
	}
	return &mcp.ListToolsResult{Cacheable: uncached, Tools: tools}, nil
}

// offered gives the task's list of tools, which is never nil without an error.
func (g *Gateway) offered(c *caller) ([]*mcp.Tool, error) {
	tools, err := c.Tools(c.ctx)
	if err != nil {
		return nil, err
	}
	list := []*mcp.Tool{}
	offers := g.snapshotOf(g.broker.Rules()).offers
	for _, t := range tools {
		if offer := offers[t.Name]; offer != nil {
			list = append(list, offer)
		}
	}
	return list, nil
}
