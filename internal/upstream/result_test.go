package upstream_test

import (
	"encoding/json/v2"
	"testing"

	"github.com/remit/remit/internal/upstream"
)

func TestTheRootIsWhereTheServerPutItsData(t *testing.T) {
	const resource = `{"type":"resource","resource":{"uri":"a:b","text":"{\"id\":1}"}}`
	for result, want := range map[string]string{
		`{"content":[` + resource + `]}`:                                    `{"id":1}`,
		`{"content":[{"type":"text","text":"Saved."},` + resource + `]}`:    `"Saved."`,
		`{"content":[{"type":"text","text":"[1]"}],"structuredContent":{}}`: `[1]`,
		`{"content":[],"structuredContent":{}}`:                             `{}`,
		`{"content":[` + resource + `],"isError":true}`:                     ``,
	} {
		var r upstream.Result
		if err := json.Unmarshal([]byte(result), &r); err != nil || string(r.Root()) != want {
			t.Errorf("%s has the root %s: %v", result, r.Root(), err)
		}
	}
}
