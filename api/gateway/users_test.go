package gateway_test

import (
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/remittest"
	"github.com/remit/remit/test/upstreamtest"
)

func TestAUserWaitsForAFullServerAtNoCostUntilAnotherUsersTaskEnds(t *testing.T) {
	r := start(t, upstreamtest.Stdio, "max_users: 1", "")
	annes := r.Activate(task.Autonomous, sendToAnn)
	r.agent(annes).expect(params("send", toAnn), "done")
	bobs, err := r.Orchestrator.Create(t.Context(),
		task.Request{Prompt: "Write to Ann.", User: "bob", Mode: task.Autonomous, Permissions: remittest.Plan(t, sendToAnn)}, "")
	remittest.Must(t, err)
	bob := r.agent(bobs)

	// Any connection is spared for its first idle second. After that, only the task keeps it.
	time.Sleep(1200 * time.Millisecond)
	bob.expect(params("send", toAnn), "!as many users as it may have; try again later. The call has not run")

	_, err = r.Orchestrator.Revoke(t.Context(), annes.ID)
	remittest.Must(t, err)
	bob.expect(params("send", toAnn), "done")
}

func TestOneUsersHungCallSpendsNoneOfAnothersBudget(t *testing.T) {
	r := start(t, upstreamtest.Stdio, "shared: true, timeout: 2s", "")
	annes := r.Activate(task.Autonomous, `[{tool: misbehave}]`)
	bobs, err := r.Orchestrator.Create(t.Context(),
		task.Request{Prompt: "Write to Ann.", User: "bob", Mode: task.Autonomous, Permissions: remittest.Plan(t, sendToAnn)}, "")
	remittest.Must(t, err)
	go r.post(t.Context(), annes.Token, rawCall("misbehave", `{"how":"wedge"}`))
	remittest.Eventually(t, "the server is stuck", func() bool { return len(r.server.Calls()) == 1 })

	r.agent(bobs).expect(params("send", toAnn), "done")
	r.ran(`misbehave {"how":"wedge"}`, sentToAnn)
}
