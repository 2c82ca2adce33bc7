package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/grants/fga"
	"github.com/remit/remit/internal/config"
)

// catalogsFolder holds the packs' catalogs, in a data folder and in a backup.
const catalogsFolder = "catalogs"

var errInPostgres = errors.New("the record is in PostgreSQL: use its own tools, and run `remit reset-store` after a restore")

// Backup copies the embedded record and the packs' catalogs into a folder that has
// no database. A service may be running.
func Backup(ctx context.Context, c *config.Config, folder string) error {
	if c.Database.External() {
		return errInPostgres
	}
	_, err := install(folder, store.Logs(store.File), func(staging string) error { return copyRecord(ctx, c.DataDir, staging) })
	return err
}

// Restored says what a restore did.
type Restored struct {
	// Revoked counts the tasks that were live in the backup.
	Revoked int `json:"revoked"`
	// SetAside is the folder with the files that were in the way, if any were.
	SetAside string `json:"set_aside,omitempty"`
}

// Restore fills a data folder that has no database from a backup, or with an empty
// record if backup is "". It ends the backup's live tasks, any of which may have been
// revoked or have spent its budget since. On an error the data folder is as it was.
func Restore(ctx context.Context, c *config.Config, backup string) (restored Restored, err error) {
	if c.Database.External() {
		return restored, errInPostgres
	}
	unlock, err := Lock(c)
	if err != nil {
		return restored, err
	}
	defer unlock()
	// The embedded engine's database goes too. No restored task needs a tuple, and
	// nothing would delete those of the tasks that began after the backup.
	stale := slices.Concat(store.Logs(store.File), store.Logs(fga.File), []string{fga.File})
	restored.SetAside, err = install(c.DataDir, stale, func(staging string) (err error) {
		if backup != "" {
			if err := copyRecord(ctx, backup, staging); err != nil {
				return err
			}
		}
		staged := config.Config{DataDir: staging}
		restored.Revoked, err = abandon(ctx, &staged, "the service was restored from a backup")
		return err
	})
	return restored, err
}

// ResetStore ends every live task of a database that no service is using, and counts them.
func ResetStore(ctx context.Context, c *config.Config) (int, error) {
	unlock, err := Lock(c)
	if err != nil {
		return 0, err
	}
	defer unlock()
	return abandon(ctx, c, "the operator reset the store")
}

func abandon(ctx context.Context, c *config.Config, reason string) (int, error) {
	record, err := OpenStore(ctx, c)
	if err != nil {
		return 0, err
	}
	revoked, err := broker.Abandon(ctx, record, reason)
	return revoked, errors.Join(err, record.Close())
}

// copyRecord copies a database and the packs' catalogs into an empty folder.
func copyRecord(ctx context.Context, from, to string) error {
	if err := store.Copy(ctx, from, to); err != nil {
		return err
	}
	catalogs := filepath.Join(from, catalogsFolder)
	if _, err := os.Stat(catalogs); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := os.CopyFS(filepath.Join(to, catalogsFolder), os.DirFS(catalogs)); err != nil {
		return fmt.Errorf("copy %s: %w", catalogs, err)
	}
	return nil
}
