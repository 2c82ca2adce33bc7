package grants

import (
	"io/fs"
	"path"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/disk"
)

// FollowLinks notes what each of the call's local paths reaches on a disk, so that
// it is judged by where it leads as well as by its text.
func (c *Call) FollowLinks(root fs.FS) {
	for a, h := range c.held {
		for i := range h.values {
			h.values[i].followLinks(root, a)
		}
	}
}

// followLinks makes a path ambiguous when Remit cannot see where it leads.
func (v *value) followLinks(root fs.FS, a *catalog.Argument) {
	if root == nil || !v.sound || !a.Kind.OnLocalDisk() || !path.IsAbs(v.Text) {
		return
	}
	var err error
	v.place, err = disk.Follow(root, v.Text)
	if err != nil {
		v.place, v.sound = nil, false
	}
}

// staysIn reports whether no link takes a value out of a folder that its text lies in.
func (v value) staysIn(folder string) bool { return v.place == nil || v.place.StaysIn(folder) }

// realPath gives where a value leads when that is not what its text says, and otherwise "".
func (v value) realPath() string {
	if v.place == nil || v.place.Real == v.Text {
		return ""
	}
	return v.place.Real
}
