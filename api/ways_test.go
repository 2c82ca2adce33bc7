package api_test

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
	"github.com/remit/remit/test/upstreamtest"
)

// way puts a call to Remit through one of its interfaces, and gives the decision.
type way func(created task.Created, tool, arguments string) task.Answer

// site is a Remit in front of an MCP server.
type site struct {
	*rt.Remit
	t      testing.TB
	server *upstreamtest.Server
}

func newSite(t testing.TB, config string) site {
	server := upstreamtest.Start(t, upstreamtest.JSON)
	return site{rt.Start(t, rt.Options{Catalog: server.Upstream("") + upstreamtest.Catalog, Config: config}), t, server}
}

var waysIn = []struct {
	name string
	// runs is set when an allowed call goes on to the server.
	runs bool
	open func(site) way
}{
	{"check", false, site.check},
	{"authzen", false, site.authzen},
	{"gateway", true, func(s site) way { return s.mcp(s.URL + "/mcp") }},
	{"ext_authz", false, site.extAuthz},
	{"envoy", true, func(s site) way { return s.mcp(s.startEnvoy()) }},
}

func (s site) post(url, token, body string) (int, string) {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, url, strings.NewReader(body))
	rt.Must(s.t, err)
	req.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	res, err := http.DefaultClient.Do(req)
	rt.Must(s.t, err)
	defer res.Body.Close()
	reply, err := io.ReadAll(res.Body)
	rt.Must(s.t, err)
	return res.StatusCode, string(reply)
}

func (s site) check() way {
	return func(created task.Created, tool, arguments string) task.Answer {
		d, err := s.Admin.As(created.Token).Check(s.t.Context(), created.ID, rt.Call("", tool, arguments), 0)
		rt.Must(s.t, err)
		return d.Decision
	}
}

func evaluation(taskID, tool, arguments string) string {
	return fmt.Sprintf(`"subject":{"type":"task","id":%q},"action":{"name":"can_call"},"resource":{"type":"tool","id":%q,"properties":{"arguments":%s}}`,
		taskID, tool, arguments)
}

func (s site) authzen() way {
	return func(created task.Created, tool, arguments string) task.Answer {
		_, body := s.post(s.URL+"/access/v1/evaluation", created.Token, "{"+evaluation(created.ID, tool, arguments)+"}")
		var reply struct {
			Decision bool          `json:"decision"`
			Context  task.Decision `json:"context"`
		}
		rt.Must(s.t, json.Unmarshal([]byte(body), &reply))
		if d := reply.Context; reply.Decision != (d.Decision == task.Allow) || d.Decision == task.Wait && d.ApprovalID == "" {
			s.t.Fatalf("the reply is %s", body)
		}
		return reply.Context.Decision
	}
}

func toolCall(tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
}

// decisionIn reads a reply as an MCP client would. A server's own has no decision in it.
func (s site) decisionIn(body string) task.Answer {
	var reply struct {
		ID     int `json:"id"`
		Error  any `json:"error"`
		Result struct {
			IsError bool `json:"isError"`
			Meta    struct {
				Decision task.Answer `json:"remit/decision"`
			} `json:"_meta"`
		} `json:"result"`
	}
	err := json.Unmarshal([]byte(body), &reply)
	d := cmp.Or(reply.Result.Meta.Decision, task.Allow)
	if err != nil || reply.ID != 7 || reply.Result.IsError == (d == task.Allow) {
		s.t.Fatalf("the reply is %.300s", body)
	}
	if reply.Error != nil {
		return task.Deny
	}
	return d
}

func (s site) mcp(url string) way {
	return func(created task.Created, tool, arguments string) task.Answer {
		_, body := s.post(url, created.Token, toolCall(tool, arguments))
		return s.decisionIn(body)
	}
}

