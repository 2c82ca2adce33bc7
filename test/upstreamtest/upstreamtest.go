// Package upstreamtest is an MCP server that misbehaves on request, for tests
// only. It is written against the wire, since an SDK would not send such replies.
package upstreamtest

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/display"
)

// Transport is how a server is reached.
type Transport string

// The transports. JSON and SSE are both streamable HTTP, with sessions.
const (
	Stdio Transport = "stdio"
	JSON  Transport = "json"
	SSE   Transport = "sse"
)

// Transports lists them all.
var Transports = []Transport{Stdio, JSON, SSE}

const dirVariable = "UPSTREAMTEST_DIR"

// Server is a running server. Its tools and its record of calls are files, which
// a child process shares.
type Server struct {
	// URL is empty on stdio.
	URL string

	dir string
	// A session's id is the number of restarts so far, a dash and a serial number.
	restarts, sessions atomic.Int64
}

// Main serves on stdio and exits, when the test binary was started as an
// upstream. TestMain calls it first.
func Main() {
	s := &Server{dir: os.Getenv(dirVariable)}
	if s.dir == "" {
		return
	}
	fmt.Println("A banner, which is not JSON.")
	fmt.Fprintln(os.Stderr, "started with", os.Getenv("UPSTREAM_SECRET"))
	var writing sync.Mutex
	for lines := bufio.NewReader(os.Stdin); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			os.Exit(0)
		}
		e := exchange{server: s, connection: fmt.Sprint(os.Getpid()), crash: func() { os.Exit(3) }, send: func(message string) {
			writing.Lock()
			defer writing.Unlock()
			fmt.Println(message)
		}}
		if bytes.Contains(line, []byte(`"wedge"`)) {
			e.handle(line)
		} else {
			go e.handle(line)
		}
	}
}

// Start makes a server with [Tools], until the test ends.
func Start(t testing.TB, transport Transport) *Server {
	s := &Server{dir: t.TempDir()}
	s.SetTools(Tools)
	if transport != Stdio {
		server := httptest.NewServer(s.handler(transport))
		t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
		s.URL = server.URL + "/mcp"
	}
	return s
}

// Upstream gives a catalog's `upstream` line. Env is for stdio, and more is more of its keys.
func (s *Server) Upstream(more string, env ...string) string {
	if s.URL != "" {
		return fmt.Sprintf("upstream: {url: %q, %s}\n", s.URL, more)
	}
	self, _ := os.Executable()
	entries := []any{dirVariable + "=" + s.dir, "GORACE=atexit_sleep_ms=0"}
	for _, entry := range env {
		entries = append(entries, entry)
	}
	return fmt.Sprintf("upstream: {command: [%q], env: %s, %s}\n", self, canon.Encode(entries), more)
}

// SetTools replaces the list of tools, given in JSON.
func (s *Server) SetTools(tools string) {
	next := filepath.Join(s.dir, "next.json")
	if err := cmp.Or(os.WriteFile(next, []byte(tools), 0o600), os.Rename(next, filepath.Join(s.dir, "tools.json"))); err != nil {
		panic(err)
	}
}

// Calls gives the server's own record: each call's tool and arguments as they came.
func (s *Server) Calls() []string {
	record, _ := os.ReadFile(filepath.Join(s.dir, "calls"))
	return strings.FieldsFunc(string(record), func(r rune) bool { return r == '\n' })
}

func (s *Server) record(call string) {
	if file, err := os.OpenFile(filepath.Join(s.dir, "calls"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		defer file.Close()
		fmt.Fprintln(file, display.Clip(call, 1000))
	}
}

// Forget drops every HTTP session, as a restart would.
func (s *Server) Forget() { s.restarts.Add(1) }

func (s *Server) handler(transport Transport) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		session, knownPrefix := r.Header.Get("Mcp-Session-Id"), fmt.Sprint(s.restarts.Load(), "-")
		if r.Method != http.MethodPost || session != "" && !strings.HasPrefix(session, knownPrefix) {
			w.WriteHeader(map[bool]int{true: http.StatusNotFound, false: http.StatusMethodNotAllowed}[r.Method == http.MethodPost])
			return
		}
		if bytes.Contains(body, []byte(`"method":"initialize"`)) {
			w.Header().Set("Mcp-Session-Id", fmt.Sprint(knownPrefix, s.sessions.Add(1)))
		}
		e := exchange{server: s, gone: r.Context().Done(), identity: r.URL.Path + " " + r.Header.Get("Authorization"),
			connection: session, status: w.WriteHeader, crash: func() { panic(http.ErrAbortHandler) }}
		e.send = func(message string) {
			if transport == SSE {
				w.Header().Set("Content-Type", "text/event-stream")
				fmt.Fprintf(w, ": a comment\r\nevent: message\r\ndata: %s\r\n\r\n", message)
				_ = http.NewResponseController(w).Flush()
			} else if !strings.Contains(message, `"method":"notifications/`) {
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, message)
			}
		}
		if !e.handle(body) {
			w.WriteHeader(http.StatusAccepted)
		}
	}
}
