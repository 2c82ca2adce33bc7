package service

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/broker/store"
)

// install puts a record into a folder that has none. Fill writes the database, and
// any other files, into a staging folder. Files that are in their way, and those
// named in stale, are moved to a new folder, whose path is returned.
//
// An error leaves every file where it was. The database moves last, so a crash
// leaves a folder with no database, into which the record can be put again.
func install(folder string, stale []string, fill func(staging string) error) (setAside string, err error) {
	if info, err := os.Stat(filepath.Join(folder, store.File)); err == nil && info.Size() > 0 {
		return "", fmt.Errorf("%s has a database already; move %s away first, together with %[2]s-wal if that is there", folder, store.File)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(folder, "incomplete-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	if err := fill(staging); err != nil {
		return "", err
	}
	incoming, err := filesIn(staging)
	if err != nil {
		return "", err
	}

	var moves []move
	if exists(staging, markerFile) && !exists(folder, markerFile) {
		// The marker goes first, so that no new record is started after a crash here.
		moves = append(moves, moveOf(markerFile, staging, folder))
	}
	aside := filepath.Join(folder, "replaced-"+time.Now().UTC().Format("20060102T150405.000Z"))
	for _, name := range slices.Concat(stale, incoming) {
		if exists(folder, name) {
			moves = append(moves, moveOf(name, folder, aside))
			setAside = aside
		}
	}
	for _, name := range incoming {
		moves = append(moves, moveOf(name, staging, folder))
	}
	if err := moveAll(moves); err != nil {
		return "", err
	}
	return setAside, nil
}

// filesIn lists the files below a staging folder but the marker, with the database last.
func filesIn(staging string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(staging), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != store.File && name != markerFile {
			names = append(names, name)
		}
		return err
	})
	return append(names, store.File), err
}

type move struct{ from, to string }

func moveOf(name, fromFolder, toFolder string) move {
	return move{filepath.Join(fromFolder, name), filepath.Join(toFolder, name)}
}

// moveAll makes the moves in order. If one fails, it takes back those that it has made.
func moveAll(moves []move) error {
	for i, m := range moves {
		err := m.run()
		if err == nil {
			continue
		}
		for _, made := range slices.Backward(moves[:i]) {
			err = errors.Join(err, move{from: made.to, to: made.from}.run())
			_ = os.Remove(filepath.Dir(made.to)) // The folder goes only if it is empty.
		}
		return err
	}
	return nil
}

// run returns once the move is on the disk, so that a power cut cannot reorder moves.
func (m move) run() error {
	if err := os.MkdirAll(filepath.Dir(m.to), 0o700); err != nil {
		return err
	}
	if err := os.Rename(m.from, m.to); err != nil {
		return err
	}
	for _, path := range []string{m.to, filepath.Dir(m.to), filepath.Dir(m.from)} {
		// The move is made either way, and some file systems cannot flush a folder.
		if file, err := os.Open(path); err == nil {
			_ = file.Sync()
			file.Close()
		}
	}
	return nil
}
