package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
)

type approvalsCommands struct {
	List    listApprovals  `cmd:"" help:"List the approvals that wait for you."`
	Show    showApproval   `cmd:"" help:"Show one approval."`
	Watch   watchApprovals `cmd:"" help:"Show approvals as they come, and ask about each on a terminal."`
	Approve approve        `cmd:"" help:"Approve a plan, part of one, or a call."`
	Deny    deny           `cmd:"" help:"Deny a plan or a call."`
}

type listApprovals struct {
	remote
	Status string `default:"pending" help:"pending, approved, denied, expired, cancelled or all."`
	Task   string `placeholder:"ID" help:"Only this task's approvals."`
	Limit  int    `default:"50" help:"At most this many; 0 for all."`
}

func (c listApprovals) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, auth.Approver)
	if err != nil {
		return err
	}
	if c.Status == "all" {
		c.Status = ""
	}
	return showList(g, api.Approvals(ctx, task.Query{Status: c.Status, TaskID: c.Task}), c.Limit, "There are no such approvals.",
		func(a task.ApprovalView) string { return terminal.Approval(a) + "\n" })
}

// oneApproval holds the arguments of a command about an existing approval.
type oneApproval struct {
	remote
	ID string `arg:"" help:"The approval's id."`
}

func (c oneApproval) decide(ctx context.Context, g *globals, verdict task.Verdict) error {
	reason, err := readText("--reason", verdict.Reason)
	if err != nil {
		return err
	}
	verdict.Reason = reason
	api, err := c.connect(g, auth.Approver)
	if err != nil {
		return err
	}
	view, err := api.Decide(ctx, c.ID, verdict)
	return show(g, view, err, terminal.Outcome)
}

type showApproval struct{ oneApproval }

func (c showApproval) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, auth.Approver)
	if err != nil {
		return err
	}
	view, err := api.Approval(ctx, c.ID)
	return show(g, view, err, terminal.Approval)
}

type approve struct {
	oneApproval
	Only   *[]string `placeholder:"p1,p2" help:"Grant only these permissions of a plan."`
	Scope  string    `enum:"once,task,value,place" default:"once" help:"For a call: once, or until the task ends for these targets (task), for the plan's other tools too (value), or for their folder or site (place)."`
	Choose []string  `placeholder:"p1.ARGUMENT=ID" sep:"none" help:"Settle an ambiguous name."`
	Reason string    `help:"Why, for the audit log, or - for standard input."`
}

func (c approve) Run(ctx context.Context, g *globals) error {
	verdict := task.Verdict{Decision: task.Approve, Reason: c.Reason, Scope: c.Scope}
	if c.Only != nil {
		verdict.Permissions = append([]string{}, *c.Only...)
	}
	for _, choice := range c.Choose {
		place, id, hasID := strings.Cut(choice, "=")
		permission, argument, hasArgument := strings.Cut(place, ".")
		if !hasID || !hasArgument {
			return fmt.Errorf("--choose %s: write it as p1.ARGUMENT=ID", choice)
		}
		verdict.Choose(permission, argument, canon.Scalar{Text: id})
	}
	return c.decide(ctx, g, verdict)
}

type deny struct {
	oneApproval
	Reason string `help:"Why, or - for standard input. The agent is told."`
}

func (c deny) Run(ctx context.Context, g *globals) error {
	return c.decide(ctx, g, task.Verdict{Decision: task.Reject, Reason: c.Reason})
}
