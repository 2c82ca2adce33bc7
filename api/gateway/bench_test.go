package gateway_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/remittest"
)

const roleVariable = "GATEWAY_TEST_ROLE"

type echoed struct {
	Text string `json:"text"`
}

// serveEcho turns the test binary into an ordinary SDK server, or into the bridge.
func serveEcho() {
	server := mcp.NewServer(&mcp.Implementation{Name: "echo"}, nil)
	for _, name := range []string{"echo", "echo_with_yields"} {
		mcp.AddTool(server, &mcp.Tool{Name: name}, func(_ context.Context, _ *mcp.CallToolRequest, in echoed) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: in.Text}}}, nil, nil
		})
	}
	switch os.Getenv(roleVariable) {
	case "stdio":
		_ = server.Run(context.Background(), &mcp.StdioTransport{})
	case "bridge":
		_ = gateway.Bridge{URL: os.Args[1], Token: os.Args[2]}.Run(context.Background(), &mcp.StdioTransport{})
	case "http":
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("http://" + listener.Addr().String())
		log.Fatal(http.Serve(listener, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})))
	default:
		return
	}
	os.Exit(0)
}

func self(b *testing.B, role string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.Context(), os.Args[0], args...)
	cmd.Env = []string{roleVariable + "=" + role}
	return cmd
}

// BenchmarkGateway calls one server directly and through the gateway in turn, so
// that both see the same load, and reports the medians. The server is a process
// of its own; each call through the gateway is checked and committed to the audit log.
func BenchmarkGateway(b *testing.B) {
	const tools = `
tools:
  - {name: echo, effect: read, arguments: {text: {role: content}}}
  - {name: echo_with_yields, effect: read, arguments: {text: {role: content}}, yields: {id: $.id}}`
	for _, transport := range []string{"http", "stdio"} {
		var direct mcp.Transport = &mcp.CommandTransport{Command: self(b, "stdio")}
		upstream := fmt.Sprintf("upstream: {command: [%q], env: [%s=stdio]}", os.Args[0], roleVariable)
		if transport == "http" {
			server := self(b, "http")
			out, _ := server.StdoutPipe()
			remittest.Must(b, server.Start())
			url, _ := bufio.NewReader(out).ReadString('\n')
			direct, upstream = &mcp.StreamableClientTransport{Endpoint: strings.TrimSpace(url)}, "upstream:\n  url: "+url
		}
		r := remittest.Start(b, remittest.Options{Catalog: upstream + tools})
		created := r.Activate(task.Autonomous, `[{tool: echo}, {tool: echo_with_yields}]`)
		straight, gated := dial(b, direct, "", nil), dial(b, overHTTP(r, created), "", nil)
		traced := dial(b, overHTTP(r, r.Activate(task.Interactive, `[{tool: echo}]`)), "", nil)
		bridged := dial(b, &mcp.CommandTransport{Command: self(b, "bridge", r.URL+"/mcp", created.Token)}, "", nil)
		small, large := `{"id": "R1"}`, `{"id": "R1", "notes": "`+strings.Repeat("lorem ipsum ", 1<<20/12)+`"}`
		for _, c := range []struct {
			name, tool, text string
			through          agent
		}{
			{"small", "echo", small, gated}, {"small+yields", "echo_with_yields", small, gated}, {"small+interactive", "echo", small, traced},
			{"small+bridge", "echo", small, bridged},
			{"1MiB", "echo", large, gated}, {"1MiB+yields", "echo_with_yields", large, gated}, {"1MiB+interactive", "echo", large, traced},
			{"1MiB+bridge", "echo", large, bridged},
		} {
			b.Run(transport+"/"+c.name, func(b *testing.B) { sideBySide(b, straight, c.through, c.tool, echoed{c.text}) })
		}
	}
}

func sideBySide(b *testing.B, direct, through agent, tool string, arguments any) {
	var times [2][]time.Duration
	for b.Loop() {
		for i, a := range []agent{direct, through} {
			began := time.Now()
			result, err := a.CallTool(b.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
			if times[i] = append(times[i], time.Since(began)); err != nil || result.IsError {
				b.Fatal(err, result)
			}
		}
	}
	var medians [2]float64
	for i := range times {
		slices.Sort(times[i])
		medians[i] = times[i][len(times[i])/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medians[0], "direct-ms")
	b.ReportMetric(medians[1], "gateway-ms")
	b.ReportMetric(medians[1]-medians[0], "added-ms")
	b.ReportMetric(medians[1]/medians[0], "times")
}
