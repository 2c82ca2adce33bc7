package service_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestNoBadTokensBlockARevocationByALongToken(t *testing.T) {
	const anne, admin = "the-long-token-of-anne", "the-long-token-of-admin"
	t.Setenv("ANNE", anne)
	t.Setenv("ADMIN", admin)
	t.Setenv("ORCHESTRATOR", rt.Token("orchestrator"))
	r := rt.Start(t, rt.Options{Config: `rate_limits: {failed_sign_ins: 2}
principals:
- {name: anne, role: approver, token_env: ANNE}
- {name: admin, role: admin, token_env: ADMIN}
- {name: orchestrator, role: orchestrator, token_env: ORCHESTRATOR}`})
	tasks := map[string]task.Created{anne: r.Activate(task.Autonomous, threeTuples), admin: r.Activate(task.Autonomous, threeTuples)}
	var status int
	for i := range 3 * 2 * auth.LongToken {
		status, _ = get(t, r.URL+"/tasks", strings.Repeat("x", 1+i/3))
	}
	if status != http.StatusTooManyRequests {
		t.Errorf("the last bad token got %d", status)
	}
	for token, created := range tasks {
		_, err := r.Admin.As(token).Revoke(t.Context(), created.ID)
		rt.Must(t, err)
		r.Expect(task.Deny, created, post)
	}
	if !strings.Contains(r.Log.String(), "principals=[orchestrator]") {
		t.Errorf("the one short token is not reported:\n%s", r.Log)
	}
}

func TestAShortTokenIsRefusedOnlyAfterGuessesThatCouldHaveBeenIt(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{Config: "rate_limits: {failed_sign_ins: 2}"})
	created := r.Activate(task.Autonomous, threeTuples)
	guess := func(name string, n int) string { return fmt.Sprintf("%0*d", len(rt.Token(name)), n) }
	for _, step := range []struct {
		token string
		want  int
	}{
		{"a", 401}, {"b", 401}, {"c", 429}, {created.Token + "x", 429},
		{rt.Token("anne"), 200},
		// Now a right guess gets the same answer as a wrong one.
		{guess("admin", 1), 429}, {guess("admin", 2), 429}, {rt.Token("admin"), 429},
		// Those who were there first stay.
		{guess("orchestrator", 1), 429}, {guess("orchestrator", 2), 429}, {rt.Token("orchestrator"), 200},
		{created.Token, 200},
	} {
		if got, _ := get(t, r.URL+"/tasks/"+created.ID, step.token); got != step.want {
			t.Errorf("%.21s: got %d, want %d", step.token, got, step.want)
		}
	}
}
