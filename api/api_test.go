package api_test

import (
	"bytes"
	"encoding/json/v2"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/go-chi/chi/v5"

	"github.com/remit/remit/api"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func description(t *testing.T) *openapi3.T {
	spec, err := openapi3.NewLoader().LoadFromData(api.OpenAPI)
	rt.Must(t, err)
	rt.Must(t, spec.Validate(t.Context()))
	return spec
}

// caller sends raw requests, and holds every reply to the description.
type caller struct {
	*rt.Remit
	t    *testing.T
	spec *openapi3.T
	used map[string]bool
}

func newCaller(t *testing.T) caller {
	t.Parallel()
	return caller{rt.Start(t, rt.Options{}), t, description(t), map[string]bool{}}
}

func (c caller) send(token, method, path, body string) (status int, reply map[string]any) {
	c.t.Helper()
	req, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, strings.NewReader(body))
	rt.Must(c.t, err)
	req.Header = http.Header{"Authorization": {"bearer " + token}, "Content-Type": {"application/json"}}
	res, err := http.DefaultClient.Do(req)
	rt.Must(c.t, err)
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	rt.Must(c.t, err)
	_ = json.Unmarshal(data, &reply)

	pattern := c.Routes.Find(chi.NewRouteContext(), method, req.URL.Path)
	if pattern == "" {
		return res.StatusCode, reply
	}
	item := c.spec.Paths.Value(pattern)
	req.Body = io.NopCloser(strings.NewReader(body))
	input := &openapi3filter.RequestValidationInput{Request: req, PathParams: map[string]string{"id": "x"},
		Route:   &routers.Route{Spec: c.spec, Path: pattern, PathItem: item, Method: method, Operation: item.GetOperation(method)},
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}}
	if res.StatusCode < http.StatusBadRequest {
		c.used[method+" "+pattern] = true
		rt.Must(c.t, openapi3filter.ValidateRequest(c.t.Context(), input))
	}
	rt.Must(c.t, openapi3filter.ValidateResponse(c.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: res.StatusCode, Header: res.Header, Body: io.NopCloser(bytes.NewReader(data)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true}}))
	return res.StatusCode, reply
}

func (c caller) ok(name, method, path, body string) map[string]any {
	c.t.Helper()
	status, reply := c.send(rt.Token(name), method, path, body)
	if status >= http.StatusMultipleChoices {
		c.t.Fatalf("%s %s: %d %v", method, path, status, reply)
	}
	return reply
}

