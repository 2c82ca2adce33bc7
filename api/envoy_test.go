package api_test

import (
	"slices"
	"strings"
	"testing"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestExtAuthzPassesOnlyWhatItHasReadWhole(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	ask := s.asProxy()
	created := s.Activate(task.Autonomous, `[{tool: send, arguments: {to: {one_of: [ann@acme.com]}}}]`)
	good, list := toolCall("send", `{"to":"ann@acme.com"}`), `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	type attributes = *authv3.AttributeContext
	header := func(name, value string) func(attributes) {
		return func(a attributes) { a.Request.Http.Headers[name] = value }
	}
	const passes = 0
	for _, c := range []struct {
		name, body string
		change     func(attributes)
		status     int
	}{
		{"a call", good, header("mcp-name", "send"), passes},
		{"a list", list, header("content-type", "application/json; charset=UTF-8"), passes},
		{"a body as text", "", func(a attributes) { a.Request.Http.Body = good }, passes},
		{"raw headers", good, func(a attributes) {
			a.Request.Http.HeaderMap = &corev3.HeaderMap{}
			for name, value := range a.Request.Http.Headers {
				a.Request.Http.HeaderMap.Headers = append(a.Request.Http.HeaderMap.Headers, &corev3.HeaderValue{Key: name, RawValue: []byte(value)})
			}
			a.Request.Http.Headers = nil
		}, passes},
		{"a route's prefix", toolCall("nd", `{"to":"ann@acme.com"}`), func(a attributes) { a.ContextExtensions = map[string]string{"prefix": "se"} }, passes},
		{"another route's prefix", good, func(a attributes) { a.ContextExtensions = map[string]string{"prefix": "crm_"} }, 200},
		{"nothing at all", "", func(a attributes) { a.Request = nil }, 401},
		{"an orchestrator's token", good, header("authorization", "Bearer "+rt.Token("orchestrator")), 403},
		{"a stream", "", func(a attributes) { a.Request.Http.Method = "GET" }, 405},
		{"no body", "", nil, 400},
		{"a marked part", good, header("x-envoy-auth-partial-body", "true"), 413},
		{"an unmarked part", good, func(a attributes) { a.Request.Http.Size++ }, 413},
		{"a batch", " [" + good + "]", nil, 400},
		{"two messages", list + good, nil, 400},
		{"a key twice", strings.Replace(good, `"name"`, `"name":"reply","name"`, 1), nil, 400},
		{"a method in other letters", strings.Replace(good, `"method"`, `"method":"ping","Method"`, 1), nil, 400},
		{"arguments in other letters", strings.Replace(good, `}}}`, `},"Arguments":{"to":"eve@else.com"}}}`, 1), nil, 400},
		{"a call as a notification", strings.Replace(good, `"id":7,`, "", 1), nil, 400},
		{"another character set", good, header("content-type", "application/json; charset=utf-7"), 415},
		{"compression", good, header("content-encoding", "gzip"), 415},
		{"a header that names another tool", good, header("mcp-name", "reply"), 400},
		{"a header that names another method", list, header("mcp-method", "tools/call"), 400},
		{"a resource", `{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"file:///a"}}`, nil, 403},
	} {
		reply := ask(created.Token, c.body, c.change)
		passed := reply.GetStatus().GetCode() == 0
		if got := int(reply.GetDeniedResponse().GetStatus().GetCode()); got != c.status || passed != (c.status == passes) {
			t.Errorf("%s: got %v", c.name, reply)
		}
		if passed && !slices.Contains(reply.GetOkResponse().GetHeadersToRemove(), "authorization") {
			t.Errorf("%s: the task's token would reach the server", c.name)
		}
	}

	typed := ask(created.Token, toolCall("reply", "{}"), header("mcp-protocol-version", "2026-07-28")).GetDeniedResponse().GetBody()
	if !strings.Contains(typed, `"resultType":"complete"`) {
		t.Errorf("the newest revision got %s", typed)
	}
	_, err := s.Orchestrator.Revoke(t.Context(), created.ID)
	rt.Must(t, err)
	if reply := ask(created.Token, list, nil); reply.GetStatus().GetCode() == 0 {
		t.Error("an ended task can still list tools")
	}
}

func TestExtAuthzPassesOnlyTheFormThatWasChecked(t *testing.T) {
	t.Parallel()
	s := site{Remit: rt.Start(t, rt.Options{}), t: t}
	ask := s.asProxy()
	created := s.Activate(task.Autonomous, `[{tool: fetch_page, max_calls: 1, arguments: {url: {under: "https://acme.com/docs"}}}]`)
	refusal := ask(created.Token, toolCall("fetch_page", `{"url":"https://acme.com/admin/../docs/a"}`), nil).GetDeniedResponse().GetBody()
	if !strings.Contains(refusal, "send it as") {
		t.Errorf("got %q", refusal)
	}
	if reply := ask(created.Token, toolCall("fetch_page", `{"url":"https://Acme.com/docs/a"}`), nil); reply.GetStatus().GetCode() != 0 {
		t.Errorf("the plain form got %v", reply)
	}
}
