package main

import (
	"context"
	"encoding/json/v2"
	"fmt"

	"github.com/nats-io/nats.go"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
)

// approver is the user's side: it hears of approvals and answers them over NATS.
type approver struct {
	conn     *nats.Conn
	requests *nats.Subscription
	token    string
	// person is nil when a script answers.
	person *terminal.Dialogue
}

func connectApprover(r *remit, person *terminal.Dialogue) (*approver, error) {
	conn, err := nats.Connect(r.natsURL, nats.Token(r.approverToken), nats.CustomInboxPrefix(approvals.Inbox(user)))
	if err != nil {
		return nil, err
	}
	requests, err := conn.SubscribeSync(approvals.EventSubject(user, task.ApprovalRequested))
	if err == nil {
		err = conn.Flush()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return &approver{conn, requests, r.approverToken, person}, nil
}

// answerNext waits for the next approval, and sends the verdict on it.
func (a *approver) answerNext(ctx context.Context) error {
	msg, err := a.requests.NextMsgWithContext(ctx)
	if err != nil {
		return err
	}
	var event struct {
		Data task.ApprovalView `json:"data"`
	}
	if err := json.Unmarshal(msg.Data, &event); err != nil {
		return err
	}
	fmt.Printf("\nOver NATS, on %s:\n", msg.Subject)
	verdict, err := a.decide(ctx, event.Data)
	if err != nil {
		return err
	}
	body, err := json.Marshal(approvals.Decision{ApprovalID: event.Data.ID, Verdict: verdict})
	if err != nil {
		return err
	}
	request := &nats.Msg{Subject: approvals.Decisions, Data: body, Header: nats.Header{"Authorization": {"Bearer " + a.token}}}
	msg, err = a.conn.RequestMsgWithContext(ctx, request)
	if err != nil {
		return err
	}
	var decided task.ApprovalView
	if json.Unmarshal(msg.Data, &decided) != nil { // A problem's status is a number.
		refusal := &problem.Problem{}
		_ = json.Unmarshal(msg.Data, refusal)
		return fmt.Errorf("the verdict was refused: %w", refusal)
	}
	fmt.Printf("Over NATS, on %s: %s\n\n", approvals.Decisions, terminal.Outcome(decided))
	return nil
}

func (a *approver) decide(ctx context.Context, approval task.ApprovalView) (task.Verdict, error) {
	if a.person != nil {
		return a.person.Ask(ctx, approval)
	}
	fmt.Println(terminal.Approval(approval))
	if approval.Kind == task.Plan {
		return task.Verdict{Decision: task.Approve}, nil
	}
	return task.Verdict{Decision: task.Reject, Reason: "I did not ask for that"}, nil
}
