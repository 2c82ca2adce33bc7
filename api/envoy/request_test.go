package envoy

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"
)

func FuzzALaxServerReadsTheSameCall(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"send","arguments":{"to":"a"},"_meta":{}}}`))
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"method":"ping","Method":"tools/call","param\u0073":{"Name":"x"}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		m, err := request{method: http.MethodPost, header: http.Header{"Content-Type": {"application/json"}}, body: body}.message()
		if err != nil {
			return
		}
		// This decoder ignores case, and takes the last of two keys.
		var lax struct {
			Method string
			Params json.RawMessage
		}
		if err := json.Unmarshal(body, &lax); err != nil || lax.Method != m.Method || (lax.Method == "tools/call") != (m.call != nil) {
			t.Fatalf("read as %+v, and by a server as %+v (%v)", m, lax, err)
		}
		var called struct {
			Name      string
			Arguments json.RawMessage
		}
		if m.call != nil && (json.Unmarshal(lax.Params, &called) != nil || called.Name != m.call.Name || !bytes.Equal(called.Arguments, m.call.Arguments)) {
			t.Fatalf("checked as %+v, and run as %+v", m.call, called)
		}
	})
}
