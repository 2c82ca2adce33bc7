package api_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestAuthZENFollowsTheStandardsShapes(t *testing.T) {
	t.Parallel()
	s := newSite(t, "policy: {off_plan: deny}")
	created := s.Activate(task.Autonomous, `[{tool: send, arguments: {to: {one_of: [ann@acme.com]}}}]`)
	good := evaluation(created.ID, "send", `{"to":"ann@acme.com"}`)
	// An item replaces the resource whole, so this one has no arguments.
	const bare = `{"resource":{"type":"tool","id":"send"}}`
	batch := func(semantic, items string) string {
		return fmt.Sprintf(`%s,"options":{"evaluations_semantic":%q},"evaluations":[%s]`, good, semantic, items)
	}
	for _, c := range []struct {
		name, token, path, body, want string
	}{
		{"unknown fields", "orchestrator", "evaluation", good + `,"context":{"ip":"a"},"future":1`, "200 true"},
		{"another's task", "rival", "evaluation", good, "200 false"},
		{"another action", "orchestrator", "evaluation", strings.Replace(good, "can_call", "can_read", 1), "200 false"},
		{"another type", "orchestrator", "evaluation", strings.Replace(good, `"task"`, `"user"`, 1), "200 false"},
		{"no action", "orchestrator", "evaluation", strings.Replace(good, `"action"`, `"acting"`, 1), "400"},
		{"a subject as text", "orchestrator", "evaluation", `"subject":"a"`, "400"},
		{"arguments as a list", "orchestrator", "evaluation", evaluation(created.ID, "send", "[1]"), "400"},
		{"no token", "nobody", "evaluation", good, "401"},
		{"a role that checks nothing", "anne", "evaluations", batch("", "{}"), "403"},
		{"no items", "orchestrator", "evaluations", batch("", ""), "200 true"},
		{"all", "orchestrator", "evaluations", batch("execute_all", `{},`+bare+`,{"subject":7},{}`), "200 true false false true"},
		{"until a denial", "orchestrator", "evaluations", batch("deny_on_first_deny", `{},`+bare+`,{}`), "200 true false"},
		{"until a permit", "orchestrator", "evaluations", batch("permit_on_first_permit", bare+`,{},{}`), "200 false true"},
		{"an unknown semantic", "orchestrator", "evaluations", batch("some", "{}"), "400"},
		{"too many", "orchestrator", "evaluations", batch("", strings.Repeat("{},", 100)+"{}"), "400"},
	} {
		status, body := s.post(s.URL+"/access/v1/"+c.path, rt.Token(c.token), "{"+c.body+"}")
		got := fmt.Sprint(status)
		for _, match := range regexp.MustCompile(`"decision":(true|false)`).FindAllStringSubmatch(body, -1) {
			got += " " + match[1]
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s: %s", c.name, got, c.want, body)
		}
	}
}

func TestAuthZENEchoesTheRequestsIDAndNamesItsOwnURL(t *testing.T) {
	t.Parallel()
	for config, base := range map[string]string{"": "http://pdp.example", "public_url: https://remit.example/": "https://remit.example"} {
		r, reply := rt.Start(t, rt.Options{Config: config}), httptest.NewRecorder()
		r.Routes.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://pdp.example/.well-known/authzen-configuration", nil))
		if !strings.Contains(reply.Body.String(), `"access_evaluation_endpoint":"`+base+`/access/v1/evaluation"`) {
			t.Errorf("the metadata is %s", reply.Body)
		}
		req, reply := httptest.NewRequest(http.MethodPost, "/access/v1/evaluation", nil), httptest.NewRecorder()
		req.Header.Set("X-Request-ID", "r-7")
		if r.Routes.ServeHTTP(reply, req); reply.Header().Get("X-Request-ID") != "r-7" {
			t.Errorf("the headers are %v", reply.Header())
		}
	}
}
