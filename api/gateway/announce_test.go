package gateway_test

import (
	"bufio"
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/remittest"
	"github.com/remit/remit/test/upstreamtest"
)

func TestAHostHearsOfDriftAReloadAndTheTasksEnd(t *testing.T) {
	for _, revision := range []string{"2024-11-05", "2025-11-25", "2026-07-28"} {
		for _, way := range []string{"http", "bridge"} {
			t.Run(revision+"/"+way, func(t *testing.T) {
				r := start(t, upstreamtest.Stdio, "shared: true", "")
				created := r.Activate(task.Autonomous, `[{tool: send}, {tool: whoami}, {tool: misbehave}]`)
				transport := overHTTP(r.Remit, created)
				if way == "bridge" {
					transport = r.overBridge(created)
				}
				heard := make(chan struct{}, 10)
				a := dial(t, transport, revision, &mcp.ClientOptions{
					ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { heard <- struct{}{} }})
				hears := func(what string, tools ...string) {
					t.Helper()
					select {
					case <-heard:
					case <-time.After(10 * time.Second):
						t.Fatalf("%s was not announced", what)
					}
					if got := a.tools(); !slices.Equal(got, tools) {
						t.Fatalf("after %s the tools are %q", what, got)
					}
				}
				a.expect(params("whoami", `{}`), "")

				r.server.SetTools(strings.Replace(upstreamtest.Tools, `"name":"send"`, `"name":"post"`, 1))
				a.expect(params("misbehave", `{"how":"announce"}`), "done")
				hears("drift", "misbehave", "whoami")

				same := r.server.Upstream("shared: true") + upstreamtest.Catalog
				remittest.Must(t, r.Reconfigure(remittest.Options{Catalog: same}))
				remittest.Must(t, r.Reconfigure(remittest.Options{Catalog: strings.Replace(same, "  - {name: whoami", "  # ", 1)}))
				hears("a reload", "misbehave")

				_, err := r.Orchestrator.Revoke(t.Context(), created.ID)
				remittest.Must(t, err)
				hears("the task's end")
			})
		}
	}
}

func TestAStreamStartsWithAMissedChangeAndATaskHasOnlySoMany(t *testing.T) {
	r := start(t, upstreamtest.JSON, "", "")
	created := r.Activate(task.Autonomous, sendToAnn)
	open := func() *http.Response {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, r.URL+"/mcp/", nil)
		req.Header = http.Header{"Authorization": {"Bearer " + created.Token}, "Last-Event-Id": {"an-earlier-list"}}
		resp, err := http.DefaultClient.Do(req)
		remittest.Must(t, err)
		t.Cleanup(func() { resp.Body.Close() })
		return resp
	}
	for range 32 {
		if text, err := bufio.NewReader(open().Body).ReadString('}'); !strings.Contains(text, "data: {") { //nolint:bodyclose // Cleanup closes it.
			t.Fatalf("got %q, %v", text, err)
		}
	}
	if resp := open(); resp.StatusCode != http.StatusTooManyRequests { //nolint:bodyclose // Cleanup closes it.
		t.Errorf("one more got %s", resp.Status)
	}
}
