package approvals_test

import (
	"encoding/json/v2"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

const plan = `[{tool: post_message, arguments: {channel_id: {one_of: [C0123]}}}]`

type peer struct {
	*nats.Conn
	t *testing.T
	// refusals gets the server's permission errors.
	refusals chan error
}

func connect(t *testing.T, r *rt.Remit, name string) peer {
	t.Helper()
	p := peer{t: t, refusals: make(chan error, 100)}
	var err error
	p.Conn, err = nats.Connect(r.NATSURL, nats.Token(rt.Token(name)), nats.CustomInboxPrefix(approvals.Inbox(name)), nats.NoReconnect(),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { p.refusals <- err }))
	rt.Must(t, err)
	t.Cleanup(p.Close)
	return p
}

func (p peer) listen(subject string) *nats.Subscription {
	sub, err := p.SubscribeSync(subject)
	rt.Must(p.t, errors.Join(err, p.Flush()))
	return sub
}

func (p peer) wantRefusal(subject string) {
	p.t.Helper()
	select {
	case err := <-p.refusals:
		if !errors.Is(err, nats.ErrPermissionViolation) || !strings.Contains(err.Error(), subject) {
			p.t.Errorf("%s: got %v", subject, err)
		}
	case <-time.After(30 * time.Second):
		p.t.Errorf("%s was not refused", subject)
	}
}

func verdict(token, approvalID string) *nats.Msg {
	return &nats.Msg{Subject: approvals.Decisions, Header: nats.Header{"Authorization": {"Bearer " + token}},
		Data: []byte(`{"approval_id":"` + approvalID + `","decision":"approve"}`)}
}

func decode[T any](t *testing.T, data []byte) (v T) {
	t.Helper()
	rt.Must(t, json.Unmarshal(data, &v))
	return v
}

func TestAUserHearsOfAPlanAndApprovesIt(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{})
	user := connect(t, r, "o.brien")
	events := user.listen("remit.events.o%2Ebrien.>")
	created, err := r.Orchestrator.Create(t.Context(), task.Request{Prompt: "Post.", User: "o.brien", Permissions: rt.Plan(t, plan)}, "")
	rt.Must(t, err)
	reply, err := user.RequestMsg(verdict(rt.Token("o.brien"), created.ApprovalID), time.Minute)
	rt.Must(t, err)
	if decode[task.ApprovalView](t, reply.Data).Status != task.Approved || len(r.Tuples(created.ID)) != 1 {
		t.Fatalf("the reply came before its tuple: %s", reply.Data)
	}
	_, err = r.Orchestrator.Complete(t.Context(), created.ID)
	rt.Must(t, err)

	for _, want := range []string{"task.created", "approval.requested", "approval.decided", "task.activated", "task.ended"} {
		msg, err := events.NextMsg(time.Minute)
		rt.Must(t, err)
		event := decode[task.CloudEvent](t, msg.Data)
		if msg.Subject != "remit.events.o%2Ebrien."+want || event.Type != want || event.SpecVersion != "1.0" || event.Subject != created.ID ||
			msg.Header.Get("Content-Type") != "application/cloudevents+json" {
			t.Fatalf("want %s, got %s %s", want, msg.Subject, msg.Data)
		}
		if want == task.ApprovalRequested {
			if a := decode[task.ApprovalView](t, event.Data); a.ID != created.ApprovalID || a.Prompt != "Post." || a.Deadline.IsZero() || a.Permissions[0].Summary == "" {
				t.Errorf("a UI could not show %s", event.Data)
			}
		}
	}
}

func TestAVerdictNeedsTheUsersOwnToken(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{})
	created := r.Propose(task.Interactive, plan)
	ui := connect(t, r, "observer")
	malformed := verdict(rt.Token("anne"), created.ApprovalID)
	malformed.Data = []byte(`{"approval":"x"}`)
	for msg, want := range map[*nats.Msg]int{
		verdict("", created.ApprovalID):                       http.StatusUnauthorized,
		verdict(rt.Token("observer"), created.ApprovalID):     http.StatusForbidden,
		verdict(rt.Token("orchestrator"), created.ApprovalID): http.StatusForbidden,
		verdict(created.Token, created.ApprovalID):            http.StatusForbidden,
		verdict(rt.Token("bob"), created.ApprovalID):          http.StatusNotFound,
		verdict(rt.Token("anne"), ""):                         http.StatusUnprocessableEntity,
		malformed:                                             http.StatusBadRequest,
	} {
		reply, err := ui.RequestMsg(msg, time.Minute)
		rt.Must(t, err)
		if got := decode[problem.Problem](t, reply.Data); got.Status != want {
			t.Errorf("%v: got %+v, want %d", msg.Header, got, want)
		}
	}
	if status := r.Task(created.ID).Status; status != task.PendingApproval {
		t.Fatalf("the task is %s", status)
	}
	if _, err := ui.RequestMsg(verdict(rt.Token("anne"), created.ApprovalID), time.Minute); err != nil || r.Task(created.ID).Status != task.Active {
		t.Errorf("a UI could not pass on anne's verdict: %v", err)
	}
}

