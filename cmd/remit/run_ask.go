package main

import (
	"context"
	"io"
	"os"
	"slices"
	"time"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/config"
)

// findApprover gives the token of the task's user, or "". With no --user, a
// config's only approver is that user.
func (c *runCommand) findApprover(conf *config.Config) string {
	if token := os.Getenv(approverTokenVariable); token != "" || conf == nil {
		return token
	}
	approvers, _ := conf.Credentials() // Without them the verdicts come from elsewhere.
	approvers = slices.DeleteFunc(approvers, func(p config.Credential) bool { return p.Role != auth.Approver })
	if c.User == "" && len(approvers) == 1 {
		c.User = approvers[0].Name
	}
	for _, p := range approvers {
		if canon.User(p.Name) == canon.User(c.User) || c.User == "" && p.Name == config.LocalUser() {
			return p.Token
		}
	}
	return ""
}

func (c runCommand) asksOnStdin() bool { return c.Ask != nil && *c.Ask }

// asker gives nil when there is nobody here to ask. Unless told to, it never
// reads verdicts from standard input, which may be the agent's data.
func (c runCommand) asker(ctx context.Context, user *client.Client) func(task.ApprovalView) error {
	if c.asksOnStdin() {
		return askAndDecide(ctx, user, terminal.NewDialogue(os.Stdin, os.Stderr))
	}
	if c.Ask != nil {
		return nil
	}
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	return askOnTerminal(ctx, user, tty)
}

func askOnTerminal(ctx context.Context, user *client.Client, tty *os.File) func(task.ApprovalView) error {
	ask := askAndDecide(ctx, user, terminal.NewDialogue(tty, tty))
	return func(a task.ApprovalView) error {
		if a.Kind == task.Escalation {
			discardTyped(tty)
		}
		return ask(a)
	}
}

// discardTyped drops the lines that wait on a terminal, so that a spare "y"
// cannot approve a call that nobody has seen.
func discardTyped(tty *os.File) {
	if tty.SetReadDeadline(time.Now().Add(50*time.Millisecond)) == nil {
		_, _ = io.Copy(io.Discard, tty) // It ends at the deadline.
		_ = tty.SetReadDeadline(time.Time{})
	}
}

// askAbout puts the task's approvals to the person here, or else says where to
// decide them, until stop is called.
func (c runCommand) askAbout(ctx context.Context, api *client.Client, approver string, t task.View) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		// An autonomous task asks its user nothing, but it can wait for reviewers.
		if t.Mode == task.Interactive && approver != "" {
			c.askHere(ctx, api.As(approver), t.ID)
		}
		_ = api.WatchApprovals(ctx, t.ID, announce, warnLost) // The approval still reaches its other channels.
	}()
	return func() { cancel(); <-done }
}

// askHere returns at once when there is nobody here to ask.
func (c runCommand) askHere(ctx context.Context, user *client.Client, taskID string) {
	ask := c.asker(ctx, user)
	if ask == nil {
		return
	}
	if err := user.WatchApprovals(ctx, taskID, ask, warnLost); err != nil {
		note("remit: cannot ask here: %v", err)
	}
}

func announce(a task.ApprovalView) error {
	_, _ = io.WriteString(os.Stderr, terminal.Approval(a)+"\n")
	who := a.User
	if a.Review != nil {
		who = "its reviewers"
	}
	note("Waiting for %s: remit approvals approve %s", who, a.ID)
	return nil
}
