package service_test

import (
	"cmp"
	"crypto/tls"
	"encoding/json/v2"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
	rt "github.com/remit/remit/test/remittest"
)

func TestAPartThatAnyoneCouldReachIsRefusedUnlessOnLoopback(t *testing.T) {
	for options, want := range map[[2]string]string{
		{"", "openfga: {url: 'http://fga.example', store: a}"}:               "can write tuples",
		{"", "openfga: {url: 'http://fga.example', store: a, token_env: T}"}: "",
		{"", "openfga: {url: 'http://localhost:1', store: a}"}:               "",
		{"", "openfga: {url: 'http://127.0.0.1.example', store: a}"}:         "can write tuples",
		{"{url: 'nats://127.0.0.1:1, nats://nats.example'}", ""}:             "can read approvers' tokens",
		{"{url: 'nats.example:4222'}", ""}:                                   "can read approvers' tokens",
		{"{url: 'nats://nats.example', user: a}", ""}:                        "can read approvers' tokens",
		{"{url: 'nats://nats.example', credentials_file: remit.creds}", ""}:  "",
		{"{url: 'nats://[::1]:1'}", ""}:                                      "",
		{"", "oidc: {issuer: 'http://login.example', client_id: a}"}:         "must be an https URL",
		{"{url: 'nats://127.0.0.1:1', listen: '127.0.0.1:1'}", ""}:           "either listen, or url",
	} {
		_, err := config.Load(rt.Prepare(t, t.TempDir(), rt.Options{NATS: options[0], Config: options[1]}))
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", options, err)
		}
	}
}

func nextEvent(t *testing.T, consumer jetstream.Consumer, wanted string) (event struct {
	Type string         `json:"type"`
	Data map[string]any `json:"data"`
},
) {
	t.Helper()
	for event.Type != wanted {
		msg, err := consumer.Next(jetstream.FetchMaxWait(time.Minute))
		rt.Must(t, err)
		event.Data = nil
		rt.Must(t, cmp.Or(json.Unmarshal(msg.Data(), &event), msg.Ack()))
	}
	return event
}

func TestAnExternalNATSWithTheSamplePermissionsMayStartLateOrLoseItsStream(t *testing.T) {
	for _, name := range []string{"REMIT", "OBSERVER", "ANNE"} {
		t.Setenv("NATS_"+name+"_PASSWORD", "of-"+strings.ToLower(name))
	}
	dir, address := t.TempDir(), rt.FreeAddress(t)
	keyPair(t, dir)
	r := rt.Start(t, rt.Options{NATS: fmt.Sprintf("{url: 'tls://%s', user: remit, password_env: NATS_REMIT_PASSWORD, ca_file: %s/cert.pem}", address, dir)})
	created := r.Propose(task.Interactive, threeTuples)

	for _, round := range []string{"late", "empty again"} {
		options, err := server.ProcessConfigFile("../../deploy/nats.conf")
		rt.Must(t, err)
		pair, err := tls.LoadX509KeyPair(dir+"/cert.pem", dir+"/key.pem")
		rt.Must(t, err)
		at, _ := net.ResolveTCPAddr("tcp", address)
		options.Port, options.MaxPayload, options.TLSConfig, options.TLSTimeout = at.Port, 64<<10, &tls.Config{Certificates: []tls.Certificate{pair}}, 30
		s := rt.NATS(t, options, t.TempDir())
		conn, err := nats.Connect(s.ClientURL(), nats.UserInfo("observer", "of-observer"), nats.CustomInboxPrefix("_INBOX.observer"), nats.RootCAs(dir+"/cert.pem"))
		rt.Must(t, err)
		js, err := jetstream.New(conn)
		rt.Must(t, err)
		var consumer jetstream.Consumer
		rt.Eventually(t, "the stream is made", func() bool {
			consumer, err = js.CreateConsumer(t.Context(), approvals.Stream, jetstream.ConsumerConfig{Durable: "ui"})
			return err == nil
		})
		if got := nextEvent(t, consumer, task.ApprovalRequested).Data["id"]; got != created.ApprovalID {
			t.Fatalf("%s: got %v", round, got)
		}
		reply, err := conn.RequestMsg(&nats.Msg{Subject: approvals.Decisions, Header: nats.Header{"Authorization": {"Bearer " + rt.Token("anne")}},
			Data: []byte(`{"decision":"approve","approval_id":"` + created.ApprovalID + `"}`)}, time.Minute)
		if rt.Must(t, err); !strings.Contains(string(reply.Data), `"status":"approved"`) {
			t.Fatalf("%s", reply.Data)
		}
		r.Expect(task.Wait, created, rt.Call("", "send_email", `{"to":"a@b.c","body":"`+strings.Repeat("x", 100<<10)+`"}`))
		if large := nextEvent(t, consumer, task.ApprovalRequested); large.Data["abridged"] != true || large.Data["id"] == "" {
			t.Errorf("an event too large for the server came as %.200v", large)
		}
		conn.Close()
		s.Shutdown()
		s.WaitForShutdown()
	}
}

