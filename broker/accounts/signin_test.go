package accounts_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/accounts"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/oauthtest"
	rt "github.com/remit/remit/test/remittest"
)

func TestACallBeforeTheSignInGivesTheLinkAndSpendsNothing(t *testing.T) {
	t.Parallel()
	r := start(t, oauthtest.Options{}, "", "")
	agent := r.agent("anne")
	agent.hears(`the account "catalog" of anne is not connected; they can connect it at ` + r.URL + "/console/accounts")
	if spent := r.Task(agent.taskID).Spent["p1"]; spent != 0 {
		t.Errorf("the refused call spent %d", spent)
	}
	r.connect(r.Anne)
	agent.hears(asAnne)
	if spent := r.Task(agent.taskID).Spent["p1"]; spent != 1 {
		t.Errorf("the call spent %d", spent)
	}
}

func TestALookUpBeforeTheSignInGivesTheLink(t *testing.T) {
	t.Parallel()
	server := oauthtest.Start(t, oauthtest.Options{})
	r := rt.Start(t, rt.Options{Catalog: server.Upstream("") + oauthtest.Tools + `
  - {name: greet, effect: write, input_schema: {type: object, properties: {to: {type: string}}}, arguments: {to: {role: target, kind: person}}}
kinds: {person: {lookup: {tool: whoami, items: "$[*]", id: $.id, name: $.name}}}`})
	created := r.Propose(task.Autonomous, "[{tool: greet, arguments: {to: {name: [Lee]}}}]")
	if len(created.Refused) == 0 || !strings.Contains(created.Refused[0].Reason, r.URL+"/console/accounts") {
		t.Errorf("refused: %+v", created.Refused)
	}
}

func TestEachUserActsThroughTheirOwnAccount(t *testing.T) {
	r := connected(t)
	bob := r.agent("bob")
	bob.hears("is not connected")
	r.server.SignInAs("robert")
	r.connect(r.Bob)
	bob.hears("robert with read")
	r.agent("anne").hears(asAnne)
}

func TestASecondSignInGetsASessionOfItsOwn(t *testing.T) {
	r := connected(t)
	agent := r.agent("anne")
	agent.hears(asAnne)
	r.server.SignInAs("anne-at-work")
	r.connect(r.Anne)
	agent.hears("anne-at-work with read")
	r.wantCount("end session", 1)
}

func TestAForwardedLinkConnectsNobody(t *testing.T) {
	t.Parallel()
	r := start(t, oauthtest.Options{}, "", "")
	link, err := r.Bob.BeginSignIn(t.Context(), name, callback)
	rt.Must(t, err)
	answer := oauthtest.Approve(t, link.URL).Query()
	_, err = r.Anne.FinishSignIn(t.Context(), answer)
	rt.Refused(t, err, http.StatusForbidden, "somebody else began")
	_, err = r.Bob.FinishSignIn(t.Context(), answer)
	rt.Refused(t, err, http.StatusUnprocessableEntity, "start again")
	r.wantState(r.Anne, task.AccountNotConnected)
	r.wantState(r.Bob, task.AccountNotConnected)
	r.wantCount("authorization_code", 0)

	for _, elsewhere := range []string{"https://bob.example/callback", "http://127.0.0.1@bob.example/callback", "http://127.0.0.1:1/callback?to=bob", ""} {
		_, err = r.Bob.BeginSignIn(t.Context(), name, elsewhere)
		rt.Refused(t, err, http.StatusUnprocessableEntity, "redirect_uri")
	}
}

func TestASignInThatIsRefusedLateOrFromAnotherIssuerConnectsNothing(t *testing.T) {
	for want, spoil := range map[string]func(rig, url.Values){
		`"access_denied"`: func(_ rig, answer url.Values) { answer.Del("code"); answer.Set("error", "access_denied") },
		"invalid_grant":   func(_ rig, answer url.Values) { answer.Set("code", "another") },
		"issuer":          func(_ rig, answer url.Values) { answer.Set("iss", "https://other.example") },
		"has expired":     func(r rig, _ url.Values) { r.Advance(accounts.SignInLength + time.Second) },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r := start(t, oauthtest.Options{}, "", "")
			link, err := r.Anne.BeginSignIn(t.Context(), name, callback)
			rt.Must(t, err)
			answer := oauthtest.Approve(t, link.URL).Query()
			spoil(r, answer)
			_, err = r.Anne.FinishSignIn(t.Context(), answer)
			rt.Refused(t, err, http.StatusUnprocessableEntity, want)
			r.wantState(r.Anne, task.AccountNotConnected)
		})
	}
}

