package service_test

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	rt "github.com/remit/remit/test/remittest"
)

func get(t *testing.T, url, token string) (int, string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	rt.Must(t, err)
	req.Header.Set("Authorization", "Bearer "+token)
	res, err := http.DefaultClient.Do(req)
	rt.Must(t, err)
	defer res.Body.Close()
	body, _ := io.ReadAll(res.Body)
	return res.StatusCode, string(body)
}

func TestAReloadChangesTheRulesOfLiveTasksOrNothing(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{})
	created := r.Activate(task.Interactive, threeTuples)
	search := rt.Call("", "search_projects", "{}")
	rt.Must(t, r.Reconfigure(rt.Options{Config: "policy: {deny_tools: [search_projects], standing_tools: [ping]}",
		Catalog: strings.Replace(rt.Catalog, "tools:\n", "tools:\n  - {name: ping, effect: read, audience: public}\n", 1)}))
	for conf, want := range map[string]string{"policy: {deny_tools: [nothing]}": "remit.yaml:", "retention: 2h": "without a restart"} {
		if err := r.Reconfigure(rt.Options{Config: conf}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", conf, err)
		}
	}
	r.Expect(task.Deny, created, search)
	r.Expect(task.Allow, created, rt.Call("", "ping", "{}"))
	r.Expect(task.Allow, created, post)
}

func TestARotatedTokenLosesItsRequestsStreamsAndSessions(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	principals := func(files ...string) rt.Options {
		conf := "principals:\n- {name: orchestrator, role: orchestrator, token_file: " + filepath.Join(dir, "orchestrator") + "}\n"
		for _, name := range append(files, "orchestrator") {
			rt.Must(t, os.WriteFile(filepath.Join(dir, name), []byte("\ufeff"+rt.Token(name)+"\r\n"), 0o600))
		}
		for _, name := range files {
			conf += "- {name: anne, role: approver, token_file: " + filepath.Join(dir, name) + "}\n"
		}
		return rt.Options{Config: conf}
	}
	r := rt.Start(t, principals("anne"))
	conn, err := nats.Connect(r.NATSURL, nats.Token(rt.Token("anne")), nats.NoReconnect())
	rt.Must(t, err)
	defer conn.Close()
	events, err := r.Anne.Events(t.Context(), "")
	rt.Must(t, err)
	defer events.Close()
	anne, err := r.Broker.Authenticate(t.Context(), rt.Token("anne"))
	rt.Must(t, err)
	session, err := r.Broker.SignIn(anne)
	rt.Must(t, err)

	rt.Must(t, r.Reconfigure(principals("anne", "next")))
	rt.Collect(t, r.Anne.Tasks(t.Context(), task.Query{}))
	rt.Must(t, r.Reconfigure(principals("next")))
	created := r.Propose(task.Interactive, threeTuples)
	_, err = r.Anne.Task(t.Context(), created.ID, 0)
	rt.Refused(t, err, http.StatusUnauthorized, "token")
	_, err = r.Broker.Session(t.Context(), session)
	rt.Refused(t, err, http.StatusUnauthorized, "not signed in")
	if event, err := events.Next(); err == nil {
		t.Errorf("the stream still gave %s", event.Type)
	}
	rt.Eventually(t, "NATS drops the connection", conn.IsClosed)
	_, err = r.Client("next").Decide(t.Context(), created.ApprovalID, task.Verdict{Decision: task.Approve})
	rt.Must(t, err)
}

func TestEachRateLimitCountsItsOwnCallers(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{Config: "rate_limits: {plans: 1, tasks: 4, checks: 1}"})
	r.Script("Go.", "[]")
	plan := func(user string) error {
		_, err := r.Orchestrator.Create(t.Context(), task.Request{Prompt: "Go.", User: user}, "")
		return err
	}
	rt.Must(t, plan("anne"))
	rt.Refused(t, plan("anne"), http.StatusTooManyRequests, "1 plans for one user a minute")
	rt.Must(t, plan("bob"))
	created := r.Activate(task.Autonomous, threeTuples)
	rt.Refused(t, plan("o.brien"), http.StatusTooManyRequests, "4 tasks a minute")
	r.Expect(task.Allow, created, post)
	_, err := r.Orchestrator.Check(t.Context(), created.ID, post, 0)
	rt.Refused(t, err, http.StatusTooManyRequests, "checks for one task")
}

// stuck holds each deletion until it is let go.
type stuck struct {
	broker.Tuples
	release chan struct{}
}

func (s stuck) Delete(tuples []grants.Tuple) error {
	if len(tuples) > 0 {
		<-s.release
	}
	return s.Tuples.Delete(tuples)
}

