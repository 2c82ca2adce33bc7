package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/cmd/remit/service"
)

func embeddedConfig(g *globals) (*service.Config, error) {
	config, err := service.LoadConfig(g.Config)
	if err == nil && config.Database.External() {
		err = errors.New("the record is in PostgreSQL: use its own tools, and run `remit reset-store` after a restore")
	}
	return config, err
}

// copyRecord copies a database and the packs' catalogs into a folder that has neither.
func copyRecord(ctx context.Context, from, to string) error {
	if _, err := os.Stat(filepath.Join(from, store.File)); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(to, store.File)); err == nil {
		return fmt.Errorf("%s has a database already; move it away first", to)
	}
	if err := cmp.Or(os.MkdirAll(to, 0o700), store.Copy(ctx, from, to)); err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(to, "catalogs"), os.DirFS(filepath.Join(from, "catalogs"))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

type backupCommand struct {
	Folder string `arg:"" help:"Where the backup goes. It holds prompts and audit entries, and no token."`
}

func (c backupCommand) Run(ctx context.Context, g *globals) error {
	config, err := embeddedConfig(g)
	if err == nil {
		err = copyRecord(ctx, config.DataDir, c.Folder)
	}
	return show(g, map[string]string{"folder": c.Folder}, err, func(map[string]string) string { return "The backup is in " + c.Folder + "." })
}

type restoreCommand struct {
	Folder string `arg:"" help:"A folder that 'remit backup' made."`
}

// Run ends the backup's live tasks, any of which may have been revoked or have
// spent its budget since. It does so in a copy, so that no service can start on them.
func (c restoreCommand) Run(ctx context.Context, g *globals) error {
	config, err := embeddedConfig(g)
	if err != nil {
		return err
	}
	unlock, err := config.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	staged := *config
	if staged.DataDir, err = os.MkdirTemp(config.DataDir, "restoring-"); err != nil {
		return err
	}
	defer os.RemoveAll(staged.DataDir)
	if err := copyRecord(ctx, c.Folder, staged.DataDir); err != nil {
		return err
	}
	ended, err := abandon(ctx, &staged, "the service was restored from a backup")
	if err == nil {
		err = copyRecord(ctx, staged.DataDir, config.DataDir)
	}
	return show(g, ended, err, func(r task.Revocations) string { return "Restored. " + revoked(r) })
}

type resetStoreCommand struct{}

func (resetStoreCommand) Run(ctx context.Context, g *globals) error {
	config, err := service.LoadConfig(g.Config)
	if err != nil {
		return err
	}
	unlock, err := config.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	ended, err := abandon(ctx, config, "the operator reset the store")
	return show(g, ended, err, revoked)
}

func abandon(ctx context.Context, config *service.Config, reason string) (ended task.Revocations, err error) {
	record, err := config.OpenStore(ctx)
	if err != nil {
		return ended, err
	}
	ended.Revoked, err = broker.Abandon(ctx, record, reason)
	return ended, cmp.Or(err, record.Close())
}

func revoked(r task.Revocations) string { return fmt.Sprintf("Live tasks revoked: %d.", r.Revoked) }
