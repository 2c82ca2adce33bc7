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
			v.remitsOwn = env.isOwn(v.place.Real) || isHookSettings(v.Text) || isHookSettings(v.place.Real) || changesAllBelow && env.holdsOwn(v.place.Real)
			readsContents := a.Below == catalog.ReachesAll || a.Below == catalog.ReachesTracked
			if readsContents && !c.SweepsCredential && env.holdsCredential(*v, a.Below) {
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

// joinRelativePaths resolves each path that the server takes from the folder in another argument. What is sent stays as it is.
func (c *Call) joinRelativePaths() {
	for a, h := range c.held {
		if a.RelativeTo == "" {
			continue
		}
		folders := c.held[c.Tool.Arguments[a.RelativeTo]].values
		for i, v := range h.values {
			if path.IsAbs(v.Text) {
				continue
			}
			if !v.sound || len(folders) != 1 || !folders[0].sound {
				h.values[i].sound = false
				continue
			}
			h.values[i] = valuesOf(a.Read(folders[0].Text + "/" + v.Text))[0]
			h.values[i].relative = v.Text
		}
	}
}
