package hostsetup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/document"
)

// Change is an edit of one file that can be shown before it is made. A text is nil where there is no file.
type Change struct {
	Path          string
	Before, After []byte
	// record is what an undo will need. A change without one forgets the file's record.
	record *record
}

// IsNeeded reports whether the file would change.
func (c Change) IsNeeded() bool { return !isSameText(c.Before, c.After) }

func isSameText(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

func readFile(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// readSettings holds a file to the limits on any document before it is read to be edited.
func readSettings(path string) ([]byte, error) {
	text, err := readFile(path)
	if err == nil && !isBlank(bytes.TrimPrefix(text, []byte(byteOrderMark))) {
		_, err = document.OpenSettings(path)
	}
	return text, err
}

// Install gives the change that puts Remit's hooks into a file of the host's settings.
func (h *Host) Install(file string, c Command) (Change, error) {
	change, err := h.Uninstall(file, c.Program)
	if err != nil {
		return change, err
	}
	original := change.After
	if change.After, err = h.withHooks(change.Before, c); err != nil {
		return change, fmt.Errorf("%s: %w", file, err)
	}
	change.record = newRecord(file, original, change.After)
	change.record.Host, change.record.Config = h.Name, c.Config
	return change, nil
}

// Uninstall gives the change that takes Remit's hooks out. A file that nobody has changed since gets its old bytes back.
func (h *Host) Uninstall(file, program string) (Change, error) {
	text, err := readSettings(file)
	if err != nil {
		return Change{}, err
	}
	change := Change{Path: file, Before: text}
	if r, found := recordOf(file); found && bytes.Equal(r.Written, text) {
		change.After = r.original()
	} else if change.After, err = h.withoutHooks(text, program); err != nil {
		return change, fmt.Errorf("%s: %w", file, err)
	}
	return change, nil
}

// Edit gives a change of any other file, which [Revert] can take back.
func Edit(file string, before, after []byte) Change {
	return Change{Path: file, Before: before, After: after, record: newRecord(file, before, after)}
}

// Revert gives the change that takes back an [Edit], if the file has not changed since.
func Revert(file string) (Change, error) {
	text, err := readFile(file)
	change := Change{Path: file, Before: text, After: text}
	if r, found := recordOf(file); found && bytes.Equal(r.Written, text) {
		change.After = r.original()
	}
	return change, err
}

// Apply makes the change. It writes through the file's own inode, which keeps its links, owner and mode.
func (c Change) Apply() error {
	if now, err := readFile(c.Path); err != nil {
		return err
	} else if !isSameText(now, c.Before) {
		return fmt.Errorf("%s has just been changed by something else; run the command again", c.Path)
	}
	old, hadRecord := recordOf(c.Path)
	if c.record != nil {
		_, noFolder := os.Stat(filepath.Dir(c.Path))
		c.record.MadeFolder = old.MadeFolder || noFolder != nil
		// The record comes first, so that a write which fails half-way loses nothing.
		if err := c.record.save(); err != nil {
			return err
		}
	}
	if err := c.write(old.MadeFolder); err != nil {
		if now, _ := readFile(c.Path); !hadRecord && isSameText(now, c.Before) {
			_ = forget(c.Path) // The write's error says more.
		}
		return err
	}
	if c.record == nil {
		return forget(c.Path)
	}
	return nil
}

func (c Change) write(madeFolder bool) error {
	switch {
	case !c.IsNeeded():
		return nil
	case c.After == nil:
		target, err := filepath.EvalSymlinks(c.Path) // A link was the user's.
		if err == nil {
			err = os.Remove(target)
		}
		if madeFolder {
			_ = os.Remove(filepath.Dir(c.Path)) // It goes only if it is empty.
		}
		return err
	default:
		if err := os.MkdirAll(filepath.Dir(c.Path), 0o700); err != nil {
			return err
		}
		return os.WriteFile(c.Path, c.After, 0o600)
	}
}

// UsedElsewhere reports whether setup has put the config into other settings than that file.
func UsedElsewhere(config, file string) bool {
	return slices.ContainsFunc(records(), func(r record) bool { return r.Config == config && r.Path != file })
}

// ConfigOf gives the config that setup put into a file, or "".
func ConfigOf(file string) string {
	r, _ := recordOf(file)
	return r.Config
}
