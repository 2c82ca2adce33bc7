package grants

import (
	"io/fs"
	"path"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/disk"
)

// Inspect notes what each of the call's local paths reaches on the disk, so that it is judged by
// where it leads, by whether it exists and by what it holds, as well as by its text.
func (c *Call) Inspect(env Environment) {
	for a, h := range c.held {
		for i := range h.values {
			v := &h.values[i]
			v.followLinks(env.Disk, a)
			if v.place == nil {
				continue
			}
			// Moving or deleting the folder that holds Remit's files is as bad as naming them.
			changesAllBelow := c.Effect == catalog.Destructive && a.Reach(c.Effect) == catalog.ReachesAll
			v.remitsOwn = env.isOwn(v.place.Real) || changesAllBelow && env.holdsOwn(v.place.Real)
			if a.Below == catalog.ReachesAll && env.holdsCredential(*v) {
				c.SweepsCredential = true
			}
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
