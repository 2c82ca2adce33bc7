package hookclient

import (
	"fmt"
	"hash/fnv"
	"os"
	"path"
	"syscall"
)

// UserFolder gives ~/.remit.
func UserFolder() (string, error) {
	home, err := os.UserHomeDir()
	return path.Join(home, ".remit"), err
}

// UserConfig gives the config that setup makes for a user who has none.
func UserConfig() (string, error) {
	folder, err := UserFolder()
	return path.Join(folder, "remit.yaml"), err
}

// Folder is the path of a data folder, or of a link to one.
type Folder string

// FolderOf gives the link to a config's data folder, which spares a hook the reading of the
// config. Starting the service makes the link. The config's path is absolute and clean.
func FolderOf(config string) (Folder, error) {
	folder, err := UserFolder()
	return Folder(path.Join(folder, "run", Fingerprint(config))), err
}

// Fingerprint gives a short name for a text. It is no defence against a forger.
func Fingerprint(text string) string {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return fmt.Sprintf("%016x", hash.Sum64())
}

// IsSameFile reports whether two paths lead to one file or folder.
func IsSameFile(a, b string) bool {
	first, noFirst := os.Stat(a)
	second, noSecond := os.Stat(b)
	return noFirst == nil && noSecond == nil && os.SameFile(first, second)
}

// TokenFile holds the hooks' credential.
func (f Folder) TokenFile() string { return path.Join(string(f), "hook-token") }

// Socket is where the service listens for hooks.
func (f Folder) Socket() string { return path.Join(string(f), "socket") }

// RequirePrivate makes sure that no other user could have put a socket in the folder.
func (f Folder) RequirePrivate() error {
	info, err := os.Stat(string(f))
	if err != nil {
		return err
	}
	if int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() && info.Mode()&0o022 == 0 {
		return nil
	}
	name := string(f)
	if target, err := os.Readlink(name); err == nil {
		name = target
	}
	return fmt.Errorf("another user can write to the data folder %s; make it your own, with mode 700", name)
}

// maxAddress is the longest path of a socket that both Linux and macOS take.
const maxAddress = 103

// WithAddress calls use with a path of the socket that is short enough to bind or connect to.
func (f Folder) WithAddress(use func(address string) error) error {
	if len(f.Socket()) <= maxAddress {
		return use(f.Socket())
	}
	private, err := os.MkdirTemp("/tmp", "remit") // TMPDIR may be too long as well.
	if err != nil {
		return err
	}
	defer os.RemoveAll(private)
	short := path.Join(private, "data")
	if err := os.Symlink(string(f), short); err != nil {
		return err
	}
	return use(Folder(short).Socket())
}
