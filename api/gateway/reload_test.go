package gateway_test

import (
	"strings"
	"testing"

	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/remittest"
	"github.com/remit/remit/test/upstreamtest"
)

func TestACallThatIsAllowedAfterAReloadRunsOnTheNewCatalogsServer(t *testing.T) {
	r := start(t, upstreamtest.JSON, "", "")
	successor := upstreamtest.Start(t, upstreamtest.JSON)
	created := r.Activate(task.Interactive, `[{tool: reply}]`)
	replies := make(chan string)
	call := func() {
		_, reply := r.post(t.Context(), created.Token, rawCall("send", toAnn))
		replies <- reply
	}
	go call()
	approval := r.waiting(created)
	remittest.Must(t, r.Reconfigure(remittest.Options{Catalog: successor.Upstream("") + upstreamtest.Catalog}))
	r.Decide(approval, task.Verdict{Decision: task.Approve})
	if strings.Contains(<-replies, "Pending") { // On a slow machine the hold runs out first.
		go call()
		<-replies
	}
	r.ran()
	if calls := successor.Calls(); len(calls) != 1 {
		t.Errorf("the new server ran %q", calls)
	}
}

func TestARepeatGetsItsFirstResultAfterAReload(t *testing.T) {
	r := start(t, upstreamtest.JSON, "", "")
	a := r.agent(r.Activate(task.Autonomous, sendToAnn))
	call := params("send", toAnn)
	call.Meta = map[string]any{gateway.MetaCallID: "once"}
	a.expect(call, "done")
	remittest.Must(t, r.Reconfigure(remittest.Options{Catalog: r.server.Upstream("") + upstreamtest.Catalog}))
	a.expect(call, "done")
	if calls := r.server.Calls(); len(calls) != 1 {
		t.Errorf("the server ran %q", calls)
	}
}
