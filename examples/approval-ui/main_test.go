package main

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

const plan = `[{tool: post_message, arguments: {channel_id: {name: general}}}]`

func observe(t *testing.T, url string) jetstream.JetStream {
	conn, err := nats.Connect(url, nats.Token(rt.Token("observer")))
	rt.Must(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	rt.Must(t, err)
	return js
}

func TestTheUIGoesOnWhereItStoppedAndSkipsWhatIsSettled(t *testing.T) {
	r := rt.Start(t, rt.Options{})
	// sit answers until a question finds no more input.
	sit := func(input string) string {
		var out strings.Builder
		o := options{User: "anne", URL: r.URL, NATS: r.NATSURL, ObserverToken: rt.Token("observer"), ApproverToken: rt.Token("anne")}
		if err := run(t.Context(), o, strings.NewReader(input), &out); !errors.Is(err, io.EOF) {
			t.Fatalf("%v\n%s", err, &out)
		}
		return out.String()
	}
	settled, first, second := r.Activate(task.Interactive, plan), r.Propose(task.Interactive, plan), r.Propose(task.Interactive, plan)
	if out := sit("y\n"); strings.Contains(out, settled.ID) || !strings.Contains(out, "#general") || r.Task(first.ID).Status != task.Active {
		t.Fatalf("the first task is %s:\n%s", r.Task(first.ID).Status, out)
	}
	consumer, err := observe(t, r.NATSURL).Consumer(t.Context(), approvals.Stream, "approval-ui-anne")
	rt.Must(t, err)
	if info := consumer.CachedInfo(); info.NumAckPending != 1 || info.NumPending != 0 {
		t.Fatalf("only the unanswered question should be left: %+v", info)
	}

	third := r.Propose(task.Interactive, plan)
	out := sit("n Not today\n")
	if !strings.Contains(out, second.ID) || !strings.Contains(out, third.ID) || r.Task(second.ID).Status != task.Denied && r.Task(third.ID).Status != task.Denied {
		t.Errorf("it should ask about the one left open and the one raised meanwhile, and deny one:\n%s", out)
	}
}