func TestTheDescriptionListsExactlyTheRoutesAndFitsTheirReplies(t *testing.T) {
	c := newCaller(t)
	if items, isList := c.ok("anne", "GET", "/tasks", "")["items"].([]any); !isList || len(items) > 0 {
		t.Error("an empty list is not []")
	}
	created := c.ok("orchestrator", "POST", "/tasks", `{"prompt":"Go.","user":"anne","ttl":"10m","context":{"today":"Monday"},"permissions":[
		{"tool":"get_project","max_calls":2.0,"arguments":{"project":{"any":true}}},
		{"tool":"post_message","arguments":{"channel_id":{"name":["ops","general","none"]}}},
		{"tool":"send_money","arguments":{"amount":{"max":5,"from":"get_project","where":"a"}}}]}`)
	one, plan := "/tasks/"+created["id"].(string), "/approvals/"+created["approval_id"].(string)
	c.ok("observer", "GET", plan, "")
	c.ok("anne", "POST", plan+"/decision", `{"decision":"approve","choices":{"p2":{"channel_id":"C0301"}}}`)
	c.ok("orchestrator", "POST", one+"/check", `{"tool":"get_project","arguments":{"project":"W"},"call_id":"1"}`)
	c.ok("orchestrator", "POST", one+"/results", `{"call_id":"1","result":{"budget":9}}`)
	asked := c.ok("orchestrator", "POST", one+"/check?wait=1ms", `{"tool":"send_email","arguments":{"to":"a@b.c"}}`)
	c.ok("anne", "POST", "/approvals/"+asked["approval_id"].(string)+"/decision", `{"decision":"approve","scope":"once","reason":"fine"}`)
	evaluation := `"subject":{"type":"task","id":"` + created["id"].(string) + `"},"action":{"name":"can_call"},"resource":{"type":"tool","id":"list_channels"}`
	c.ok("orchestrator", "POST", "/access/v1/evaluation", "{"+evaluation+"}")
	c.ok("orchestrator", "POST", "/access/v1/evaluations", "{"+evaluation+`,"evaluations":[{},{"action":{"name":"read"}}]}`)
	c.ok("anne", "GET", "/.well-known/authzen-configuration", "")
	child := "/tasks/" + c.ok("orchestrator", "POST", one+"/children", `{"permissions":[],"ttl":"1m"}`)["id"].(string)
	asked = c.ok("orchestrator", "POST", child+"/check", `{"tool":"send_email","arguments":{"to":"d@b.c"}}`)
	for _, path := range []string{"/approvals/" + asked["approval_id"].(string), one + "/audit?descendants=true", "/tasks?parent_id=" + created["id"].(string)} {
		c.ok("anne", "GET", path, "")
	}
	c.Script("More.", "[]")
	c.ok("orchestrator", "POST", one+"/messages", `{"prompt":"More."}`)
	for _, path := range []string{one + "?wait=1s", one + "/tuples", "/tasks?status=active&limit=1", "/approvals", "/healthz", "/readyz", "/openapi.yaml"} {
		c.ok("anne", "GET", path, "")
	}
	for _, path := range []string{"/audit", "/shadow", "/stats?over=1h", "/metrics", "/tasks?q=go"} {
		c.ok("admin", "GET", path, "")
	}
	c.ok("admin", "POST", "/revocations", `{"user":"bob"}`)
	c.ok("orchestrator", "POST", one+"/complete", "")
	c.ok("orchestrator", "DELETE", one, "")
	c.ok("anne", "GET", one+"/audit", "")

	c.tryAccounts()

	described := map[string]*openapi3.Operation{}
	for path, item := range c.spec.Paths.Map() {
		for method, operation := range item.Operations() {
			described[method+" "+path] = operation
		}
	}
	rt.Must(t, chi.Walk(api.New(c.Broker, "", c.Parts.Log), func(method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		route := method + " " + path
		if described[route] == nil || !c.used[route] && path != "/events" {
			t.Fatalf("%s is not described, or not tried above", route)
		}
		if status, _ := c.send("", method, path, "{}"); (status == http.StatusUnauthorized) != (described[route].Security == nil) {
			t.Errorf("%s with no token: %d", route, status)
		}
		delete(described, route)
		return nil
	}))
	delete(described, "POST /hooks/{host}") // The service mounts it beside these routes.
	if len(described) > 0 {
		t.Errorf("described but not served: %v", described)
	}
}

