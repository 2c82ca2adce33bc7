package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
)

type backupCommand struct {
	Folder string `arg:"" help:"Where the backup goes. It holds prompts and audit entries, and no token."`
}

func (c backupCommand) Run(ctx context.Context, g *globals) error {
	conf, err := config.Load(g.Config)
	if err != nil {
		return err
	}
	err = service.Backup(ctx, conf, c.Folder)
	return show(g, map[string]string{"folder": c.Folder}, err, func(map[string]string) string { return "The backup is in " + c.Folder + "." })
}

type restoreCommand struct {
	Folder string `arg:"" optional:"" help:"A folder that 'remit backup' made."`
	Empty  bool   `help:"Start afresh with an empty record, in place of a backup. Tokens and catalogs stay."`
}

func (c restoreCommand) Run(ctx context.Context, g *globals) error {
	if c.Empty == (c.Folder != "") {
		return errors.New("give either a backup's folder or --empty")
	}
	conf, err := config.Load(g.Config)
	if err != nil {
		return err
	}
	restored, err := service.Restore(ctx, conf, c.Folder)
	return show(g, restored, err, c.describe)
}

func (c restoreCommand) describe(r service.Restored) string {
	text := "Restored. " + revoked(task.Revocations{Revoked: r.Revoked})
	if c.Empty {
		text = "The record is new and empty."
	}
	if r.SetAside != "" {
		text += "\nThe files that it replaces are in " + r.SetAside + "."
	}
	return text
}

type resetStoreCommand struct{}

func (resetStoreCommand) Run(ctx context.Context, g *globals) error {
	conf, err := config.Load(g.Config)
	if err != nil {
		return err
	}
	count, err := service.ResetStore(ctx, conf)
	return show(g, task.Revocations{Revoked: count}, err, revoked)
}

func revoked(r task.Revocations) string { return fmt.Sprintf("Live tasks revoked: %d.", r.Revoked) }
