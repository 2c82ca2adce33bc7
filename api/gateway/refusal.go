package gateway

import (
	"encoding/json/v2"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/broker/task"
)

// Refusal is the gateway's result for a denied or pending call, in a protocol
// revision, for a proxy to answer with.
func Refusal(d task.Decision, revision string) json.Marshaler {
	req := &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{Meta: mcp.Meta{mcp.MetaKeyProtocolVersion: revision}}}
	return newReply(req, d, refusal(d))
}
