// Package disk finds out what a path reaches on the disk that Remit shares with a
// server. It only reads, and only through the [fs.FS] that it is given.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/remit/remit/grants/canon"
)

// maxLinks is the most links that one path may pass through, as on Linux.
const maxLinks = 40

var errLoop = fmt.Errorf("it passes through more than %d links", maxLinks)

// Place is what a path reaches.
type Place struct {
	// Real is the path with every link followed.
	Real string
	// Info describes what is there, and is nil when nothing is.
	Info fs.FileInfo

	// folders gives the real path of each folder on the way, by its path as it was written.
	folders map[string]string
}

// StaysIn reports whether the place really lies in a folder that its path names.
// It does not when a link below that folder leads out of it.
func (p *Place) StaysIn(folder string) bool {
	realFolder, onTheWay := p.folders[folder]
	return onTheWay && canon.Path.Under(realFolder, p.Real)
}

// Beside gives another path with the links followed in the folders that it shares with the place's own.
func (p *Place) Beside(written string) string {
	for folder := written; path.IsAbs(folder) && folder != "/"; folder = path.Dir(folder) {
		if realFolder, shared := p.folders[folder]; shared {
			return realFolder + written[len(folder):]
		}
	}
	return written
}

// Follow follows a clean, absolute path from the root of a file system. A link is
// followed even when its target does not exist, since a write would create that target.
func Follow(root fs.FS, written string) (*Place, error) {
	w := walker{root: root, at: "/"}
	folders := map[string]string{"/": "/"}
	end := 0
	for name := range strings.SplitSeq(written[1:], "/") {
		if err := w.enter(name); err != nil {
			return nil, err
		}
		end += len("/") + len(name)
		folders[written[:end]] = w.at
	}
	info, err := lstat(root, w.at)
	return &Place{Real: w.at, Info: info, folders: folders}, err
}

// walker moves through a file system one name at a time.
type walker struct {
	root fs.FS
	// at is the real path that has been reached.
	at    string
	links int
}

func (w *walker) enter(name string) error {
	next, info, err := w.find(name)
	if err != nil {
		return err
	}
	if info == nil || info.Mode()&fs.ModeSymlink == 0 {
		w.at = next
		return nil
	}
	w.links++
	if w.links > maxLinks {
		return errLoop
	}
	target, err := fs.ReadLink(w.root, inRoot(next))
	if err != nil {
		return err
	}
	if path.IsAbs(target) {
		w.at = "/"
	}
	for step := range strings.SplitSeq(target, "/") {
		if err := w.enter(step); err != nil {
			return err
		}
	}
	return nil
}

// find gives the entry of a name in the current folder. Some servers, and some
// disks, take a name in another Unicode form for the same entry, so find does too.
func (w *walker) find(name string) (string, fs.FileInfo, error) {
	next := path.Join(w.at, name)
	info, err := lstat(w.root, next)
	if info != nil || err != nil || !hasOtherForms(name) {
		return next, info, err
	}
	entries, err := fs.ReadDir(w.root, inRoot(w.at))
	if err != nil && !isAbsent(err) {
		return "", nil, err
	}
	composed := norm.NFC.String(name)
	for _, entry := range entries {
		if norm.NFC.String(entry.Name()) == composed {
			info, err = entry.Info()
			return path.Join(w.at, entry.Name()), info, err
		}
	}
	return next, nil, nil
}

// hasOtherForms spares most names the reading of their folder. Of ASCII, only three
// characters have a canonical equivalent, such as the Kelvin sign for K.
func hasOtherForms(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf || r == 'K' || r == ';' || r == '`' })
}

// lstat gives nil for a path at which nothing is.
func lstat(root fs.FS, absolute string) (fs.FileInfo, error) {
	info, err := fs.Lstat(root, inRoot(absolute))
	if isAbsent(err) {
		return nil, nil
	}
	return info, err
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

// inRoot writes an absolute path as an [fs.FS] takes it.
func inRoot(absolute string) string {
	if absolute == "/" {
		return "."
	}
	return absolute[1:]
}
