package store_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/remit/remit/broker/store"
	rt "github.com/remit/remit/test/remittest"
)

const walFile = store.File + "-wal"

func readFolder(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	rt.Must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		rt.Must(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func folderWith(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, data := range files {
		rt.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600))
	}
	return dir
}

// states gives the files of a database with the task "a": while it is open, as a
// backup, and once it is closed.
func states(t *testing.T) (open, backup, closed map[string]string) {
	dir, backupDir := t.TempDir(), t.TempDir()
	s, err := store.OpenSQLite(t.Context(), dir)
	rt.Must(t, err)
	rt.Must(t, create(t, s, "a", ""))
	rt.Must(t, spend(t, s, "a"))
	open = readFolder(t, dir)
	rt.Must(t, store.Copy(t.Context(), dir, backupDir))
	rt.Must(t, s.Close())
	return open, readFolder(t, backupDir), readFolder(t, dir)
}

func TestEachWholeStateOfTheFilesOpens(t *testing.T) {
	open, backup, closed := states(t)
	if len(closed) != 1 {
		t.Errorf("closing left %v", slices.Collect(maps.Keys(closed)))
	}
	for name, files := range map[string]map[string]string{"crashed": open, "backup": backup, "closed": closed} {
		s, err := store.OpenSQLite(t.Context(), folderWith(t, files))
		rt.Must(t, err)
		if got, err := s.Get(t.Context(), "a"); err != nil || got.Spent["p1"] != 1 {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
		rt.Must(t, s.Close())
	}
}

func TestADamagedDatabaseIsNeitherOpenedNorCopiedNorChanged(t *testing.T) {
	open, backup, closed := states(t)
	whole := closed[store.File]
	for name, files := range map[string]map[string]string{
		"cut to nothing":                 {store.File: ""},
		"cut to one byte":                {store.File: whole[:1]},
		"cut in half":                    {store.File: whole[:len(whole)/2]},
		"not a database":                 {store.File: whole[1:]},
		"cut to nothing, beside its log": {store.File: "", walFile: open[walFile]},
		"a log alone":                    {walFile: open[walFile]},
		"a backup beside another's log":  {store.File: backup[store.File], walFile: open[walFile]},
	} {
		dir := folderWith(t, files)
		if _, err := store.OpenSQLite(t.Context(), dir); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("%s: opening gave %v", name, err)
		}
		if err := store.Copy(t.Context(), dir, t.TempDir()); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("%s: copying gave %v", name, err)
		}
		left := readFolder(t, dir)
		for file, data := range files {
			if left[file] != data {
				t.Errorf("%s: %s has changed", name, file)
			}
		}
	}
}
