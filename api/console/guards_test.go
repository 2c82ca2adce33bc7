package console_test

import (
	"encoding/json/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
)

func TestHostileTextStaysVisibleText(t *testing.T) {
	const (
		hostile = "<img id=planted src=x>\x1b[2J\u202egpj\u200b"
		shown   = `<img id=planted src=x>\u001b[2J\u202egpj\u200b`
	)
	o := start(t, "")
	quoted, err := json.Marshal(hostile)
	rt.Must(t, err)
	created := o.ask("anne", "agent\u202e<b>", "prompt"+hostile, `[{tool: get_project, serves: `+string(quoted)+`, arguments: {project: {one_of: [`+string(quoted)+`]}}}]`)
	tab := o.tab("anne")
	wantPlain := func(texts ...string) {
		t.Helper()
		tab.Shows(texts...)
		if consoletest.Eval[bool](tab, `!!document.getElementById("planted") || /[\x1b\u202e\u200b]/.test(document.documentElement.outerHTML)`) {
			t.Errorf("hostile text took effect:\n%s", tab.Text())
		}
	}
	wantPlain("prompt"+shown, `Read the project "`+shown, "For “"+shown, `agent\u202e<b>`)

	o.Decide(created.ApprovalID, task.Verdict{Decision: task.Approve, Reason: "reason" + hostile})
	o.Expect(task.Wait, created, rt.Call("", "post_message", `{"channel_id":`+string(quoted)+`,"text":`+string(quoted)+`}`))
	wantPlain(`Post once to "`+shown, "text "+shown)
	o.Expect(task.Deny, created, rt.Call("", "tool<i id=planted>\u202e", `{}`))
	tab.Visit(o.URL + "/console/tasks/" + created.ID)
	wantPlain(`Denied tool<i id=planted>\u202e`, "reason"+shown, "channel: "+shown)
	tab.Visit(o.URL + "/console/tasks?q=prompt")
	wantPlain("prompt" + shown)
}

func TestTheBrowserRefusesInlineCodeAndFraming(t *testing.T) {
	tab := start(t, "").tab("anne")
	tab.Until(`(window.refused = [], addEventListener("securitypolicyviolation", (e) => refused.push(e.effectiveDirective)),
		document.body.append(...["script", "style"].map((tag) => Object.assign(document.createElement(tag), {textContent: "window.ran = true"}))), true)`)
	tab.Until(`refused.includes("script-src-elem") && refused.includes("style-src-elem") && !window.ran`)
	policy := consoletest.Eval[string](tab, `fetch("/console/nowhere").then((reply) => reply.headers.get("Content-Security-Policy"))`)
	if !strings.Contains(policy, "frame-ancestors 'none'") || !strings.Contains(policy, "default-src 'none'") {
		t.Errorf("the policy is %s", policy)
	}
}

func TestAFormNeedsItsSessionsProofAndOurOrigin(t *testing.T) {
	o := start(t, "")
	created, anne := o.propose(), o.visitor("anne")
	page := "approvals/" + created.ApprovalID
	for _, proof := range []string{"", o.visitor("anne").proof()} {
		for _, page := range []string{page, "tasks/" + created.ID + "/revoke", "revoke?user=anne", "sign-out"} {
			anne.send(page, url.Values{"answer": {"approve"}, "proof": {proof}}).want(t, http.StatusForbidden, "nothing was done")
		}
	}
	form := url.Values{"answer": {"approve"}, "proof": {anne.proof()}, "token": {rt.Token("bob")}}
	for _, page := range []string{page, "sign-in"} {
		foreign := formRequest(anne.url+page, form)
		foreign.Header.Set("Origin", "https://elsewhere.example")
		anne.do(foreign).want(t, http.StatusForbidden, "nothing was done")
	}
	o.wantStatus(created, task.PendingApproval)
	anne.send(page, form).want(t, http.StatusOK, "Approved 0 of 3.")
}

func TestOnlyPeopleSignIn(t *testing.T) {
	o := start(t, "")
	for token, status := range map[string]int{"": 401, "wrong": 401, rt.Token("orchestrator"): 403, rt.Token("observer"): 403, o.propose().Token: 403} {
		v := o.stranger()
		v.send("sign-in", url.Values{"token": {token}}).want(t, status, `role="alert"`)
		v.get("").want(t, http.StatusOK, "Your token")
	}
}

func TestASessionEndsOnSignOutAndWithTime(t *testing.T) {
	o := start(t, "")
	anne, bob, copied := o.visitor("anne"), o.visitor("bob"), o.stranger()
	address, err := url.Parse(anne.url)
	rt.Must(t, err)
	copied.Jar.SetCookies(address, anne.Jar.Cookies(address))
	copied.get("").want(t, http.StatusOK, "Sign out")
	anne.send("sign-out", url.Values{"proof": {anne.proof()}})
	copied.get("").want(t, http.StatusOK, "Your token")

	form := url.Values{"proof": {bob.proof()}}
	o.Advance(broker.SessionLength)
	bob.get("").want(t, http.StatusOK, "Your token")
	bob.send("revoke?user=bob", form).want(t, http.StatusUnauthorized, "Your sign-in has ended")
}

func TestSignInSetsAGuardedCookieAndStaysInTheConsole(t *testing.T) {
	o := startAlone(t, "")
	signIn := func(base, next string) *httptest.ResponseRecorder {
		recorder := httptest.NewRecorder()
		o.Routes.ServeHTTP(recorder, formRequest(base+"/console/sign-in", url.Values{"token": {rt.Token("anne")}, "next": {next}}))
		return recorder
	}
	for base, secure := range map[string]bool{"http://127.0.0.1:8080": false, "http://localhost": false, "https://localhost": true, "http://remit.example": true} {
		cookie, err := http.ParseSetCookie(signIn(base, "").Header().Get("Set-Cookie"))
		rt.Must(t, err)
		if cookie.Secure != secure || strings.HasPrefix(cookie.Name, "__Host-") != secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.MaxAge <= 0 {
			t.Errorf("%s: got %s", base, cookie)
		}
	}
	for next, want := range map[string]string{"/console/tasks?q=a+b": "/console/tasks?q=a+b", "//elsewhere.example/console/": "/console/",
		"https://elsewhere.example": "/console/", `/console/../\elsewhere.example`: "/console/", "/tasks": "/console/"} {
		if got := signIn("http://localhost", next).Header().Get("Location"); got != want {
			t.Errorf("%s led to %s", next, got)
		}
	}
}
