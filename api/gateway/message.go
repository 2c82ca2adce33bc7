package gateway

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
)

// message is what the gateway needs of a JSON-RPC message before the SDK has it.
// It is empty for a batch or a malformed message, which the SDK then handles alone.
type message struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Params struct {
		// RequestID is the request that a cancellation is for.
		RequestID jsontext.Value `json:"requestId"`
		Arguments span           `json:"arguments"`
		Meta      struct {
			ProgressToken jsontext.Value `json:"progressToken"`
		} `json:"_meta"`
	} `json:"params"`

	// arguments holds a call's arguments, which peek has cut out of the body.
	arguments jsontext.Value
}

// span is a value's range of bytes in the body.
type span struct{ start, end int64 }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (s *span) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	s.end = dec.InputOffset()
	s.start = s.end - int64(len(value))
	return err
}

// peek reads a message, and gives the body that the SDK is to read. A call's arguments are cut
// out of that body, because the SDK has no use for them and would scan them several times. With
// large arguments, BenchmarkGateway shows that cost.
func peek(body []byte) (message, []byte) {
	var m message
	if err := json.Unmarshal(body, &m); err != nil {
		return message{}, body
	}
	if at := m.Params.Arguments; m.Method == "tools/call" && at.end > 0 {
		m.arguments = body[at.start:at.end]
		body = slices.Concat(body[:at.start], []byte("{}"), body[at.end:])
	}
	return m, body
}

func (m *message) wantsProgress() bool { return len(m.Params.Meta.ProgressToken) > 0 }
