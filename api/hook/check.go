package hook

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/api/hook/hosts"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// How long a call waits for a verdict in the console. The first is below the hook's own deadline.
// A person who has not been told will learn of the question only when the call is stopped.
const (
	waitWhenTold = 90 * time.Second
	waitUntold   = 10 * time.Second
)

// decided is what came of a host's call, until its result is reported.
type decided struct {
	turn *broker.Mediation
	// allowed and asked hold the ids of its parts that Remit allowed, and that the host put to the person.
	allowed, asked []string
	verdict        hosts.Verdict
}

// callKey is the same before and after a call.
func (e *exchange) callKey() string {
	return e.conversation() + " " + cmp.Or(e.CallID, grants.Hash(e.Tool, e.Input))
}

func stop(format string, args ...any) hosts.Answer {
	return hosts.Answer{Verdict: hosts.Stop, Reason: fmt.Sprintf(format, args...)}
}

// check decides each part of a call. One that is denied stops it all.
func (e *exchange) check(ctx context.Context) (hosts.Answer, error) {
	if len(e.Calls) == 0 && e.MCP == nil {
		return pass, nil
	}
	turn, err := e.broker.CurrentTurn(ctx, e.caller, e.conversation())
	if turn == nil {
		return stop("Denied by Remit: it has seen no prompt in this conversation. Ask the user to send their request again."), err
	}
	parts, err := partsOf(e.Event, e.broker.Rules().Catalog)
	if err != nil {
		return hosts.Answer{}, err
	}
	outcome := decided{turn: turn}
	answer := hosts.Answer{Verdict: hosts.Allow}
	var questions []string
	began := time.Now()
	for _, part := range parts {
		d, err := e.decide(ctx, turn, part, began)
		switch {
		case err != nil:
			return hosts.Answer{}, err
		case d.Decision == task.Allow:
			outcome.allowed = append(outcome.allowed, d.CallID)
		case e.hostMayAsk(d) && needsPerson(d):
			outcome.asked = append(outcome.asked, d.CallID)
			questions = append(questions, e.question(ctx, turn, d.ApprovalID))
		default:
			return e.refusal(d), nil
		}
		if d.Would != "" {
			answer = pass // Shadow mode must not take the host's own question away.
		}
	}
	if len(questions) > 0 {
		answer = hosts.Answer{Verdict: hosts.Ask, Reason: strings.Join(questions, "\n")}
	}
	outcome.verdict = answer.Verdict
	e.running.Add(e.callKey(), outcome)
	return answer, nil
}

// confirm spares the person the host's own question about a call that Remit has just allowed.
func (e *exchange) confirm() hosts.Answer {
	if outcome, known := e.running.Peek(e.callKey()); known && outcome.verdict == hosts.Allow {
		return hosts.Answer{Verdict: hosts.Allow}
	}
	return pass
}

// hostMayAsk reports whether the host's own prompt can settle a call. A yes there runs the call with no
// further check, so one that needs a review never goes there, even while it is its user's turn to answer.
func (e *exchange) hostMayAsk(d task.Decision) bool { return e.CanAsk && !d.NeedsReview }

// needsPerson takes in the limits on Remit's own questions, which the host's do not count against.
func needsPerson(d task.Decision) bool {
	return d.Decision == task.Wait || d.Code == task.CodeTooManyWaiting || d.Code == task.CodeAskedTooOften
}

// decide checks one part. Where the host cannot ask, it tells the person and waits for their verdict.
func (e *exchange) decide(ctx context.Context, turn *broker.Mediation, part task.CheckRequest, began time.Time) (task.Decision, error) {
	// The host runs a server's tool as the agent wrote it. Paths of its own tools were resolved as it will resolve them.
	runner := broker.Runner{Verbatim: e.MCP != nil, AsksUser: e.CanAsk}
	checked, err := turn.Check(ctx, part, 0, runner)
	if err != nil || checked.Decision.Decision != task.Wait || e.hostMayAsk(checked.Decision) {
		return checked.Decision, err
	}
	// Reviewers are told through their own channels.
	wait := waitUntold
	if checked.Code == task.CodeReview || e.notify(ctx, turn, checked.ApprovalID) {
		wait = waitWhenTold
	}
	wait = min(cmp.Or(checked.Rules.Hooks.Wait, wait), waitWhenTold)
	part.CallID = checked.CallID
	checked, err = turn.Check(ctx, part, time.Until(began.Add(wait)), runner)
	return checked.Decision, err
}

func (e *exchange) refusal(d task.Decision) hosts.Answer {
	switch {
	case d.Code == task.CodeReview:
		answer := stop("Pending: this call has not run, because the operator's policy puts it to reviewers, and the user cannot approve it. "+
			"Make the same call again once they have agreed. The user can see who is needed here: %s", e.link(d.ApprovalID))
		answer.Notice = "Remit is waiting for reviewers: " + e.link(d.ApprovalID)
		return answer
	case d.Decision == task.Wait:
		answer := stop("Pending: this call has not run, because Remit needs the user's approval for it. "+
			"Give them this link, and make the same call again once they have approved: %s", e.link(d.ApprovalID))
		answer.Notice = "Remit is waiting for your answer: " + e.link(d.ApprovalID)
		return answer
	case d.Code == task.CodeTaskEnded:
		return stop("Denied by Remit: %s. Ask the user to send a new prompt.", d.Reason)
	default:
		return stop("Denied by Remit: %s.", d.Reason)
	}
}

// report records what became of a call. Its result counts as that of its first part, which is a read if any is.
func (e *exchange) report(ctx context.Context) error {
	outcome, known := e.running.Peek(e.callKey())
	if !known {
		return nil
	}
	e.running.Remove(e.callKey())
	for _, id := range outcome.asked {
		if err := outcome.turn.RanInHost(ctx, id); err != nil {
			return err
		}
	}
	if len(outcome.allowed) == 0 || e.Result == nil {
		return nil
	}
	_, err := outcome.turn.Report(ctx, outcome.allowed[0], e.Result)
	return err
}
