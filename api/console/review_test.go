package console_test

import (
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
)

func TestAReviewsCardShowsWhoIsNeededAndWhoHasAgreed(t *testing.T) {
	provider, oidc := startProvider(t)
	provider.UserQueue.Pop()
	provider.QueueUser(&mockoidc.MockUser{Subject: "1", Email: member, EmailVerified: true, Groups: []string{"finance"}})
	o := start(t, oidc+"\npolicy: {reviews: [{tools: [post_message], by: [anne, bob, 'group:finance'], count: 2}]}")
	created := o.running()
	id := o.Expect(task.Wait, created, post).ApprovalID
	const agree = "[value='approve once']"

	anne := o.tab("anne")
	anne.Shows("needs a review", "2 of bob and the group finance", "Nobody has agreed yet", "Nobody reviews their own task")
	anne.Lacks("Agree to this call")

	bob := o.tab("bob")
	bob.Shows("anne asked", prompt, "On track.")
	bob.Lacks("Open the task", "Allow for the task", "your request")
	bob.Screenshot("review-card")
	bob.Click(agree)
	bob.Shows("still waits", "There is nothing for you to answer")
	bob.Screenshot("review-agreed")
	anne.Shows("Agreed: bob.")

	colleague := consoletest.Open(t)
	colleague.Visit(o.URL + "/console/approvals/" + id)
	colleague.Click("[href*=oidc]")
	colleague.Shows("Agreed: bob.")
	colleague.Click(agree)
	colleague.Shows("is allowed once", "Agreed: bob, "+member)
	o.Expect(task.Allow, created, post)

	anne.Visit(o.URL + "/console/tasks/" + created.ID)
	anne.Shows("bob agreed, as one reviewer, to post_message")
	_, err := o.Anne.Revoke(t.Context(), created.ID)
	rt.Must(t, err)
	bob.Visit(o.URL + "/console/approvals/" + id)
	bob.Shows("is allowed once")
}
