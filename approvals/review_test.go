package approvals_test

import (
	"testing"
	"time"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestAReviewerHearsOfTheReviewAloneAndAnswersIt(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{Config: "policy: {reviews: [{tools: [post_message], by: [bob, o.brien], count: 2}]}"})
	bob := connect(t, r, "bob")
	events := bob.listen(approvals.EventSubject("bob", ">"))
	created := r.Activate(task.Interactive, plan)
	post := rt.Call("", "post_message", `{"channel_id":"C0123"}`)
	id := r.Expect(task.Wait, created, post).ApprovalID
	_, err := bob.RequestMsg(verdict(rt.Token("bob"), id), time.Minute)
	rt.Must(t, err)
	_, err = r.Client("o.brien").Decide(t.Context(), id, task.Verdict{Decision: task.Approve})
	rt.Must(t, err)
	r.Expect(task.Allow, created, post)
	for _, want := range []string{task.ApprovalRequested, task.ApprovalUpdated, task.ApprovalDecided} {
		msg, err := events.NextMsg(time.Minute)
		rt.Must(t, err)
		if event := decode[task.CloudEvent](t, msg.Data); event.Type != want || decode[task.ApprovalView](t, event.Data).ID != id {
			t.Fatalf("got %s, want the review's %s", msg.Data, want)
		}
	}
}
