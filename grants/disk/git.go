package disk

import (
	"bytes"
	"io/fs"
	"path"
	"strings"
)

// MayTrack gives a test of whether git may track a file in a repository. Versions 2 and 3 of git's index spell
// each path out and end it with a zero byte. With any other index, or a split one, every file may be tracked.
func MayTrack(root fs.FS, repository string) func(absolute string) bool {
	index, err := fs.ReadFile(root, inRoot(path.Join(repository, ".git/index")))
	shared, _ := fs.Glob(root, inRoot(path.Join(repository, ".git/sharedindex.*")))
	spellsPaths := bytes.HasPrefix(index, []byte("DIRC\x00\x00\x00\x02")) || bytes.HasPrefix(index, []byte("DIRC\x00\x00\x00\x03"))
	return func(absolute string) bool {
		name := strings.TrimPrefix(absolute, repository+"/")
		return err != nil || !spellsPaths || len(shared) > 0 || bytes.Contains(index, []byte(name+"\x00"))
	}
}