func TestMetricsShowARevocationsLag(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	r := rt.Start(t, rt.Options{Adjust: func(p *broker.Parts) { p.Tuples = stuck{p.Tuples, release} }})
	created := r.Activate(task.Autonomous, threeTuples)
	r.Expect(task.Allow, created, post)
	_, err := r.Orchestrator.Revoke(t.Context(), created.ID)
	rt.Must(t, err)
	r.Advance(5000 * time.Second)
	has := func(lines ...string) bool {
		_, body := get(t, r.URL+"/metrics", rt.Token("observer"))
		for _, line := range lines {
			if !strings.Contains(body, "\n"+line) {
				return false
			}
		}
		return true
	}
	behind := has("remit_revocation_backlog_seconds 50", "remit_open_tasks 1", "remit_ready 1", `remit_check_seconds_count{outcome="allowed"} 1`,
		`remit_tasks_ended_total{status="revoked"} 1`)
	if close(release); !behind {
		t.Error(get(t, r.URL+"/metrics", rt.Token("observer")))
	}
	rt.Eventually(t, "it has caught up", func() bool {
		return has("remit_revocation_backlog_seconds 0", "remit_revocation_lag_seconds_sum 50", "remit_unpublished_events 0")
	})
	if status, _ := get(t, r.URL+"/metrics", rt.Token("anne")); status != http.StatusForbidden {
		t.Errorf("an approver got %d", status)
	}
}

// keyPair writes the certificate that test servers use, and gives a client that trusts it.
func keyPair(t *testing.T, dir string) *http.Client {
	server := httptest.NewTLSServer(nil)
	server.Close()
	pair := server.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	rt.Must(t, cmp.Or(err, os.WriteFile(filepath.Join(dir, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600),
		os.WriteFile(filepath.Join(dir, "cert.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), 0o600)))
	return server.Client()
}

func TestTLSCoversHTTPAndTheEmbeddedNATS(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	trusting := keyPair(t, dir)
	r := rt.Start(t, rt.Options{Config: "tls: {cert_file: " + dir + "/cert.pem, key_file: " + dir + "/key.pem}"})
	rt.Must(t, (&client.Client{URL: r.URL, HTTP: trusting}).Ready(t.Context()))
	if err := client.New(strings.Replace(r.URL, "https", "http", 1), "").Ready(t.Context()); err == nil {
		t.Error("it answers in clear")
	}
	conn, err := nats.Connect(r.NATSURL, nats.Token(rt.Token("anne")), nats.Secure(&tls.Config{RootCAs: trusting.Transport.(*http.Transport).TLSClientConfig.RootCAs}))
	rt.Must(t, err)
	defer conn.Close()
	if !conn.TLSRequired() {
		t.Error("NATS does not require TLS")
	}
}

func serve(t *testing.T, options rt.Options, env ...string) (*rt.Process, task.Created) {
	cmd := exec.Command(rt.Program(t, "remit"), "serve", "--config", rt.Prepare(t, t.TempDir(), options))
	cmd.Env = append(os.Environ(), env...)
	p := rt.Serve(t, cmd)
	created, err := p.Client("orchestrator").Create(t.Context(), task.Request{Prompt: "A secret prompt.", User: "anne", Mode: task.Autonomous, Permissions: rt.Plan(t, threeTuples)}, "")
	rt.Must(t, err)
	return p, created
}

func TestAStoppingServiceIsNotReadyButStillAnswers(t *testing.T) {
	t.Parallel()
	p, created := serve(t, rt.Options{Config: "shutdown_delay: 3s"})
	api := p.Client("orchestrator")
	events, err := api.Events(t.Context(), "")
	rt.Must(t, cmp.Or(err, p.Cmd.Process.Signal(syscall.SIGHUP)))
	p.Await(t, func() bool { return strings.Contains(p.Log.String(), "reloaded") })
	rt.Must(t, p.Cmd.Process.Signal(syscall.SIGTERM))
	rt.Eventually(t, "it is not ready", func() bool { return problem.Is(api.Ready(t.Context()), http.StatusServiceUnavailable) })
	if d, err := api.Check(t.Context(), created.ID, post, 0); err != nil || d.Decision != task.Allow {
		t.Errorf("got %+v, %v", d, err)
	}
	if _, err := events.Next(); err == nil {
		t.Error("the stream goes on")
	}
	if p.Wait(); !p.Cmd.ProcessState.Success() {
		t.Errorf("%v\n%s", p.Cmd.ProcessState, p.Log)
	}
}

func TestTracesReachACollectorWithNoPromptAndNoToken(t *testing.T) {
	t.Parallel()
	spans := &rt.Log{}
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(spans, r.Body) }))
	defer collector.Close()
	p, created := serve(t, rt.Options{}, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL)
	_, err := p.Client("orchestrator").Check(t.Context(), created.ID, post, 0)
	rt.Must(t, cmp.Or(err, p.Cmd.Process.Signal(syscall.SIGTERM)))
	p.Wait()
	if got := spans.String(); !strings.Contains(got, "POST /tasks/{id}/check") || strings.Contains(got, "secret") || strings.Contains(got, "token-of") {
		t.Errorf("%q", got)
	}
}
