package approvals

import (
	"context"
	"encoding/json/v2"
	"log/slog"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
)

// Decision is the body of a request on [Decisions].
type Decision struct {
	ApprovalID string `json:"approval_id"`
	task.Verdict
}

// maxConcurrentVerdicts bounds the verdicts that are handled at once.
const maxConcurrentVerdicts = 32

// Listener takes verdicts from NATS to the broker.
type Listener struct {
	broker   *broker.Broker
	requests *nats.Subscription
	log      *slog.Logger
	// problemOf words an error as the HTTP API would.
	problemOf func(*slog.Logger, error) *problem.Problem
}

// NewListener subscribes to verdicts in a queue group, so that each goes to only one replica.
func NewListener(b *broker.Broker, conn *nats.Conn, log *slog.Logger, problemOf func(*slog.Logger, error) *problem.Problem) (*Listener, error) {
	requests, err := conn.QueueSubscribeSync(Decisions, "remit")
	if err == nil && conn.IsConnected() {
		err = conn.Flush() // Once the server has the subscription, no verdict is missed.
	}
	return &Listener{b, requests, log, problemOf}, err
}

// Run answers verdicts until the context ends.
func (l *Listener) Run(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(maxConcurrentVerdicts)
	for ctx.Err() == nil && l.requests.IsValid() {
		msg, err := l.requests.NextMsgWithContext(ctx)
		if err != nil {
			// Either the loop is about to end, or NATS has dropped requests because too many were waiting.
			continue
		}
		group.Go(func() error {
			l.answer(context.WithoutCancel(ctx), msg)
			return nil
		})
	}
	return group.Wait()
}

func (l *Listener) answer(ctx context.Context, msg *nats.Msg) {
	var reply any
	p, err := l.broker.Authenticate(ctx, auth.Bearer(authorization(msg.Header)))
	if err == nil {
		reply, err = l.decide(ctx, p, msg.Data)
	}
	if err != nil {
		reply = l.problemOf(l.log, err)
	}
	if !l.mayReply(p, msg.Reply) {
		return
	}
	body, err := json.Marshal(reply)
	if err == nil {
		err = msg.Respond(body)
	}
	if err != nil {
		l.log.Warn("could not answer a verdict", "error", err)
	}
}

func (l *Listener) decide(ctx context.Context, p auth.Principal, body []byte) (any, error) {
	var d Decision
	// The body of a sender who may not decide is never read. The broker refuses that sender below.
	if broker.Decides(p) {
		if err := task.DecodeRequest(body, &d); err != nil {
			return nil, err
		}
		if d.ApprovalID == "" {
			return nil, fault.New(fault.Invalid, "approval_id: is required")
		}
	}
	return l.broker.Decide(ctx, p, d.ApprovalID, d.Verdict)
}

// mayReply reports whether the broker may answer on a subject. Without it, a sender could
// make the broker publish anywhere by naming that as the reply subject.
//
// The reply may go to the sender's inbox, or to an observer's, since an observer may pass on its
// users' verdicts. A sender who may not decide gets only a fixed refusal, so any inbox will do.
func (l *Listener) mayReply(p auth.Principal, subject string) bool {
	if !broker.Decides(p) {
		return strings.HasPrefix(subject, inboxPrefix)
	}
	under := func(name string) bool { return strings.HasPrefix(subject, Inbox(name)+".") }
	return under(p.Name) || slices.ContainsFunc(l.broker.Rules().Principals.Names(auth.Observer), under)
}

// authorization reads the header in any letter case, as HTTP would.
func authorization(header nats.Header) string {
	for name := range header {
		if strings.EqualFold(name, "Authorization") {
			return header.Get(name)
		}
	}
	return ""
}
