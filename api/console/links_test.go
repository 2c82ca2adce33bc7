package console_test

import (
	"encoding/json/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/api/console"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
)

func (o office) askForLink(token, next string) reply {
	request := formRequest(o.URL+console.LinksPath+"?next="+url.QueryEscape(next), nil)
	request.Header.Set("Authorization", "Bearer "+token)
	return o.stranger().do(request)
}

func (o office) link(next string) string {
	var link console.Link
	rt.Must(o.t, json.Unmarshal([]byte(o.askForLink(rt.Token("anne"), next).html), &link))
	return link.URL
}

func TestALinkSignsABrowserInAtItsQuestion(t *testing.T) {
	o := startAlone(t, "hooks: {}")
	created := o.propose()
	question := o.URL + "/console/approvals/" + created.ApprovalID
	tab := consoletest.Open(t)
	tab.Visit(question)
	tab.Shows("remit console")
	tab.Visit(o.link(question))
	tab.Click(`button[value="approve"]`)
	rt.Eventually(t, "the plan is approved", func() bool { return o.Task(created.ID).Status == task.Active })
	if address := consoletest.Eval[string](tab, "location.href"); strings.Contains(address, "code=") {
		t.Errorf("the code stays in %s", address)
	}
}

func TestALinkWorksOnceAndNotForLong(t *testing.T) {
	o := startAlone(t, "hooks: {}")
	page := func() string { return strings.TrimPrefix(o.link(""), o.URL+console.Path) }
	used, late, first := page(), page(), o.stranger()
	first.get(used).want(t, http.StatusOK, "Sign out")
	first.get(used).want(t, http.StatusOK, "Sign out")
	o.stranger().get(used).want(t, http.StatusUnauthorized, "has been used")
	o.Advance(2 * time.Minute)
	o.stranger().get(late).want(t, http.StatusUnauthorized, "too old")
}

func TestTheHooksCredentialGetsNoLink(t *testing.T) {
	o := startAlone(t, "hooks: {}")
	token, err := os.ReadFile(filepath.Join(o.Dir, "data", "hook-token"))
	rt.Must(t, err)
	o.askForLink(string(token), "").want(t, http.StatusForbidden, "console")
	o.askForLink("", "").want(t, http.StatusUnauthorized, "")
}
