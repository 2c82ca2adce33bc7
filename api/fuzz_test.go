package api_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// FuzzRequests sends any query and body to each route, as an admin.
func FuzzRequests(f *testing.F) {
	seeds := [][3]string{
		{"POST /tasks", "", `{"prompt":"Go.","user":"anne","ttl":"1m","context":{"a":1,"directory":{"channel":{"x":7}}},"permissions":[{"tool":"post_message","max_calls":2,"arguments":{"channel_id":{"name":"x"}}}]}`},
		{"POST /tasks/TASK/check", "wait=1ms", `{"tool":"send_email","call_id":"c1","arguments":{"to":["Ann <ann@acme.com>"],"cc":[],"body":"Hi"}}`},
		{"POST /tasks/TASK/results", "", `{"call_id":"read","result":{"lead":{"email":"lee@acme.com"},"budget":1e3}}`},
		{"POST /tasks/TASK/messages", "", `{"prompt":"And more."}`},
		{"POST /approvals/APPROVAL/decision", "", `{"decision":"approve","permissions":["p1"],"scope":"task","choices":{"p1":{"channel_id":"C0301"}}}`},
		{"POST /revocations", "", `{"user":"bob","agent":"a"}`},
		{"POST /access/v1/evaluations", "", `{"subject":{"type":"task","id":"t"},"action":{"name":"can_call"},"evaluations":[{"resource":{"type":"tool","id":"issue","properties":{"arguments":{}}}}]}`},
		{"POST /mcp", "", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"send_email","arguments":{"to":"a@b.c"},"_meta":{"progressToken":1,"remit/call_id":"x"}}}`},
		{"GET /tasks", "status=active&user=anne&q=do+job&limit=2&cursor=9", ""},
		{"GET /approvals", "status=pending&task_id=t&limit=1", ""},
		{"GET /tasks/TASK/audit", "cursor=1", ""}, {"GET /audit", "limit=3", ""}, {"GET /shadow", "user=anne", ""}, {"GET /stats", "over=1h", ""},
	}
	for i, seed := range seeds {
		f.Add(uint8(i), seed[1], seed[2])
	}
	r := rt.Start(f, rt.Options{Config: "rate_limits: {plans: 0}"})
	f.Fuzz(func(t *testing.T, index uint8, query, body string) {
		r := r.In(t)
		route, token := seeds[int(index)%len(seeds)][0], rt.Token("admin")
		if strings.Contains(route, "APPROVAL") {
			route = strings.Replace(route, "APPROVAL", r.Propose(task.Interactive, `[{tool: post_message, arguments: {channel_id: {name: ops}}}]`).ApprovalID, 1)
		} else if strings.Contains(route, "TASK") || strings.Contains(route, "mcp") {
			created := r.Activate(task.Interactive, `[{tool: send_email, arguments: {to: {one_of: [ann@acme.com]}}}, {tool: get_project, arguments: {project: {one_of: [W]}}}]`)
			r.Expect(task.Allow, created, rt.Call("read", "get_project", `{"project":"W"}`))
			if route = strings.Replace(route, "TASK", created.ID, 1); strings.Contains(route, "mcp") {
				token = created.Token
			}
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		method, path, _ := strings.Cut(route, " ")
		req, reply := httptest.NewRequestWithContext(ctx, method, path, strings.NewReader(body)), httptest.NewRecorder()
		req.URL.RawQuery = query
		req.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		r.Routes.ServeHTTP(reply, req)
		if reply.Code == http.StatusInternalServerError || reply.Code == http.StatusServiceUnavailable && ctx.Err() == nil {
			t.Fatalf("%s: %d %s\n%s", route, reply.Code, reply.Body, r.Log)
		}

		// A lax decoder must find no other recipient in what was allowed.
		var d struct {
			Decision  task.Answer
			Arguments struct{ To, CC, Raw, Project any }
		}
		if json.Unmarshal(reply.Body.Bytes(), &d) == nil && d.Decision == task.Allow && d.Arguments.Project != "W" {
			text, _ := json.Marshal([]any{d.Arguments.To, d.Arguments.CC, d.Arguments.Raw})
			others := strings.ReplaceAll(string(text), "ann@acme.com", "")
			if others == string(text) || strings.Contains(others, "@") {
				t.Fatalf("allowed %s", reply.Body)
			}
		}
	})
}
