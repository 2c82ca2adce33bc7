package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/display"
)

type watchApprovals struct {
	remote
	Ask  *bool  `negatable:"" help:"Read a verdict for each from standard input (default: when that is a terminal)."`
	Task string `placeholder:"ID" help:"Only this task's approvals."`
}

func (c watchApprovals) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, auth.Approver)
	if err != nil {
		return err
	}
	handle := func(a task.ApprovalView) error {
		return show(g, a, nil, func(a task.ApprovalView) string { return terminal.Approval(a) + "\n" })
	}
	if c.Ask != nil && *c.Ask {
		handle = askAndDecide(ctx, api, terminal.NewDialogue(os.Stdin, os.Stdout))
	} else if c.Ask == nil && !g.JSON && term.IsTerminal(int(os.Stdin.Fd())) {
		// Opened afresh, a terminal takes the deadline that discardTyped needs.
		terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
		if err != nil {
			return err
		}
		handle = askOnTerminal(ctx, api, terminal)
	}
	fmt.Fprintln(os.Stderr, "Watching for approvals. Press Ctrl-C to stop.")
	if err := api.WatchApprovals(ctx, c.Task, handle, warnLost); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// askAndDecide puts each approval to a person, and sends their verdict.
func askAndDecide(ctx context.Context, api *client.Client, person *terminal.Dialogue) func(task.ApprovalView) error {
	return func(a task.ApprovalView) error {
		if a.Review != nil && !a.Review.MayAnswer {
			person.Say(terminal.Approval(a) + "\nThere is nothing for you to answer.\n")
			return nil
		}
		verdict, err := person.Ask(ctx, a)
		if err != nil {
			return err
		}
		a, err = api.Decide(ctx, a.ID, verdict)
		if err != nil {
			person.Say("Your verdict was not recorded: " + display.Visible(err.Error()) + ".\n")
		} else {
			person.Say(terminal.Outcome(a) + "\n")
		}
		return nil
	}
}

func warnLost(err error) {
	fmt.Fprintln(os.Stderr, "remit: no connection to the service; trying again:", display.Visible(err.Error()))
}
