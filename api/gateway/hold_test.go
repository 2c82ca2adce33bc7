package gateway_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/remittest"
	"github.com/remit/remit/test/upstreamtest"
)

func TestACallIsHeldPastTheDefaultWhenItsClientAllowsIt(t *testing.T) {
	for name, allow := range map[string]struct{ query, meta string }{
		"by its URL":   {query: "?wait=1m"},
		"by its _meta": {query: "?wait=0s", meta: "1m"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t, upstreamtest.JSON, "", "")
			created := r.Activate(task.Interactive, `[{tool: reply}]`)
			reports := make(chan float64, 64)
			a := dial(t, &mcp.StreamableClientTransport{Endpoint: r.URL + "/mcp" + allow.query, HTTPClient: gateway.Bridge{Token: created.Token}.HTTPClient()}, "",
				&mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, report *mcp.ProgressNotificationClientRequest) {
					reports <- report.Params.Progress
				}})
			call := params("send", toAnn)
			call.Meta = mcp.Meta{"progressToken": "p"}
			if allow.meta != "" {
				call.Meta[gateway.MetaWait] = allow.meta
			}
			answered, giveUp := context.WithCancel(t.Context())
			next := func() float64 {
				select {
				case progress := <-reports:
					return progress
				case <-answered.Done():
					return 0
				}
			}
			var caller sync.WaitGroup
			caller.Go(func() {
				defer giveUp()
				a.expect(call, "done")
			})
			// The second report comes after the default hold would have run out.
			if first, second := next(), next(); second <= first {
				t.Errorf("progress went from %v to %v", first, second)
			}
			r.ran()
			r.Decide(r.waiting(created), task.Verdict{Decision: task.Approve})
			caller.Wait()
			r.ran(sentToAnn)
		})
	}
}

func TestAWaitThatIsNoDurationOrTooLongIsRefused(t *testing.T) {
	r := start(t, upstreamtest.JSON, "", "")
	created := r.Activate(task.Autonomous, sendToAnn)
	for _, wait := range []any{"soon", "-1s", "6m", 30} {
		call := params("send", toAnn)
		call.Meta = mcp.Meta{gateway.MetaWait: wait}
		if _, err := r.agent(created).CallTool(t.Context(), call); err == nil || !strings.Contains(err.Error(), "remit/wait must be a duration") {
			t.Errorf("%v: got %v", wait, err)
		}
	}
	reply, err := gateway.Bridge{Token: created.Token}.HTTPClient().Post(r.URL+"/mcp?wait=30", "application/json", http.NoBody)
	if err == nil {
		remittest.Must(t, reply.Body.Close())
		t.Fatal("a URL with a bad wait was served")
	}
	if !strings.Contains(err.Error(), "wait: must be a duration") {
		t.Error(err)
	}
	r.ran()
}
