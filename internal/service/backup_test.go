package service_test

import (
	"archive/zip"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/fga"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
	rt "github.com/remit/remit/test/remittest"
)

var idle = rt.Options{Idle: true}

func configOf(t *testing.T, r *rt.Remit) *config.Config {
	conf, err := config.Load(filepath.Join(r.Dir, "remit.yaml"))
	rt.Must(t, err)
	return conf
}

// filesOf gives the text of each file below a folder, and "" for each folder.
func filesOf(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	rt.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && !entry.IsDir() {
			data, err = os.ReadFile(filepath.Join(dir, name))
		}
		files[name] = string(data)
		return err
	}))
	return files
}

func write(t *testing.T, dir, name, text string) {
	path := filepath.Join(dir, name)
	rt.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	rt.Must(t, os.WriteFile(path, []byte(text), 0o600))
}

func remove(t *testing.T, dir string, names ...string) {
	for _, name := range names {
		rt.Must(t, os.RemoveAll(filepath.Join(dir, name)))
	}
}

// reader is someone who follows the audit log and the events.
type reader struct{ entry, event int64 }

// catchUp gives the tasks that the new entries are about, and counts the new events.
func (at *reader) catchUp(t *testing.T, r *rt.Remit) (tasks []string, events int) {
	for _, e := range rt.Collect(t, r.Admin.Export(t.Context(), task.Query{Cursor: strconv.FormatInt(at.entry, 10)})) {
		tasks, at.entry = append(tasks, e.TaskID), e.Seq
	}
	news, err := r.Parts.Store.Events(t.Context(), at.event)
	rt.Must(t, err)
	for _, e := range news {
		at.event = e.Seq
	}
	return slices.Compact(tasks), len(news)
}

func TestAStopLeavesEachDatabaseInOneFile(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{})
	r.Expect(task.Allow, r.Activate(task.Autonomous, threeTuples), post)
	r.Stop()
	if logs, err := filepath.Glob(filepath.Join(r.Dir, "data", "*.db-*")); err != nil || len(logs) > 0 {
		t.Errorf("left %v, %v", logs, err)
	}
}

func TestARestoreRevokesAndSkipsNoReaderWhateverIsLeftOfTheOldRecord(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(t *testing.T, data string){
		"the database is moved away from its log": func(t *testing.T, data string) { remove(t, data, store.File) },
		"the database is cut to nothing":          func(t *testing.T, data string) { write(t, data, store.File, "") },
		"the folder is gone":                      func(t *testing.T, data string) { remove(t, data, "") },
	} {
		t.Run(name, func(t *testing.T) {
			r := rt.Start(t, idle)
			conf, backup := configOf(t, r), t.TempDir()
			saved := r.Activate(task.Autonomous, threeTuples)
			rt.Must(t, service.Backup(t.Context(), conf, backup))
			var follower reader
			for range 2 { // The second restore must not reuse the numbers of the first.
				for range 5 {
					r.Activate(task.Autonomous, threeTuples)
				}
				follower.catchUp(t, r)
				crashed := filesOf(t, conf.DataDir)
				r.Stop()
				for _, name := range []string{store.File, store.File + "-wal", fga.File, fga.File + "-wal"} {
					write(t, conf.DataDir, name, crashed[name])
				}
				lose(t, conf.DataDir)

				restored, err := service.Restore(t.Context(), conf, backup)
				if err != nil || restored.Revoked != 1 {
					t.Fatalf("got %+v, %v", restored, err)
				}
				r.Restart(idle)
				if tasks, events := follower.catchUp(t, r); !slices.Equal(tasks, []string{saved.ID}) || events != 1 {
					t.Errorf("a reader hears of %v, and of %d events", tasks, events)
				}
				r.Expect(task.Deny, saved, post)
				tuples, err := r.Parts.Tuples.Read(t.Context(), grants.Tuple{})
				if tasks := rt.Collect(t, r.Admin.Tasks(t.Context(), task.Query{})); len(tasks) != 1 || len(tuples) > 0 || err != nil {
					t.Errorf("there are %d tasks and %d tuples, %v", len(tasks), len(tuples), err)
				}
			}
		})
	}
}

func TestAResetAfterARestoreOfPostgreSQLSkipsNoReader(t *testing.T) {
	t.Parallel()
	url := rt.Postgres(t)
	options := rt.Options{Idle: true, Config: "database: {url: '" + url + "'}"}
	r := rt.Start(t, options)
	saved := r.Activate(task.Autonomous, threeTuples)
	var follower reader
	follower.catchUp(t, r)
	r.Stop()
	// The reader has also seen rows that the restored database never had.
	follower.entry += 1000
	follower.event += 1000
	if revoked, err := service.ResetStore(t.Context(), configOf(t, r)); err != nil || revoked != 1 {
		t.Fatalf("got %d, %v", revoked, err)
	}
	r.Restart(options)
	if tasks, events := follower.catchUp(t, r); !slices.Equal(tasks, []string{saved.ID}) || events != 1 {
		t.Errorf("a reader hears of %v, and of %d events", tasks, events)
	}
}

