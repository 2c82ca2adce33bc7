package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/grants/fga"
)

// markerFile stays in the data folder to show that it has had a database, so that
// a lost one is not taken for a first start.
const (
	markerFile = "has-database"
	markerText = "Remit keeps its record in this folder, and does not start if " + store.File + " is missing.\n"
)

// openSQLite opens the record in a data folder. It makes one only on a first start.
func openSQLite(ctx context.Context, dir string) (*store.Store, error) {
	if !exists(dir, store.File) && (exists(dir, markerFile) || exists(dir, fga.File)) {
		return nil, withRemedy(fmt.Errorf("%w: %s is missing from a folder that has had one", store.ErrDamaged, filepath.Join(dir, store.File)))
	}
	record, err := store.OpenSQLite(ctx, dir)
	if err != nil {
		return nil, withRemedy(err)
	}
	if exists(dir, markerFile) {
		return record, nil
	}
	if err := os.WriteFile(filepath.Join(dir, markerFile), []byte(markerText), 0o600); err != nil {
		return nil, errors.Join(err, record.Close())
	}
	return record, nil
}

func withRemedy(err error) error {
	if !errors.Is(err, store.ErrDamaged) {
		return err
	}
	return fmt.Errorf("%w. Put it back as it was, or move away what is left of it and run `remit restore FOLDER`, "+
		"or `remit restore --empty` to start afresh", err)
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
