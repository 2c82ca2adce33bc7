package shell

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/remit/remit/grants/disk"
)

const maxPathBytes = 4096

// tree is the disk, with what the line has done to it so far.
type tree struct {
	root fs.FS
	// changed holds the real paths that the line has made, moved or removed. None of them holds a new link.
	changed []string
	// unsettled is set once any path may lead somewhere that the disk does not show now.
	unsettled bool
	// staged holds the paths that the line has given to git's index.
	staged []string
	// rewritten is set once git has replaced files, and switched once it may be on another branch.
	rewritten, switched bool

	spent int
}

// spend counts work on the disk against the line's limit.
func (t *tree) spend(entries int) bool {
	t.spent += entries
	return t.spent <= maxEntries
}

// resolve gives the clean, absolute path that a name stands for. It fails where cleaning would change
// the meaning, as after a link, and for devices and the files of processes.
func (t *tree) resolve(folder, name string) (string, bool) {
	if name == "" || len(name) > maxPathBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", false
	}
	at := folder
	if path.IsAbs(name) {
		at = "/"
	}
	for segment := range strings.SplitSeq(name, "/") {
		if segment == ".." {
			inner, ok := t.real(at)
			outer, _ := t.real(path.Dir(at))
			if !ok || path.Dir(inner) != outer {
				return "", false
			}
		}
		at = path.Join(at, segment)
	}
	_, ok := t.real(at)
	return at, ok
}

// real follows the links in a path.
func (t *tree) real(absolute string) (string, bool) {
	if !t.spend(1) {
		return "", false
	}
	place, err := disk.Follow(ordinary{t.root}, absolute)
	if err != nil {
		return "", false
	}
	return place.Real, true
}

// ordinary is a disk without /dev and /proc, whose paths mean something else to each process.
type ordinary struct{ fs.FS }

var errSpecial = errors.New("not an ordinary file")

func (o ordinary) Lstat(name string) (fs.FileInfo, error) {
	if strings.EqualFold(name, "dev") || name == "proc" {
		return nil, errSpecial
	}
	return fs.Lstat(o.FS, name)
}

func (o ordinary) ReadLink(name string) (string, error) { return fs.ReadLink(o.FS, name) }

func inRoot(absolute string) string { return cmp.Or(absolute[1:], ".") }

func (t *tree) exists(absolute string) bool {
	_, err := fs.Lstat(t.root, inRoot(absolute))
	return err == nil
}

func (t *tree) isFolder(absolute string) bool {
	info, err := fs.Stat(t.root, inRoot(absolute))
	return err == nil && info.IsDir()
}

func (t *tree) isLink(absolute string) bool {
	info, err := fs.Lstat(t.root, inRoot(absolute))
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// canEnter reports whether cd is sure to succeed.
func (t *tree) canEnter(folder string) bool {
	if t.unsettled || t.rewritten || t.isChanged(folder) || !t.isFolder(folder) {
		return false
	}
	opened, err := t.root.Open(inRoot(folder))
	if err != nil {
		return false
	}
	defer func() { _ = opened.Close() }()
	info, err := opened.Stat()
	// Whoever may read the folder must be able to enter it too.
	return err == nil && info.Mode()&0o444>>2&^info.Mode() == 0
}

// change notes that a path is made, moved or removed.
func (t *tree) change(absolute string) {
	real, ok := t.real(absolute)
	t.changed = append(t.changed, real)
	if !ok || len(t.changed) > maxWords {
		t.unsettled, t.changed = true, nil
	}
}

// isChanged reports whether the line has made, moved or removed a path or a folder above it.
func (t *tree) isChanged(absolute string) bool {
	real, ok := t.real(absolute)
	return !ok || slices.ContainsFunc(t.changed, func(changed string) bool { return isUnder(changed, real) })
}

// namesChangeIn reports whether a folder may hold other names by now than it does on the disk.
func (t *tree) namesChangeIn(folder string) bool {
	real, _ := t.real(folder)
	return t.rewritten || t.isChanged(folder) || slices.ContainsFunc(t.changed, func(changed string) bool { return isUnder(real, changed) })
}

// holds reports whether a folder may have some kind of entry below it.
func (t *tree) holds(folder string, is func(name string, entry fs.DirEntry) bool) bool {
	if !t.isFolder(folder) {
		return false
	}
	real, ok := t.real(folder)
	// A search costs far more than a look at one path.
	if !ok || !t.spend(maxEntries/100) {
		return true
	}
	found, err := disk.Search(t.root, real, is)
	return found || err != nil
}

func isLinkEntry(_ string, entry fs.DirEntry) bool { return entry.Type()&fs.ModeSymlink != 0 }

func isGitEntry(_ string, entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), ".git") }

// isUnder takes no notice of letter case, as some disks do not.
func isUnder(folder, name string) bool {
	folder = strings.TrimSuffix(folder, "/")
	return len(name) >= len(folder) && strings.EqualFold(name[:len(folder)], folder) && (len(name) == len(folder) || name[len(folder)] == '/')
}

func isInGit(absolute string) bool { return strings.Contains(strings.ToLower(absolute)+"/", "/.git/") }