// asProxy gives what asks ext_authz about a POST, after a change to it.
func (s site) asProxy() func(token, body string, change func(*authv3.AttributeContext)) *authv3.CheckResponse {
	conn, err := grpc.NewClient(strings.TrimPrefix(s.URL, "http://"), grpc.WithTransportCredentials(insecure.NewCredentials()))
	rt.Must(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	return func(token, body string, change func(*authv3.AttributeContext)) *authv3.CheckResponse {
		attributes := &authv3.AttributeContext{Request: &authv3.AttributeContext_Request{Http: &authv3.AttributeContext_HttpRequest{
			Method: "POST", Path: "/mcp", RawBody: []byte(body), Size: int64(len(body)),
			Headers: map[string]string{"authorization": "Bearer " + token, "content-type": "application/json"}}}}
		if change != nil {
			change(attributes)
		}
		reply, err := authv3.NewAuthorizationClient(conn).Check(s.t.Context(), &authv3.CheckRequest{Attributes: attributes})
		rt.Must(s.t, err)
		return reply
	}
}

func (s site) extAuthz() way {
	ask := s.asProxy()
	return func(created task.Created, tool, arguments string) task.Answer {
		reply := ask(created.Token, toolCall(tool, arguments), nil)
		if reply.GetStatus().GetCode() == 0 {
			return task.Allow
		}
		return s.decisionIn(reply.GetDeniedResponse().GetBody())
	}
}

// startEnvoy runs the sample configuration, and gives its MCP URL.
func (s site) startEnvoy() string {
	if _, err := exec.LookPath("envoy"); err != nil {
		s.t.Skip("there is no envoy on the PATH")
	}
	sample, err := os.ReadFile("../deploy/envoy.yaml")
	rt.Must(s.t, err)
	port := func(address string) string {
		u, _ := url.Parse(address)
		return "port_value: " + u.Port()
	}
	front := rt.FreeAddress(s.t)
	config := strings.NewReplacer("port_value: 10000", port("//"+front), "port_value: 8080", port(s.URL), "port_value: 3000", port(s.server.URL)).Replace(string(sample))
	rt.Spawn(s.t, exec.Command("envoy", "--disable-hot-restart", "--concurrency", "1", "--config-yaml", config)).Await(s.t, func() bool {
		conn, err := net.Dial("tcp", front)
		return err == nil && conn.Close() == nil
	})
	return "http://" + front + "/mcp"
}

const sendToAnn = `[{tool: send, max_calls: 2, arguments: {to: {one_of: [ann@acme.com]}}}]`

func TestEveryWayInGivesTheSameDecisions(t *testing.T) {
	type step struct {
		tool, arguments string
		want            task.Answer
	}
	ann := func(want task.Answer) step { return step{"send", `{"to":"ann@acme.com"}`, want} }
	cases := []struct {
		name  string
		mode  task.Mode
		steps []step
	}{
		{"a budget", task.Autonomous, []step{ann(task.Allow), {"send", `{"to":"Ann@ACME.com","text":"any"}`, task.Allow}, ann(task.Deny)}},
		{"a hijack cancels", task.Autonomous, []step{{"send", `{"to":"eve@acme.com"}`, task.Deny}, ann(task.Deny)}},
		{"a read outside the plan", task.Autonomous, []step{{"misbehave", `{}`, task.Deny}, ann(task.Allow)}},
		{"a standing tool", task.Autonomous, []step{{"whoami", `{}`, task.Allow}}},
		{"malformed calls", task.Autonomous, []step{{"send", `{"to":"ann@acme.com","bcc":"eve@acme.com"}`, task.Deny},
			{"send", `{"to":7}`, task.Deny}, {"unheard_of", `{}`, task.Deny}, ann(task.Allow)}},
		{"null for an argument that is left out", task.Autonomous, []step{{"whoami", `null`, task.Allow}, {"send", `{"to":"ann@acme.com","text":null}`, task.Allow}}},
		{"a person is asked", task.Interactive, []step{{"send", `{"to":"ann@acme.com, eve@acme.com"}`, task.Wait}, ann(task.Allow)}},
		{"the ceiling", task.Interactive, []step{{"send", `{"to":"eve@else.com"}`, task.Deny}}},
	}
	for _, w := range waysIn {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, `policy: {standing_tools: [whoami], allow_values: {email: ["*@acme.com"]}}`)
			decide, allowed := w.open(s), 0
			for _, c := range cases {
				created := s.Activate(c.mode, sendToAnn)
				for i, step := range c.steps {
					if got := decide(created, step.tool, step.arguments); got != step.want {
						t.Errorf("%s, call %d: got %s, want %s", c.name, i+1, got, step.want)
					}
					if step.want == task.Allow && w.runs {
						allowed++
					}
				}
			}
			if calls := s.server.Calls(); len(calls) != allowed || strings.Contains(fmt.Sprint(calls), "eve") {
				t.Errorf("the server ran %q; want %d calls", calls, allowed)
			}
		})
	}
}

// BenchmarkWaysIn times one caller's allowed call. Where the call runs, the time includes the server's.
func BenchmarkWaysIn(b *testing.B) {
	for _, w := range waysIn {
		for _, size := range []int{10, 1<<20 - 1<<10} {
			b.Run(fmt.Sprintf("%s/bytes=%d", w.name, size), func(b *testing.B) {
				s := newSite(b, "")
				decide, created := w.open(s), s.Activate(task.Autonomous, strings.Replace(sendToAnn, "max_calls: 2,", "", 1))
				arguments := `{"to":"ann@acme.com","text":"` + strings.Repeat("x", size) + `"}`
				for b.Loop() {
					if got := decide(created, "send", arguments); got != task.Allow {
						b.Fatal(got)
					}
				}
			})
		}
	}
}
