package gateway

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/internal/upstream"
)

// edition is the gateway's view of one set of the broker's rules. Its catalog and
// its upstreams belong together, and a reload replaces both at once.
type edition struct {
	rules     *broker.Rules
	upstreams *upstream.Pool
	// offers holds what agents are told of each tool, by name.
	offers map[string]*mcp.Tool
}

// editionOf gives the edition of some rules, and keeps it for the calls that follow.
func (g *Gateway) editionOf(rules *broker.Rules) *edition {
	if latest := g.latest.Load(); latest != nil && latest.rules == rules {
		return latest
	}
	e := &edition{rules: rules, upstreams: rules.Upstreams.(*upstream.Pool), offers: offers(rules.Catalog)}
	g.latest.Store(e)
	return e
}
