package gateway

import (
	"encoding/json/v2"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/broker/task"
)

// Refusal gives the result that the gateway would send for a denied or pending call in a
// protocol revision, so that a proxy can answer in the same way.
func Refusal(d task.Decision, revision string) json.Marshaler {
	req := &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{Meta: mcp.Meta{mcp.MetaKeyProtocolVersion: revision}}}
	return newReply(req, d, refusal(d))
}