func TestOnlyAPersonHasAccountsAndOnlyAnAdminReachesAnothers(t *testing.T) {
	r := connected(t)
	_, err := r.Orchestrator.BeginSignIn(t.Context(), name, callback)
	rt.Refused(t, err, http.StatusForbidden, "may not")
	if _, err := r.Broker.Disconnect(t.Context(), auth.Principal{Name: "bob", Role: auth.Approver}, name, "anne"); err == nil {
		t.Fatal("bob disconnected anne's account")
	}
	r.wantState(r.Anne, task.AccountConnected)
	_, err = r.Broker.Disconnect(t.Context(), auth.Principal{Name: "admin", Role: auth.Admin}, name, "anne")
	rt.Must(t, err)
	r.wantState(r.Anne, task.AccountNotConnected)
}

func TestTheOperatorsClientServesWhereNoneCanRegister(t *testing.T) {
	t.Setenv("CLIENT_SECRET", oauthtest.ClientSecret)
	r := start(t, oauthtest.Options{NoRegistration: true}, "", "")
	_, err := r.Anne.BeginSignIn(t.Context(), name, callback)
	rt.Refused(t, err, http.StatusUnprocessableEntity, "upstream.oauth.client_id")

	r.options.Catalog = r.server.Upstream("client_id: "+oauthtest.ClientID+", client_secret_env: CLIENT_SECRET, scopes: [mail, files], parameters: {prompt: consent}") + oauthtest.Tools
	rt.Must(t, r.Reconfigure(r.options))
	link, err := r.Anne.BeginSignIn(t.Context(), name, callback)
	if err != nil || !strings.Contains(link.URL, "prompt=consent") {
		t.Fatal(link, err)
	}
	r.connect(r.Anne)
	r.Advance(oauthtest.TokenLife)
	r.agent("anne").hears("anne with files and mail")
	r.wantCount("refresh_token", 1)
}

func TestAProviderReadsRemitsClientDocumentInPlaceOfARegistration(t *testing.T) {
	t.Parallel()
	const public = "https://remit.example"
	var r rig
	read := func(id string) (*http.Response, error) { return http.Get(r.URL + strings.TrimPrefix(id, public)) }
	r = start(t, oauthtest.Options{Documents: read}, "", "public_url: "+public)
	r.connect(r.Anne)
	r.Advance(oauthtest.TokenLife)
	r.agent("anne").hears(asAnne)
	r.wantCount("register", 0)

	r.options.Catalog = r.server.Upstream("register: true") + oauthtest.Tools
	rt.Must(t, r.Reconfigure(r.options))
	r.connect(r.Bob)
	r.wantCount("register", 1)
}

func TestAClientThatActsAsItselfNeedsNoSignIn(t *testing.T) {
	t.Setenv("CLIENT_SECRET", oauthtest.ClientSecret)
	r := start(t, oauthtest.Options{}, "client_credentials: true, client_id: "+oauthtest.ClientID+", client_secret_env: CLIENT_SECRET, scopes: [jobs]", "")
	agent := r.agent("bob")
	agent.hears(oauthtest.ClientID + " with jobs")
	r.server.EndAccessTokens()
	agent.hears(oauthtest.ClientID + " with jobs")
	r.wantCount("call", 2)
	r.wantNoSecretIn("the result", agent.call("show_token"))
}

func TestAURLThatIsSpeltOtherwiseThanItsMetadataConnects(t *testing.T) {
	t.Parallel()
	r := start(t, oauthtest.Options{}, "", "")
	r.options.Catalog = strings.Replace(r.options.Catalog, "/mcp", "/mcp/?key=1", 1)
	rt.Must(t, r.Reconfigure(r.options))
	r.connect(r.Anne)
	r.agent("anne").hears(asAnne)
}

func TestDisconnectingRevokesEndsTheSessionAndIsLogged(t *testing.T) {
	r := connected(t)
	agent := r.agent("anne")
	agent.hears(asAnne)
	done, err := r.Anne.Disconnect(t.Context(), "Catalog")
	if err != nil || !done.Revoked || slices.ContainsFunc(r.server.Secrets(), r.server.Works) {
		t.Fatalf("%+v, %v, or a token still works", done, err)
	}
	r.wantCount("end session", 1)
	agent.hears("is not connected")
	if spent := r.Task(agent.taskID).Spent["p1"]; spent != 1 {
		t.Errorf("the task has spent %d", spent)
	}
	for _, line := range []string{`an account was connected" account=catalog user=anne`, `an account was disconnected" account=catalog user=anne by=approver:anne revoked=true`} {
		if !strings.Contains(r.Log.String(), line) {
			t.Errorf("the log lacks %s", line)
		}
	}
}

func TestDisconnectingSaysWhenTheProviderCannotRevoke(t *testing.T) {
	t.Parallel()
	r := start(t, oauthtest.Options{NoRevocation: true}, "", "")
	r.connect(r.Anne)
	done, err := r.Anne.Disconnect(t.Context(), name)
	if err != nil || done.Revoked || !strings.Contains(done.Reason, "no way to revoke") {
		t.Errorf("%+v, %v", done, err)
	}
	r.wantState(r.Anne, task.AccountNotConnected)
}
