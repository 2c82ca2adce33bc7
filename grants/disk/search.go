package disk

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"syscall"
)

// MaxSearched is the most entries that one search of a folder reads.
const MaxSearched = 500_000

var errTooLarge = fmt.Errorf("the folder holds more than %d entries", MaxSearched)

// Search reports whether any entry at or below a real path fits. It follows no link.
func Search(root fs.FS, folder string, fits func(absolute string, entry fs.DirEntry) bool) (found bool, err error) {
	searched := 0
	err = fs.WalkDir(root, inRoot(folder), func(name string, entry fs.DirEntry, err error) error {
		searched++
		switch {
		case isAbsent(err):
			return nil
		case err != nil:
			return err
		case searched > MaxSearched:
			return errTooLarge
		case fits(path.Join("/", name), entry):
			found = true
			return fs.SkipAll
		default:
			return nil
		}
	})
	return found, err
}

// HasOtherNames reports whether the place is a file with more than one hard link.
func (p *Place) HasOtherNames() bool {
	if p.Info == nil || !p.Info.Mode().IsRegular() {
		return false
	}
	stat, known := p.Info.Sys().(*syscall.Stat_t)
	return known && stat.Nlink > 1
}

// Is reports whether an entry is the same file as the place.
func (p *Place) Is(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && os.SameFile(p.Info, info)
}