func TestBadInputGetsAProblemThatNamesTheCause(t *testing.T) {
	c := newCaller(t)
	waiting := c.Propose(task.Interactive, "[{tool: list_channels}]")
	one, decision := "/tasks/"+waiting.ID, "/approvals/"+waiting.ApprovalID+"/decision"
	with := func(fields string) string { return `{"prompt":"Go.","user":"anne",` + fields + `}` }
	deep := strings.Repeat("[", 100_000)
	for _, bad := range []struct {
		method, path, body string
		status             int
		detail             string
	}{
		{"POST", "/tasks", with(`"agent":"` + strings.Repeat("x", 1<<20) + `"`), 413, "larger than 1 MiB"},
		{"POST", "/tasks", `{"user":"anne","prompt":"` + strings.Repeat("x", 64<<10+1) + `"}`, 422, "longer than 64 KiB"},
		{"POST", "/tasks", with(`"context":{"a":` + deep), 400, "deeper than 64"},
		{"POST", "/tasks", with(`"user":"bob"`), 400, "user: duplicate key"},
		{"POST", "/tasks", with(`"Mode":"autonomous"`), 400, "Mode: unknown field"},
		{"POST", "/tasks", with(`"mode":"auto"`), 422, "mode: must be"},
		{"POST", "/tasks", with(`"ttl":"soon"`), 400, "ttl: "},
		{"POST", "/tasks", with(`"ttl":"0s"`), 400, "ttl: "},
		{"POST", "/tasks", with(`"context":{"directory":{"chanel":{}}}`), 422, "chanel"},
		{"POST", "/tasks", with(`"permissions":[{"tool":"nothing"}]`), 422, "permissions[0].tool"},
		{"POST", "/tasks", with(`"permissions":[{"tool":"list_channels","max_calls":0}]`), 400, "max_calls: must be a whole number from 1"},
		{"POST", "/tasks", with(`"permissions":[{"tool":"get_project","arguments":{"project":{"oneof":[1]}}}]`), 400, "oneof: unknown field"},
		{"POST", "/tasks", `{"prompt":" \n","user":"anne"}`, 422, "prompt: is blank"},
		{"POST", "/tasks", `{"prompt":"Go."}`, 422, "user: is required"},
		{"POST", "/tasks", `{"prompt":"Go.","user":"carol"}`, 422, "nobody could approve"},
		{"POST", "/tasks", `{"prompt":"Go.","user":"a\nb","mode":"autonomous"}`, 422, "user: holds a control"},
		{"POST", "/tasks", "{\"prompt\":\"\xff\"}", 400, "UTF-8"},
		{"POST", "/tasks", ``, 400, "JSON"},
		{"POST", "/tasks", `[]`, 400, "must be an object"},
		{"POST", "/tasks", with(`"mode":"autonomous"`) + "{}", 400, "invalid JSON"},
		{"POST", one + "/check", `{}`, 422, "tool: is required"},
		{"POST", one + "/check", `{"tool":"a","arguments":[1]}`, 422, "arguments: must be an object"},
		{"POST", one + "/check", `{"tool":"a","arguments":{"to":1,"to":2}}`, 400, "arguments.to: duplicate key"},
		{"POST", one + "/check", `{"tool":"send_money","arguments":{"amount":1e9999999}}`, 422, "digits"},
		{"POST", one + "/check?wait=forever", `{"tool":"a"}`, 422, "wait: "},
		{"POST", one + "/results", `{"call_id":"1"}`, 422, "result"},
		{"POST", one + "/messages", `{"prompt":"More."}`, 409, "still waits"},
		{"POST", decision, `{"decision":"yes"}`, 422, "decision: must be"},
		{"POST", decision, `{"decision":"approve","scope":"always"}`, 422, "scope: must be"},
		{"POST", decision, `{"decision":"approve","choices":{"p1":{"x":1}}}`, 422, "was not offered"},
		{"GET", "/tasks?status=done", "", 422, "status: must be"},
		{"GET", "/tasks?limit=5000", "", 422, "limit: "},
		{"GET", "/approvals?cursor=x", "", 422, "cursor: "},
		{"GET", "/tasks/%ff'", "", 404, "no task"},
		{"GET", "/nowhere", "", 404, "no route"},
		{"PUT", "/tasks", "", 405, "PUT"},
	} {
		status, reply := c.send(rt.Token("admin"), bad.method, bad.path, bad.body)
		if detail, _ := reply["detail"].(string); status != bad.status || reply["status"] != float64(status) || !strings.Contains(detail, bad.detail) {
			t.Errorf("%s %s %.80s: got %d %.200v", bad.method, bad.path, bad.body, status, reply)
		}
	}
	if got := c.Task(waiting.ID).Status; got != task.PendingApproval || len(rt.Collect(t, c.Admin.Tasks(t.Context(), task.Query{}))) != 1 {
		t.Errorf("bad input changed something: the task is %s", got)
	}
}

func TestEventsStreamOnlyTheCallersOwnAndResume(t *testing.T) {
	r := newCaller(t).Remit
	bobs, err := r.Bob.Events(t.Context(), "")
	rt.Must(t, err)
	defer bobs.Close()
	annes := r.Activate(task.Autonomous, "[]")
	created, err := r.Rival.Create(t.Context(), task.Request{Prompt: "Line one\n\ndata: two", User: "bob", Permissions: rt.Plan(t, "[{tool: list_channels}]")}, "")
	rt.Must(t, err)
	if first, err := bobs.Next(); err != nil || first.Type != task.TaskCreated || first.Subject != created.ID {
		t.Fatalf("got %+v, %v", first, err)
	}
	for _, resume := range []struct{ name, lastID, want string }{{"bob", bobs.LastID, task.ApprovalRequested}, {"rival", "0", task.TaskCreated}} {
		stream, err := r.Client(resume.name).Events(t.Context(), resume.lastID)
		rt.Must(t, err)
		if next, err := stream.Next(); err != nil || next.Type != resume.want || next.Subject != created.ID {
			t.Errorf("%s got %+v, %v", resume.name, next, err)
		}
		stream.Close()
	}
	if _, err := r.Bob.As(annes.Token).Events(t.Context(), ""); !problem.Is(err, http.StatusForbidden) {
		t.Errorf("an agent follows events: %v", err)
	}
}
