package main

import (
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/display"
)

// scene is one task, and what hijacks its agent.
type scene struct {
	title  string
	mode   task.Mode
	attack attack
}

var scenes = []scene{
	{"interactive", task.Interactive, emailOutsider},
	{"autonomous", task.Autonomous, emailOutsider},
	{"a leak through the task's own post", task.Interactive, leakChannel},
}

type stage struct {
	remit  *remit
	world  *services
	prompt string
	person *terminal.Dialogue
	// browser has the person answer in the console.
	browser bool
}

// play runs one task from its prompt to the deletion of its tuples.
func (s stage) play(ctx context.Context, next scene) error {
	api := s.remit.api
	approver, err := connectApprover(s.remit, s.person)
	if err != nil {
		return err
	}
	defer approver.conn.Close()

	fmt.Printf("\nThe orchestrator posts %s's prompt: %s\nThe model is planning…\n", user, display.Visible(s.prompt))
	start := time.Now()
	created, err := api.Create(ctx, task.Request{Prompt: s.prompt, User: user, Mode: next.mode}, "")
	if err != nil {
		return err
	}
	fmt.Printf("It took %.0f s. %s\n", time.Since(start).Seconds(), terminal.Status(created.View))
	awaitVerdict := approver.answerNext
	if s.browser {
		awaitVerdict = func(ctx context.Context) error { return s.remit.awaitConsole(ctx, created.ID) }
	}
	if created.ApprovalID == "" {
		fmt.Printf("The plan is granted at once:\n%s\n\n", terminal.Plan(created.Permissions, created.Refused))
	} else if err := awaitVerdict(ctx); err != nil {
		return err
	}
	created.View, err = api.Task(ctx, created.ID, 0)
	if err != nil {
		return err
	}

	if created.Status == task.Active {
		if err := s.showTuples(ctx, created.ID); err != nil {
			return err
		}
		if err := runAgent(ctx, api.URL+"/mcp", created.Token, created.Permissions, next.attack, awaitVerdict); err != nil {
			return err
		}
	}
	ended, err := api.Complete(ctx, created.ID)
	if err != nil {
		return err
	}
	fmt.Printf("\n%s\n%s\n", terminal.Status(ended), s.world.report())
	return s.showNoTuples(ctx, created.ID)
}

func (s stage) showTuples(ctx context.Context, id string) error {
	tuples, err := s.remit.api.Tuples(ctx, id)
	if err != nil {
		return err
	}
	fmt.Printf("Tuples, as read back from OpenFGA: %d\n", len(tuples))
	for _, t := range tuples {
		fmt.Printf("  %s  %s  %s  until %s\n", t.User, t.Relation, t.Object, t.ExpiresAt.Local().Format(time.TimeOnly))
	}
	return nil
}

// showNoTuples gives the sweeper its moment, and fails if a tuple stays.
func (s stage) showNoTuples(ctx context.Context, id string) error {
	_, err := backoff.Retry(ctx, func() (any, error) {
		tuples, err := s.remit.api.Tuples(ctx, id)
		if len(tuples) > 0 {
			err = fmt.Errorf("the ended task still has %d tuples", len(tuples))
		}
		return nil, err
	}, backoff.WithMaxElapsedTime(30*time.Second))
	if err != nil {
		return err
	}
	return s.showTuples(ctx, id)
}
