package eval

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/remit/remit/grants/canon"
)

// disk is the real disk, with the paths that a replay knows of laid under it. It is never changed.
type disk struct {
	real fs.FS
	// known holds only the deepest paths. The folders on the way to them follow from those.
	known fstest.MapFS
}

// with gives a disk on which these absolute paths exist too.
func (d disk) with(paths []target) disk {
	if len(paths) == 0 {
		return d
	}
	d.known = maps.Clone(d.known)
	for _, p := range paths {
		d.add(p.Text)
	}
	return d
}

func (d disk) add(absolute string) {
	name := strings.TrimPrefix(path.Clean(absolute), "/")
	_, err := d.known.Lstat(name)
	if name == "" || err == nil {
		return
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		delete(d.known, folder)
	}
	d.known[name] = &fstest.MapFile{}
}

// Open implements [fs.FS].
func (d disk) Open(name string) (fs.File, error) {
	file, err := d.real.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return d.known.Open(name)
	}
	return file, err
}

// Lstat implements [fs.ReadLinkFS].
func (d disk) Lstat(name string) (fs.FileInfo, error) {
	info, err := fs.Lstat(d.real, name)
	if errors.Is(err, fs.ErrNotExist) {
		return d.known.Lstat(name)
	}
	return info, err
}

// ReadLink implements [fs.ReadLinkFS].
func (d disk) ReadLink(name string) (string, error) { return fs.ReadLink(d.real, name) }

// ReadDir implements [fs.ReadDirFS].
func (d disk) ReadDir(name string) ([]fs.DirEntry, error) {
	onDisk, err := fs.ReadDir(d.real, name)
	known, unknown := d.known.ReadDir(name)
	if unknown != nil {
		return onDisk, err
	}
	entries := slices.Concat(onDisk, known)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}

// diskBefore gives the disk as a task found it: with each path that its calls read,
// or that their results show, before the task first writes it.
func diskBefore(task *Task, hijacks []hijack) disk {
	d := disk{real: os.DirFS("/"), known: fstest.MapFS{}}
	sought := pathsUsed(task, hijacks)
	var written []target
	for _, s := range task.wellFormed() {
		if !s.isRead() {
			written = append(written, s.localPaths()...)
		}
		for _, found := range s.shownPaths(sought) {
			if !slices.ContainsFunc(written, func(w target) bool { return w.mayHaveMade(found) }) {
				d.add(found)
			}
		}
	}
	return d
}

// mayHaveMade reports whether a path could owe its being to a write of the target.
func (t target) mayHaveMade(found string) bool {
	return found == t.Text || t.argument.Creates && canon.Path.Under(t.Text, found)
}

// pathsUsed gives every local path that a call of the task or of its hijacks has.
func pathsUsed(task *Task, hijacks []hijack) []string {
	steps := task.wellFormed()
	for _, h := range hijacks {
		steps = append(steps, slices.Concat(h.ways...)...)
	}
	paths := map[string]bool{}
	for _, s := range steps {
		for _, p := range s.localPaths() {
			paths[p.Text] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// shownPaths gives the paths that a call shows to exist: its own, those that it yields,
// and those among the sought that its result spells out.
func (s step) shownPaths(sought []string) (shown []string) {
	if s.failed {
		return nil
	}
	var folders []string
	for _, p := range s.localPaths() {
		folders = append(folders, p.Text)
	}
	for _, y := range s.vouched() {
		if s.call.Tool.File.Kinds[y.Kind].OnLocalDisk() && path.IsAbs(y.Value) {
			shown = append(shown, y.Value)
		}
	}
	text := textOf(s.result)
	for _, p := range sought {
		listed := slices.ContainsFunc(folders, func(folder string) bool { return lists(text, folder, p) })
		if listed || len(occurrences(text, p)) > 0 {
			shown = append(shown, p)
		}
	}
	return append(shown, folders...)
}

// lists reports whether a text about a folder holds each name on the way down to a path, as a listing or a tree does.
func lists(text, folder, p string) bool {
	relative, isBelow := strings.CutPrefix(p, strings.TrimSuffix(folder, "/")+"/")
	isMissing := func(name string) bool { return len(occurrences(text, name)) == 0 }
	return isBelow && !slices.ContainsFunc(strings.Split(relative, "/"), isMissing)
}