// lostRecord gives a stopped service that has lost its database, and a backup of it.
func lostRecord(t *testing.T) (conf *config.Config, backup string) {
	r := rt.Start(t, idle)
	conf, backup = configOf(t, r), t.TempDir()
	r.Activate(task.Autonomous, threeTuples)
	write(t, conf.DataDir, "catalogs/a.yaml", "saved")
	write(t, conf.DataDir, "catalogs/more/b.yaml", "saved")
	rt.Must(t, service.Backup(t.Context(), conf, backup))
	r.Stop()
	remove(t, conf.DataDir, store.File)
	write(t, conf.DataDir, store.File+"-wal", "stale")
	write(t, conf.DataDir, "catalogs/a.yaml", "changed")
	write(t, conf.DataDir, "catalogs/c.yaml", "added")
	return conf, backup
}

func TestARestoreDeletesNothing(t *testing.T) {
	t.Parallel()
	conf, backup := lostRecord(t)
	restored, err := service.Restore(t.Context(), conf, backup)
	rt.Must(t, err)
	files, aside := filesOf(t, conf.DataDir), filepath.Base(restored.SetAside)
	for name, want := range map[string]string{"catalogs/a.yaml": "saved", "catalogs/c.yaml": "added",
		aside + "/catalogs/a.yaml": "changed", aside + "/" + store.File + "-wal": "stale"} {
		if files[name] != want {
			t.Errorf("%s holds %q", name, files[name])
		}
	}
}

func TestAFailedRestoreChangesNothing(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(t *testing.T, data, backup string){
		"no backup":               func(t *testing.T, _, backup string) { remove(t, backup, store.File) },
		"a backup cut to nothing": func(t *testing.T, _, backup string) { write(t, backup, store.File, "") },
		"a database in the way":   func(t *testing.T, data, _ string) { write(t, data, store.File, "in use") },
		"a move that fails late": func(t *testing.T, data, _ string) {
			remove(t, data, "catalogs/more")
			write(t, data, "catalogs/more", "a file where a folder must go")
		},
	} {
		t.Run(name, func(t *testing.T) {
			conf, backup := lostRecord(t)
			spoil(t, conf.DataDir, backup)
			before := filesOf(t, conf.DataDir)
			_, err := service.Restore(t.Context(), conf, backup)
			if after := filesOf(t, conf.DataDir); err == nil || !maps.Equal(before, after) {
				t.Errorf("got %v, and %v", err, slices.Sorted(maps.Keys(after)))
			}
		})
	}
}

func TestALostRecordStopsTheStartUntilTheOperatorStartsAfresh(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(t *testing.T, data string){
		"cut to nothing":                     func(t *testing.T, data string) { write(t, data, store.File, "") },
		"both databases are gone":            func(t *testing.T, data string) { remove(t, data, store.File, fga.File) },
		"only OpenFGA's database shows that": func(t *testing.T, data string) { remove(t, data, store.File, "has-database") },
	} {
		t.Run(name, func(t *testing.T) {
			r := rt.Start(t, idle)
			r.Activate(task.Autonomous, threeTuples)
			var follower reader
			follower.catchUp(t, r)
			r.Stop()
			conf := configOf(t, r)
			lose(t, conf.DataDir)
			for range 2 {
				_, err := service.Open(t.Context(), conf, slog.New(slog.DiscardHandler), nil)
				if !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "remit restore --empty") {
					t.Fatalf("got %v", err)
				}
			}
			_, err := service.Restore(t.Context(), conf, "")
			rt.Must(t, err)
			r.Restart(idle)
			created := r.Activate(task.Autonomous, threeTuples)
			if tasks, events := follower.catchUp(t, r); !slices.Equal(tasks, []string{created.ID}) || events == 0 {
				t.Errorf("a reader hears of %v, and of %d events", tasks, events)
			}
		})
	}
}

func TestOpenFGAsLogIsNotMixedIntoANewStore(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, idle)
	conf := configOf(t, r)
	r.Activate(task.Autonomous, threeTuples)
	log := filesOf(t, conf.DataDir)[fga.File+"-wal"]
	r.Stop()
	remove(t, conf.DataDir, fga.File)
	write(t, conf.DataDir, fga.File+"-wal", log)
	_, err := service.Open(t.Context(), conf, slog.New(slog.DiscardHandler), nil)
	if err == nil || !strings.Contains(err.Error(), "remit reset-store") {
		t.Errorf("got %v", err)
	}
}

// stopped.zip is a data folder as format 1 left it after a clean stop, with the whole
// record in the log. It has one live task and one revoked.
func TestWhatFormat1LeftInItsLogOpensWhole(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, idle)
	r.Stop()
	conf := configOf(t, r)
	archive, err := zip.OpenReader("testdata/format-1/stopped.zip")
	rt.Must(t, err)
	defer archive.Close()
	remove(t, conf.DataDir, "")
	rt.Must(t, os.CopyFS(conf.DataDir, archive))

	withoutLog := config.Config{DataDir: t.TempDir()}
	write(t, withoutLog.DataDir, store.File, filesOf(t, conf.DataDir)[store.File])
	if _, err := service.OpenStore(t.Context(), &withoutLog); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("without its log: got %v", err)
	}

	for range 2 { // The first stop moves the log into the database.
		r.Restart(idle)
		if tasks, events := new(reader).catchUp(t, r); len(tasks) != 3 || events != 5 {
			t.Errorf("there are entries of %v, and %d events", tasks, events)
		}
		r.Stop()
		remove(t, conf.DataDir, store.Logs(store.File)...)
	}
}
