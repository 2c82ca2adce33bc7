package accounts_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/oauthtest"
	rt "github.com/remit/remit/test/remittest"
)

func TestCallsThatMeetAnExpiryShareOneRefreshWhichSurvivesARestart(t *testing.T) {
	r := connected(t)
	r.Advance(oauthtest.TokenLife)
	agent := r.agent("anne")
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() { agent.hears(asAnne) })
	}
	calls.Wait()
	r.wantCount("refresh_token", 1)
	r.Restart(r.options)
	r.Advance(oauthtest.TokenLife)
	r.agent("anne").hears(asAnne)
	r.wantCount("refresh_token", 2)
}

func TestATokenThatEndsEarlyIsRefreshedAndTheCallRunsOnce(t *testing.T) {
	for _, stateless := range []bool{false, true} {
		r := start(t, oauthtest.Options{Stateless: stateless}, "", "")
		r.connect(r.Anne)
		agent := r.agent("anne")
		agent.hears(asAnne)
		r.server.EndAccessTokens()
		agent.hears(asAnne)
		r.wantCount("call", 2)
		r.wantCount("refresh_token", 1)
	}
}

func TestACallThatMayHaveRunIsNotSentAgain(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			r := connected(t)
			var sent atomic.Int64
			r.server.Intercept(func(w http.ResponseWriter, req *http.Request) bool {
				if !isCall(req) {
					return false
				}
				sent.Add(1)
				w.WriteHeader(status)
				return true
			})
			r.agent("anne").hears(fmt.Sprint("its server answered ", status))
			if sent.Load() != 1 {
				t.Errorf("the call was sent %d times", sent.Load())
			}
		})
	}
}

func TestTheNextSignInAsksForTheScopesThatTheServerWanted(t *testing.T) {
	r := connected(t)
	r.server.Intercept(func(w http.ResponseWriter, req *http.Request) bool {
		if !isCall(req) {
			return false
		}
		w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="write"`)
		w.WriteHeader(http.StatusForbidden)
		return true
	})
	agent := r.agent("anne")
	agent.hears("needs more access than it was given; they can connect it at")
	r.wantState(r.Anne, task.AccountNeedsScopes)
	r.server.Intercept(nil)
	r.connect(r.Anne)
	agent.hears("anne with read and write")
}

func TestASignInThatItsProviderEndedAsksForANewOne(t *testing.T) {
	r := connected(t)
	r.server.EndSignIns()
	agent := r.agent("anne")
	agent.hears("has been signed out by its provider; they can connect it at")
	agent.hears("has been signed out")
	r.wantCount("refresh_token", 1)
	r.wantState(r.Anne, task.AccountExpired)
	if spent := r.Task(agent.taskID).Spent["p1"]; spent != 0 {
		t.Errorf("the task has spent %d", spent)
	}
	r.connect(r.Anne)
	agent.hears(asAnne)
}

func TestAProvidersOutageLosesNoAccountAndLeaksNoToken(t *testing.T) {
	r := connected(t)
	r.server.Intercept(func(w http.ResponseWriter, req *http.Request) bool {
		if req.URL.Path == "/token" {
			http.Error(w, "cannot look up "+req.FormValue("refresh_token"), http.StatusBadGateway)
		}
		return req.URL.Path == "/token"
	})
	r.Advance(oauthtest.TokenLife - 30*time.Second)
	agent := r.agent("anne")
	agent.hears(asAnne)
	r.Advance(time.Minute)
	agent.hears("the account's provider is unavailable")
	r.server.Intercept(nil)
	agent.hears(asAnne)
	r.wantNoSecretIn("the log", r.Log.String())
}

func TestTheLeaseOfAReplicaThatCrashedRunsOut(t *testing.T) {
	r := connected(t)
	r.Advance(oauthtest.TokenLife)
	row, _, err := r.Parts.Store.Account(t.Context(), "anne", name)
	rt.Must(t, err)
	_, err = r.Parts.Store.LeaseAccount(&row, r.Now().Add(time.Minute))
	rt.Must(t, err)
	agent := r.agent("anne")
	var call sync.WaitGroup
	call.Go(func() { agent.hears(asAnne) })
	r.wantState(r.Anne, task.AccountConnected)
	r.wantCount("refresh_token", 0)
	r.Advance(time.Minute)
	call.Wait()
	r.wantCount("refresh_token", 1)
}

func TestADisconnectionDuringARefreshHolds(t *testing.T) {
	r := connected(t)
	r.Advance(oauthtest.TokenLife)
	r.server.Intercept(func(_ http.ResponseWriter, req *http.Request) bool {
		if req.URL.Path == "/token" {
			_, _, _ = r.Parts.Store.DeleteAccount("anne", name)
		}
		return false
	})
	r.agent("anne").hears("is not connected")
	if slices.ContainsFunc(r.server.Secrets(), r.server.Works) {
		t.Error("the refreshed tokens still work")
	}
}

func TestReplicasShareASignInARefreshAndADisconnection(t *testing.T) {
	t.Setenv("ACCOUNTS_KEY", strings.Repeat("k", 32))
	one := start(t, oauthtest.Options{}, "", fmt.Sprintf("database: {url: %q}\naccounts_key_env: ACCOUNTS_KEY", rt.Postgres(t)))
	two := one
	two.Remit = rt.Start(t, one.options)
	link, err := one.Anne.BeginSignIn(t.Context(), name, callback)
	rt.Must(t, err)
	_, err = two.Anne.FinishSignIn(t.Context(), oauthtest.Approve(t, link.URL).Query())
	rt.Must(t, err)

	const rounds = 10
	var agents []agent
	for range rounds {
		one.Advance(oauthtest.TokenLife)
		two.Advance(oauthtest.TokenLife)
		agents = []agent{one.agent("anne"), two.agent("anne")}
		var calls sync.WaitGroup
		for i := range 8 {
			calls.Go(func() { agents[i%2].hears(asAnne) })
		}
		calls.Wait()
	}
	one.wantCount("refresh_token", rounds)

	_, err = one.Anne.Disconnect(t.Context(), name)
	rt.Must(t, err)
	agents[1].hears("is not connected")
	if spent := two.Task(agents[1].taskID).Spent["p1"]; spent != 4 {
		t.Errorf("the task has spent %d", spent)
	}
}

func TestASignInWithNoRefreshTokenEndsWithItsAccessToken(t *testing.T) {
	t.Parallel()
	r := start(t, oauthtest.Options{NoRefresh: true}, "", "")
	r.connect(r.Anne)
	r.Advance(oauthtest.TokenLife - 30*time.Second)
	agent := r.agent("anne")
	agent.hears(asAnne)
	r.Advance(time.Minute)
	r.wantState(r.Anne, task.AccountExpired)
	agent.hears("has been signed out")
	r.wantCount("refresh_token", 0)
}
