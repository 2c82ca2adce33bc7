package main

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strconv"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/config"
)

type auditCommands struct {
	Export exportAudit `cmd:"" help:"Print the audit entries of all tasks as JSON lines, oldest first."`
	Shadow listSpared  `cmd:"" help:"List the calls, plans and tasks that enforcing would have stopped, newest first."`
}

type exportAudit struct {
	remote
	After int64 `placeholder:"SEQ" help:"Start after the entry with this seq."`
}

func (c exportAudit) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, auth.Admin)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	for entry, err := range api.Export(ctx, task.Query{Cursor: strconv.FormatInt(c.After, 10)}) {
		if err == nil {
			err = printJSON(out, entry)
		}
		if err != nil {
			return errors.Join(err, out.Flush())
		}
	}
	return out.Flush()
}

type listSpared struct {
	remote
	Limit int `default:"50" help:"At most this many; 0 for all."`
}

func (c listSpared) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, auth.Admin, auth.Approver)
	if err != nil {
		return err
	}
	return showList(g, api.Spared(ctx, task.Query{}), c.Limit, "Enforcing would have stopped nothing.",
		func(e task.Entry) string { return e.TaskID + "  " + terminal.Entry(e) })
}

type rotateCommand struct{}

func (rotateCommand) Run(g *globals) error {
	conf, err := config.Load(g.Config)
	if err != nil {
		return err
	}
	if len(conf.Principals) > 0 {
		return errors.New("the config lists its own principals: change their token files, and send the service SIGHUP")
	}
	return show(g, map[string]string{"file": conf.TokenFile()}, conf.RotateTokens(), func(map[string]string) string {
		return "New tokens are in " + conf.TokenFile() + ". Send the service SIGHUP, and the old ones stop working."
	})
}
