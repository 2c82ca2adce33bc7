package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	rt "github.com/remit/remit/test/remittest"
)

const reviewPolicy = "policy: {approval_timeout: 1h, reviews: [{tools: [send_money], by: [bob, o.brien, admin], count: 2}]}\n"

var (
	reviewers = []string{"bob", "o.brien", "admin"}
	payment   = rt.Call("", "send_money", `{"account":"A1","amount":5000}`)
)

// reviewState is all that the replies about one review may depend on.
type reviewState struct {
	// agreed has a bit for each reviewer who has said yes.
	agreed   uint
	yeses    int
	deniedBy string
	used     bool
}

// reviewOutcome gives the reply to a check, or to a request such as "bob approve", with the state after it.
func reviewOutcome(s reviewState, request string) (string, reviewState) {
	switch {
	case request != check:
		return verdictOutcome(s, request)
	case s.deniedBy != "":
		return string(task.Deny), s
	case s.yeses == 2 && !s.used:
		s.used = true
		return string(task.Allow), s
	default:
		return string(task.Wait), s // Once the review is used, the call waits for another, which nobody answers.
	}
}

func verdictOutcome(s reviewState, request string) (string, reviewState) {
	name, decision, _ := strings.Cut(request, " ")
	bit := uint(1) << slices.Index(reviewers, name)
	hasAgreed := s.agreed&bit != 0
	switch {
	case hasAgreed && decision == task.Approve, s.deniedBy == name && decision == task.Reject:
	case hasAgreed, s.deniedBy != "", s.yeses == 2:
		return conflict, s
	case decision == task.Reject:
		s.deniedBy = name
	default:
		s.agreed |= bit
		s.yeses++
	}
	return done, s
}

var reviewModel = porcupine.Model{
	Init: func() any { return reviewState{} },
	Step: func(before, request, reply any) (bool, any) {
		want, after := reviewOutcome(before.(reviewState), request.(string))
		return reply == want || reply == noReply, after
	},
}

// review starts a task whose payment needs two people, and races their verdicts and its checks on different replicas.
func (c *cluster) review(n int64, random *rand.Rand) *history {
	h := &history{}
	req := task.Request{Prompt: "Pay it.", User: "anne", Mode: task.Autonomous, TTL: canon.Duration(time.Hour),
		Permissions: rt.Plan(c.t, `[{tool: send_money, arguments: {account: {one_of: [A1]}, amount: {max: 5000}}}]`)}
	c.persist(random.IntN(3), func(ctx context.Context, replica int) bool {
		var err error
		h.created, err = c.as("orchestrator", replica).Create(ctx, req, fmt.Sprint("review ", n))
		return err == nil
	})
	c.persist(random.IntN(3), func(ctx context.Context, replica int) bool {
		d, err := c.as("orchestrator", replica).Check(ctx, h.created.ID, payment, 0)
		h.created.ApprovalID = d.ApprovalID
		return err == nil && d.Code == task.CodeReview
	})
	verdict := func() string {
		return reviewers[random.IntN(3)] + " " + []string{task.Reject, task.Approve}[min(random.IntN(6), 1)]
	}
	for _, requests := range [][]string{{verdict(), verdict(), verdict(), check}, {verdict(), check, check}, {check, check}} {
		ctx, cancel := context.WithTimeout(c.t.Context(), 15*time.Second)
		var all sync.WaitGroup
		for _, request := range requests {
			replica := random.IntN(3)
			all.Go(func() { h.record(request, func() string { return c.sendToReview(ctx, h, request, replica) }) })
		}
		all.Wait()
		cancel()
	}
	c.persist(random.IntN(3), func(ctx context.Context, replica int) bool { return c.send(ctx, h, revoke, replica) == done })
	return h
}

func (c *cluster) sendToReview(ctx context.Context, h *history, request string, replica int) string {
	if request == check {
		d, err := c.as("orchestrator", replica).Check(ctx, h.created.ID, payment, 0)
		return replyOf(string(d.Decision), err)
	}
	name, decision, _ := strings.Cut(request, " ")
	_, err := c.as(name, replica).Decide(ctx, h.created.ApprovalID, task.Verdict{Decision: decision})
	return replyOf(done, err)
}

// judgeReviews adds the cases in which a review broke a law.
func (c *cluster) judgeReviews(all []*history, broken map[string][]string) {
	replies := map[any]int{}
	for i, h := range all {
		if !porcupine.CheckOperations(reviewModel, h.operations) {
			broken[unexplained] = append(broken[unexplained], fmt.Sprintf("the review of %s %+v", h.created.ID, h.operations))
		}
		a, err := c.as("anne", i).Approval(c.t.Context(), h.created.ApprovalID)
		rt.Must(c.t, err)
		for _, op := range h.operations {
			replies[op.Output]++
			name, decision, _ := strings.Cut(op.Input.(string), " ")
			isKept := slices.Contains(a.Review.Agreed, name) || decision == task.Reject && a.DecidedBy == name
			if op.Output == done && !isKept {
				broken[verdictLost] = append(broken[verdictLost], a.ID)
			}
		}
	}
	c.t.Logf("%d reviews; replies: %v", len(all), replies)
	if replies[string(task.Allow)] == 0 || replies[conflict] == 0 {
		c.t.Fatal("the run tried too few reviews to prove anything")
	}
}