func TestEachRoleHasOnlyItsSubjects(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{})
	for _, token := range []string{"", "guess", r.Activate(task.Autonomous, plan).Token} {
		if _, err := nats.Connect(r.NATSURL, nats.Token(token)); !errors.Is(err, nats.ErrAuthorization) {
			t.Errorf("connecting with %q: %v", token, err)
		}
	}
	const createConsumer = "$JS.API.CONSUMER.CREATE." + approvals.Stream + ".mine"
	for name, closed := range map[string]struct{ subscribe, publish []string }{
		"bob":          {[]string{"remit.events.anne.>", "remit.events.*.task.ended", "_INBOX.anne.>", "_INBOX.>"}, []string{createConsumer}},
		"orchestrator": {[]string{"remit.events.anne.>"}, []string{createConsumer}},
		"admin":        {[]string{"_INBOX.anne.>"}, []string{createConsumer}},
		"observer":     {[]string{"_REMIT.>"}, []string{"$JS.API.STREAM.PURGE." + approvals.Stream, "$JS.API.STREAM.CREATE.SPY"}},
	} {
		p := connect(t, r, name)
		for _, subject := range append(closed.subscribe, approvals.Decisions, ">") {
			p.listen(subject)
			p.wantRefusal(subject)
		}
		for _, subject := range append(closed.publish, "remit.events.bob.task.ended", "_INBOX.anne.x") {
			rt.Must(t, p.Publish(subject, nil))
			p.wantRefusal(subject)
		}
	}
}

func TestTheBrokerRepliesOnlyInTheSendersInbox(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{})
	created := r.Propose(task.Interactive, plan)
	r.Decide(created.ApprovalID, task.Verdict{Decision: task.Approve})
	anne, bob := connect(t, r, "anne"), connect(t, r, "bob")
	heard := []*nats.Subscription{bob.listen("remit.events.bob.>"), bob.listen("_INBOX.bob.>")}
	for _, forged := range [][2]string{{rt.Token("anne"), "remit.events.bob.task.ended"}, {rt.Token("anne"), "_INBOX.bob.x"}, {"", "remit.events.bob.x"}} {
		msg := verdict(forged[0], created.ApprovalID)
		msg.Reply = forged[1]
		rt.Must(t, anne.PublishMsg(msg))
	}
	_, err := anne.RequestMsg(verdict(rt.Token("anne"), created.ApprovalID), time.Minute)
	rt.Must(t, err)
	for _, sub := range heard {
		if msg, err := sub.NextMsg(300 * time.Millisecond); err == nil {
			t.Errorf("bob heard %s on %s", msg.Data, msg.Subject)
		}
	}
}

func TestAUIThatWasAwayGetsEveryRequestOnItsReturn(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{})
	durable := func() jetstream.Consumer {
		js, err := jetstream.New(connect(t, r, "observer").Conn)
		rt.Must(t, err)
		consumer, err := js.CreateOrUpdateConsumer(t.Context(), approvals.Stream,
			jetstream.ConsumerConfig{Durable: "ui", FilterSubject: "remit.events.*.approval.requested"})
		rt.Must(t, err)
		return consumer
	}
	durable()
	want := []string{r.Propose(task.Interactive, plan).ApprovalID}
	r.Restart(rt.Options{Idle: true}) // Nothing publishes, as when NATS is down.
	want = append(want, r.Propose(task.Interactive, plan).ApprovalID)
	r.Restart(rt.Options{})

	var got []string
	for consumer := durable(); len(got) < len(want); {
		msg, err := consumer.Next(jetstream.FetchMaxWait(time.Minute))
		rt.Must(t, err)
		rt.Must(t, msg.DoubleAck(t.Context()))
		got = append(got, decode[task.ApprovalView](t, decode[task.CloudEvent](t, msg.Data()).Data).ID)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
