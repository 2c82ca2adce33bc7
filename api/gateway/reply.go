package gateway

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/upstream"
)

// Keys of a result's _meta. A call may carry MetaCallID, to be run at most once.
const (
	MetaDecision   = "remit/decision"
	MetaWould      = "remit/would"
	MetaReason     = "remit/reason"
	MetaCallID     = "remit/call_id"
	MetaApprovalID = "remit/approval_id"
	MetaRepeat     = "remit/repeat"
	MetaNote       = "remit/note"
)

// MetaWait is the key of a call's _meta that says how long it may be held for a verdict.
const MetaWait = "remit/wait"

// firstStateless is the first protocol revision in which every result has a resultType.
const firstStateless = "2026-07-28"

// reply is a tool's result with the upstream's parts as they came. The
// upstream's own _meta is left out, so that it cannot speak for Remit.
type reply struct {
	mcp.ResultBase
	result *upstream.Result
	// needsType is set when the caller's revision requires a resultType.
	needsType bool
}

func newReply(req *mcp.CallToolRequest, d task.Decision, result *upstream.Result) *reply {
	meta := mcp.Meta{}
	if d.Decision != "" {
		meta[MetaDecision] = d.Decision
		meta[MetaCallID] = d.CallID
	}
	if d.Decision == task.Deny || d.Decision == task.Wait {
		meta[MetaReason] = d.Reason
	}
	if d.Would != "" {
		meta[MetaWould] = d.Would
		meta[MetaReason] = d.Reason
	}
	if d.ApprovalID != "" {
		meta[MetaApprovalID] = d.ApprovalID
	}
	if d.Repeat {
		meta[MetaRepeat] = true
	}
	return &reply{mcp.ResultBase{Meta: meta}, result, req.ProtocolVersion() >= firstStateless}
}

// MarshalJSON implements json.Marshaler.
func (r *reply) MarshalJSON() ([]byte, error) {
	wire := struct {
		upstream.Result
		Type string   `json:"resultType,omitempty"`
		Meta mcp.Meta `json:"_meta,omitempty"`
	}{Result: *r.result, Meta: r.Meta}
	if r.needsType {
		wire.Type = "complete"
	} else if wire.Structured.Kind() != '{' {
		wire.Structured = nil // Older revisions allow only an object here. The text block has the same value.
	}
	return json.Marshal(wire, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true))
}

// refusal words a denied or pending decision and says what to do next. It is a tool error,
// because clients show those to the model.
func refusal(d task.Decision) *upstream.Result {
	if d.Decision == task.Wait {
		who := "the user has"
		if d.Code == task.CodeReview {
			who = "its reviewers have"
		}
		return upstream.ErrorResult(fmt.Sprintf("Pending: %s. The call has not run. Make the same call again, "+
			"with the same arguments: it runs once %s approved.", d.Reason, who))
	}
	return upstream.ErrorResult(fmt.Sprintf("Denied: %s. The call has not run. If the arguments were malformed, correct them; "+
		"otherwise do not retry or work around it, and tell the user.", d.Reason))
}
