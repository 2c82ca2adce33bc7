package console_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/nats-io/nats.go"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
)

const member = "member@acme.example"

// startProvider runs a provider on loopback, and gives the config that trusts it.
func startProvider(t *testing.T) (*mockoidc.MockOIDC, string) {
	provider, err := mockoidc.Run()
	rt.Must(t, err)
	t.Cleanup(func() { rt.Must(t, provider.Shutdown()) })
	t.Setenv("OIDC_SECRET", provider.ClientSecret)
	provider.QueueUser(&mockoidc.MockUser{Subject: "1", Email: member, EmailVerified: true})
	return provider, fmt.Sprintf("oidc: {issuer: %q, client_id: %q, client_secret_env: OIDC_SECRET}", provider.Issuer(), provider.ClientID)
}

func TestAPersonSignsInAtTheProviderAndLandsOnTheLinkedTask(t *testing.T) {
	_, config := startProvider(t)
	o := start(t, config)
	created, tab := o.ask(member, "", prompt, plan), consoletest.Open(t)
	tab.Visit(o.URL + "/console/approvals/" + created.ApprovalID)
	tab.Click("[href*=oidc]")
	tab.Has(".page-task")
	tab.Click(approve)
	tab.Shows(member + " approved the plan")
	o.wantStatus(created, task.Active)
}

func TestASignInFinishesOnAnyProcessButOnlyInItsOwnBrowser(t *testing.T) {
	_, config := startProvider(t)
	o := startAlone(t, config)
	front := newProxy(t, o.URL)
	// begin stops where the provider sends the browser back.
	begin := func() (visitor, string) {
		v := o.stranger()
		v.url = front.URL + "/console/"
		v.CheckRedirect = func(r *http.Request, _ []*http.Request) error {
			if r.URL.Path == "/console/callback" {
				return http.ErrUseLastResponse
			}
			if r.URL.Query().Has("client_id") && r.URL.Query().Get("code_challenge_method") != "S256" {
				t.Errorf("no PKCE in %s", r.URL)
			}
			return nil
		}
		return v, strings.TrimPrefix(v.get("sign-in/oidc").Header.Get("Location"), v.url)
	}
	mine, back := begin()
	other, _ := begin()
	o.Restart(rt.Options{Config: config})
	front.point(t, o.URL)
	other.get(back).want(t, http.StatusBadRequest, "began in another browser")
	o.stranger().get("callback?code=x").want(t, http.StatusBadRequest, "began in another browser")
	mine.get(back).want(t, http.StatusOK, member)
	mine.get(back).want(t, http.StatusBadRequest, "began in another browser")
}

func TestTheAPIAndNATSTakeTheSameTokensOfTheProvider(t *testing.T) {
	provider, config := startProvider(t)
	o := start(t, config)
	token := func(changes jwt.MapClaims) string {
		claims := jwt.MapClaims{"iss": provider.Issuer(), "aud": provider.ClientID, "exp": time.Now().Add(time.Hour).Unix(), "email": member, "email_verified": true}
		maps.Copy(claims, changes)
		signed, err := provider.Keypair.SignJWT(claims)
		rt.Must(t, err)
		return signed
	}
	conn, err := nats.Connect(o.NATSURL, nats.Token(token(nil)), nats.CustomInboxPrefix(approvals.Inbox(member)))
	rt.Must(t, err)
	defer conn.Close()
	byHTTP, byNATS := o.ask(member, "", prompt, plan), o.ask(member, "", prompt, plan)
	decide := func(token string) (natsReply string, httpErr error) {
		reply, err := conn.RequestMsg(&nats.Msg{Subject: approvals.Decisions, Header: nats.Header{"Authorization": {"Bearer " + token}},
			Data: fmt.Appendf(nil, `{"approval_id":%q,"decision":"approve"}`, byNATS.ApprovalID)}, time.Minute)
		rt.Must(t, err)
		_, err = o.Anne.As(token).Decide(t.Context(), byHTTP.ApprovalID, task.Verdict{Decision: task.Approve})
		return string(reply.Data), err
	}
	for detail, changes := range map[string]jwt.MapClaims{
		"not known": {"aud": "another-client"}, "expired": {"exp": time.Now().Add(-time.Hour).Unix()}, "not verified": {"email_verified": false},
	} {
		reply, err := decide(token(changes))
		rt.Refused(t, err, http.StatusUnauthorized, detail)
		if !strings.Contains(reply, `"status":401`) || !strings.Contains(reply, detail) {
			t.Errorf("NATS answered %s to %v", reply, changes)
		}
	}
	o.wantStatus(byNATS, task.PendingApproval)
	_, err = decide(token(nil))
	rt.Must(t, err)
	o.wantStatus(byHTTP, task.Active)
	o.wantStatus(byNATS, task.Active)
}
