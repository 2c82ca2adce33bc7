package hostsetup

import (
	"encoding/json/v2"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/remit/remit/internal/hookclient"
)

// record is what setup remembers of a file that it wrote. Each is a private file in ~/.remit/setup.
type record struct {
	Path string `json:"path"`
	// Host and Config are set for a host's settings.
	Host   string `json:"host,omitempty"`
	Config string `json:"config,omitempty"`

	Existed    bool   `json:"existed"`
	MadeFolder bool   `json:"made_folder"`
	Original   []byte `json:"original"`
	Written    []byte `json:"written"`
}

func newRecord(file string, original, written []byte) *record {
	return &record{Path: file, Existed: original != nil, Original: original, Written: written}
}

func (r record) original() []byte {
	if !r.Existed {
		return nil
	}
	return append([]byte{}, r.Original...)
}

func recordsFolder() (string, error) {
	folder, err := hookclient.UserFolder()
	return filepath.Join(folder, "setup"), err
}

func recordFile(file string) (string, error) {
	folder, err := recordsFolder()
	return filepath.Join(folder, hookclient.Fingerprint(file)+".json"), err
}

// records leaves out what cannot be read. An undo can do without, at the cost of the file's exact spacing.
func records() (all []record) {
	folder, err := recordsFolder()
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		var r record
		if text, err := os.ReadFile(filepath.Join(folder, entry.Name())); err == nil && json.Unmarshal(text, &r) == nil {
			all = append(all, r)
		}
	}
	return all
}

func recordOf(file string) (record, bool) {
	for _, r := range records() {
		if r.Path == file {
			return r, true
		}
	}
	return record{}, false
}

// recordedFiles gives the host's settings that setup has written.
func (h *Host) recordedFiles() (files []string) {
	for _, r := range records() {
		if r.Host == h.Name {
			files = append(files, r.Path)
		}
	}
	return files
}

func (r record) save() error {
	file, err := recordFile(r.Path)
	if err != nil {
		return err
	}
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(file, text, 0o600)
}

func forget(file string) error {
	name, err := recordFile(file)
	if err == nil {
		err = os.Remove(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
