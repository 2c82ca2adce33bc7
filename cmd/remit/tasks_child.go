package main

import (
	"context"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
)

type childTask struct {
	remote
	Parent string         `arg:"" help:"The parent task's id."`
	Prompt string         `arg:"" optional:"" help:"The child's job, or - to read it from standard input. It is never taken as the user's words."`
	Plan   string         `placeholder:"FILE" help:"A saved plan to use in place of the model's."`
	TTL    canon.Duration `placeholder:"15m" help:"End the child after this long, if its parent has not ended by then."`
}

func (c childTask) Run(ctx context.Context, g *globals) error {
	req, err := taskFlags{Plan: c.Plan}.request(c.Prompt)
	if err != nil {
		return err
	}
	api, err := c.connect(g, auth.Orchestrator)
	if err != nil {
		return err
	}
	created, err := api.Child(ctx, c.Parent, task.ChildRequest{Prompt: req.Prompt, Permissions: req.Permissions, TTL: c.TTL}, "")
	return show(g, created, err, terminal.Created)
}
