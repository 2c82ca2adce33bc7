package channels

import (
	"testing"

	"github.com/remit/remit/broker/task"
	ct "github.com/remit/remit/test/channeltest"
	rt "github.com/remit/remit/test/remittest"
)

func TestAReviewNeedsTwoDifferentMembersInSlack(t *testing.T) {
	const policy = "policy: {reviews: [{tools: [send_money], by: [anne, bob, o.brien, admin], count: 2}]}\n"
	for users, approvable := range map[string]bool{
		"{anne: UANNE, bob: UBOB, o.brien: UOBRIEN}":            true,
		"{anne: UANNE, bob: UBOB, o.brien: UBOB, admin: UANNE}": false,
	} {
		slack := ct.NewSlack(t)
		o := office{rt.Start(t, rt.Options{Config: slack.Config(users) + policy}), slack, t}
		created := o.Activate(task.Interactive, `[{tool: send_money, arguments: {account: {one_of: [A1]}, amount: {max: 9000}}}]`)
		id := o.Expect(task.Wait, created, rt.Call("", "send_money", `{"account":"A1","amount":5000}`)).ApprovalID
		bob := slack.Await(id, "anne asked").Button("Allow once")
		anne := bob
		anne.Member = "UANNE"
		o.wantRefused(anne, "not yours to answer")
		slack.Send(bob)
		slack.Send(bob)
		slack.Await(id, "Agreed so far: bob.")
		if !approvable {
			if got := slack.About(id); len(got) != 1 || o.approval(id).Status != task.Pending {
				t.Errorf("one member counted twice: %v", got)
			}
			continue
		}
		rt.Eventually(t, "both are asked", func() bool { return len(slack.About(id)) == 2 })
		slack.Send(slack.About(id)[1].Button("Allow once"))
		slack.Await(id, "Approved by bob, o.brien.")
	}
}
