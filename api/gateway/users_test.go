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
