package console_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestASecondSignInKeepsOpenFormsGoodOnlyForTheSamePerson(t *testing.T) {
	o := start(t, "")
	browser := o.visitor("anne")
	form := url.Values{"proof": {browser.proof()}, "answer": {"deny"}}
	o.Advance(broker.SessionLength)
	created := o.propose()
	browser.send("sign-in", url.Values{"token": {rt.Token("admin")}})
	browser.send("approvals/"+created.ApprovalID, form).want(t, http.StatusForbidden, "nothing was done")
	browser.send("sign-in", url.Values{"token": {rt.Token("anne")}})
	browser.send("approvals/"+created.ApprovalID, form).want(t, http.StatusOK, "Denied.")
	o.wantStatus(created, task.Denied)

	browser.send("sign-out", form)
	browser.send("sign-in", url.Values{"token": {rt.Token("anne")}})
	browser.send("sign-out", form).want(t, http.StatusForbidden, "nothing was done")
}

func TestAFailedSignInKeepsTheLink(t *testing.T) {
	_, config := startProvider(t)
	o := start(t, config)
	const kept = `name="next" value="/console/tasks/t_linked"`
	v := o.stranger()
	v.send("sign-in", url.Values{"token": {"wrong"}, "next": {"/console/tasks/t_linked"}}).want(t, http.StatusUnauthorized, kept)
	stale := formRequest(v.url+"tasks/t_linked/revoke", nil)
	stale.Header.Set("Referer", v.url+"tasks/t_linked")
	v.do(stale).want(t, http.StatusUnauthorized, kept)

	v.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	leave := func(next string) (state string) {
		to, err := v.get("sign-in/oidc?next=" + next).Location()
		rt.Must(t, err)
		return to.Query().Get("state")
	}
	// A second tab's sign-in does not take the first one's place.
	first := leave("/console/tasks/t_linked")
	leave("/console/tasks/t_other")
	v.get("callback?error=access_denied&state="+first).want(t, http.StatusUnauthorized, kept)
	v.get("callback?code=bad&state="+leave("/console/tasks/t_linked")).want(t, http.StatusUnauthorized, kept)
	v.get("callback?code=late&state=FORGOTTEN").want(t, http.StatusBadRequest, kept)
}
