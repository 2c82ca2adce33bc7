package api_test

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestStalledClientsAndEventReadersStarveNobody(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{})
	head := "Host: remit\r\nAuthorization: Bearer " + rt.Token("admin") + "\r\n"
	for _, sent := range []string{"POST /tasks HTT", "POST /tasks HTTP/1.1\r\n" + head + "Content-Length: 900\r\n\r\n{", "GET /events HTTP/1.1\r\n" + head + "\r\n"} {
		for range 12 {
			conn, err := net.Dial("tcp", strings.TrimPrefix(r.URL, "http://"))
			rt.Must(t, err)
			defer conn.Close()
			rt.Must(t, conn.(*net.TCPConn).SetReadBuffer(1024))
			_, err = fmt.Fprint(conn, sent)
			rt.Must(t, err)
		}
	}
	reader, err := r.Anne.Events(t.Context(), "")
	rt.Must(t, err)
	defer reader.Close()
	// These events are more than the stalled readers' sockets can hold.
	created := r.Activate(task.Interactive, "[{tool: list_channels}]")
	for i := range 5 {
		asked := r.Expect(task.Wait, created, rt.Call("", "send_email", fmt.Sprintf(`{"to":"%d@b.c","body":"%s"}`, i, strings.Repeat("x", 1000<<10))))
		for event := (task.CloudEvent{}); !strings.Contains(string(event.Data), asked.ApprovalID); {
			event, err = reader.Next()
			rt.Must(t, err)
		}
		r.Expect(task.Allow, created, rt.Call("", "list_channels", "{}"))
	}
}
