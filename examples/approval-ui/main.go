// Approval-ui is the smallest approval UI: it asks about each of one user's
// approvals in a terminal. Its consumer is durable, so it also gets those that
// were raised while it was not running.
package main

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/alecthomas/kong"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/approvals"
	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/display"
)

type options struct {
	User          string `arg:"" help:"Whose approvals to ask about."`
	URL           string `default:"http://127.0.0.1:8080" help:"Remit's address."`
	NATS          string `default:"nats://127.0.0.1:4222" help:"Its NATS server."`
	ObserverToken string `required:"" env:"OBSERVER_TOKEN" help:"Reads events, and decides nothing."`
	ApproverToken string `required:"" env:"APPROVER_TOKEN" help:"The user's own token, for verdicts."`
}

func main() {
	var o options
	kong.Parse(&o).FatalIfErrorf(run(context.Background(), o, os.Stdin, os.Stdout))
}

func run(ctx context.Context, o options, in io.Reader, out io.Writer) error {
	conn, err := nats.Connect(o.NATS, nats.Token(o.ObserverToken), nats.MaxReconnects(-1))
	if err != nil {
		return err
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		return err
	}
	consumer, err := js.CreateOrUpdateConsumer(ctx, approvals.Stream, jetstream.ConsumerConfig{
		Durable:       "approval-ui-" + canon.Escape(o.User, "_-"),
		FilterSubject: approvals.EventSubject(o.User, task.ApprovalRequested),
		AckWait:       10 * time.Second,
	})
	if err != nil {
		return err
	}
	messages, err := consumer.Messages(jetstream.PullMaxMessages(1), jetstream.WithMessagesErrOnMissingHeartbeat(false))
	if err != nil {
		return err
	}
	defer messages.Stop()
	remit, person := client.New(o.URL, o.ApproverToken), terminal.NewDialogue(in, out)
	for {
		msg, err := messages.Next(jetstream.NextContext(ctx))
		if err == nil {
			err = answer(ctx, remit, person, msg.Data(), out)
		}
		if err == nil {
			err = msg.DoubleAck(ctx) // Only now, so that a crash loses no question.
		}
		if err != nil {
			return err
		}
	}
}

// answer reads the approval afresh, since an event may be old, repeated or abridged.
func answer(ctx context.Context, remit *client.Client, person *terminal.Dialogue, body []byte, out io.Writer) error {
	var event struct {
		Data task.ApprovalView `json:"data"`
	}
	if err := json.Unmarshal(body, &event); err != nil {
		return err
	}
	approval, err := remit.Approval(ctx, event.Data.ID)
	if err != nil || approval.Status != task.Pending {
		return err
	}
	verdict, err := person.Ask(ctx, approval)
	if err == nil {
		approval, err = remit.Decide(ctx, approval.ID, verdict)
	}
	switch {
	case problem.Is(err, http.StatusConflict):
		_, err = fmt.Fprintln(out, "Too late:", display.Visible(err.Error()))
	case err == nil:
		_, err = fmt.Fprintln(out, terminal.Outcome(approval))
	}
	return err
}
