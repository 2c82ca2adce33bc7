package upstream

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"testing"
)

func TestAnEventMaySpanLinesAndEndWithoutABlankOne(t *testing.T) {
	x := &exchange{}
	x.begin(t.Context())
	stream := "id: 1\ndata:\n\ndata: {\"id\":4,\ndata: \"result\":{\"a\":1}}"
	passed, err := io.ReadAll(&events{lines: bufio.NewReader(strings.NewReader(stream)), exchange: x})
	if want := "id: 1\n\ndata: {\"jsonrpc\":\"2.0\",\"id\":4,\"result\":{}}\n\n"; err != nil || string(passed) != want || string(*x.result.Load()) != `{"a":1}` {
		t.Errorf("passed %q, %v", passed, err)
	}
}

// FuzzReplies feeds the same bytes to every reader of what a server sends.
func FuzzReplies(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"\ud83d"}],"tools":[]}}`))
	f.Add([]byte("event: message\r\ndata: {\"method\":\"notifications/progress\",\"params\":{\"progressToken\":\"t\"}}\r\n\r\n"))
	f.Add([]byte(strings.Repeat("x", 2000) + "\nshort\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		x := &exchange{listing: true, token: "t", progress: func(Progress) {}}
		x.begin(t.Context())
		_, _ = io.ReadAll(&events{lines: bufio.NewReader(bytes.NewReader(data)), exchange: x})
		p := &process{}
		p.waiting.Store("1", x)
		p.screen(data, true)
		if raw := x.result.Load(); raw != nil {
			if result, err := parseResult(*raw); err == nil && result.Root() != nil && !result.Root().IsValid(lenient) {
				t.Errorf("the root %q is not JSON", result.Root())
			}
		}
		first, _, _ := bytes.Cut(data, []byte("\n"))
		line, whole, _ := readLine(bufio.NewReaderSize(bytes.NewReader(data), 16), 1000)
		if whole && !bytes.Equal(line, bytes.TrimRight(first, "\r")) || len(line) > 1002 || !whole && len(first) <= 1000 {
			t.Errorf("read %d bytes of a line of %d; whole: %v", len(line), len(first), whole)
		}
	})
}