func TestOpenFGATakesClientCredentials(t *testing.T) {
	store := rt.OpenFGA(t)
	t.Setenv("FGA_SECRET", "hunter2")
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, secret, _ := r.BasicAuth(); cmp.Or(secret, r.FormValue("client_secret")) != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"access_token":"`+os.Getenv(rt.OpenFGAKey)+`","token_type":"Bearer","expires_in":3600}`)
	}))
	defer issuer.Close()
	r := rt.Start(t, rt.Options{Config: fmt.Sprintf("openfga: {url: %q, store_id: %s, client_id: remit, client_secret_env: FGA_SECRET, token_issuer: %q}",
		store.URL, store.ID, issuer.URL+"/token")})
	r.Expect(task.Allow, r.Activate(task.Autonomous, threeTuples), post)
}

func TestTheScanTakesALateTupleAndSparesWhatIsNotRemits(t *testing.T) {
	for name, conf := range map[string]func(*testing.T) string{
		"external":               func(t *testing.T) string { return rt.OpenFGA(t).Config() },
		"embedded on PostgreSQL": func(t *testing.T) string { return "database: {url: '" + rt.Postgres(t) + "'}" },
	} {
		t.Run(name, func(t *testing.T) {
			options := rt.Options{Config: conf(t)}
			r := rt.Start(t, options)
			ended, live := r.Activate(task.Autonomous, threeTuples), r.Activate(task.Autonomous, threeTuples)
			late := r.Tuples(ended.ID)
			_, err := r.Orchestrator.Revoke(t.Context(), ended.ID)
			rt.Must(t, err)
			r.AwaitNoTuples(ended.ID)
			foreign := late[0]
			foreign.User = grants.Subject("someone-elses")
			rt.Must(t, r.Parts.Tuples.Write(append(late, foreign, grants.StandingTuple("theirs"))))
			r.Expect(task.Deny, ended, post)
			r.Restart(options)
			rt.Must(t, r.Broker.Scan(t.Context()))
			if got := fmt.Sprint(len(r.Tuples(ended.ID)), len(r.Tuples(live.ID)), len(r.Tuples("someone-elses")), len(r.Tuples("*"))); got != "0 3 1 1" {
				t.Error(got)
			}
			rt.Must(t, r.Parts.Tuples.Prune(t.Context(), time.Now().Add(time.Minute)))
			if logged, _, err := r.Parts.Tuples.Landed(t.Context(), "tool", ""); (len(logged) == 0) == (name == "external") || err != nil {
				t.Errorf("after pruning, the log has %v, %v", logged, err)
			}
		})
	}
}

func TestReplicasWithDifferentStoresDoNotStart(t *testing.T) {
	database := "database: {url: '" + rt.Postgres(t) + "'}\n"
	rt.Start(t, rt.Options{Config: database}).Activate(task.Autonomous, threeTuples)
	conf, err := config.Load(rt.Prepare(t, t.TempDir(), rt.Options{Config: database + rt.OpenFGA(t).Config()}))
	rt.Must(t, err)
	if _, err := service.Open(t.Context(), conf, slog.New(slog.DiscardHandler), nil); err == nil || !strings.Contains(err.Error(), "have their tuples in the OpenFGA store") {
		t.Errorf("got %v", err)
	}
}

func TestTheStacksReplicasShareATask(t *testing.T) {
	urls := strings.Fields(os.Getenv("REMIT_TEST_REPLICAS"))
	if len(urls) == 0 {
		t.Skip("run this with `make test-stack`")
	}
	one, other := client.New(urls[0], os.Getenv("ORCHESTRATOR_TOKEN")), client.New(urls[1], os.Getenv("ADMIN_TOKEN"))
	created, err := one.Create(t.Context(), task.Request{Prompt: "Read it.", User: "admin", Permissions: rt.Plan(t, "[{tool: get_project, arguments: {project: {any: true}}}]")}, "")
	rt.Must(t, err)
	read, decided := rt.Call("", "get_project", `{"project":"Atlas"}`), make(chan task.Decision)
	go func() { d, _ := one.Check(t.Context(), created.ID, read, time.Minute); decided <- d }()
	_, err = other.Decide(t.Context(), created.ApprovalID, task.Verdict{Decision: task.Approve})
	if d := <-decided; err != nil || d.Decision != task.Allow {
		t.Fatalf("got %+v, %v", d, err)
	}
	_, err = other.Revoke(t.Context(), created.ID)
	if d, _ := one.Check(t.Context(), created.ID, read, 0); err != nil || d.Decision != task.Deny {
		t.Fatalf("got %+v, %v", d, err)
	}
	rt.Eventually(t, "NATS has every event", func() bool {
		_, metrics := get(t, urls[0]+"/metrics", os.Getenv("OBSERVER_TOKEN"))
		return strings.Contains(metrics, "\nremit_unpublished_events 0")
	})
}
