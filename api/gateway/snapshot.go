package gateway

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/internal/upstream"
)

// snapshot is what the gateway derives from one version of the broker's rules. A call uses one
// snapshot throughout, so that a reload cannot pair one catalog with another's upstreams.
type snapshot struct {
	rules     *broker.Rules
	upstreams *upstream.Pool
	// offers holds what agents are told of each tool, by name.
	offers map[string]*mcp.Tool
}

// snapshotOf gives the snapshot of a version of the rules, and caches it for the calls that follow.
func (g *Gateway) snapshotOf(rules *broker.Rules) *snapshot {
	if latest := g.latest.Load(); latest != nil && latest.rules == rules {
		return latest
	}
	s := &snapshot{rules: rules, upstreams: rules.Upstreams.(*upstream.Pool), offers: offers(rules.Catalog)}
	g.latest.Store(s)
	return s
}
