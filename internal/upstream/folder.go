package upstream

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/lexical"
)

// privateFolder gives the working folder of one catalog's server for one user, below the
// data folder. Its name stays the same across restarts, and when the catalog and the data
// folder move together, so that the server finds what it has saved.
func privateFolder(dataDir, catalogPath, user string) (string, error) {
	dataDir, err := filepath.Abs(dataDir)
	if err != nil {
		return "", err
	}
	catalogPath, err = filepath.Abs(catalogPath)
	if err != nil {
		return "", err
	}
	route, err := filepath.Rel(dataDir, catalogPath)
	if err != nil {
		return "", err
	}
	owner := "shared"
	if user != "" {
		owner = folderName(user, user)
	}
	stem := strings.TrimSuffix(filepath.Base(catalogPath), filepath.Ext(catalogPath))
	return filepath.Join(dataDir, "servers", folderName(stem, route), owner), nil
}

// folderName gives a name that starts with a label for the operator. It ends in a hash, which
// tells identities apart even on a disk that ignores letter case.
func folderName(label, identity string) string {
	return fmt.Sprintf("%.40s-%.12x", strings.Join(lexical.Words(label), "-"), sha256.Sum256([]byte(identity)))
}

// chooseWorkDir sets the folder that a command runs in, which is the catalog's choice or else the
// private one.
func (s *endpoint) chooseWorkDir(catalogDir, private string) error {
	base, err := filepath.Abs(catalogDir)
	if err != nil {
		return err
	}
	s.catalogDir, s.private = base, private
	switch {
	case s.Dir == "":
		s.workDir = private
	case filepath.IsAbs(s.Dir):
		s.workDir = filepath.Clean(s.Dir)
	default:
		s.workDir = filepath.Join(base, s.Dir)
	}
	return nil
}

// prepareFolder makes the private folder. A folder that the operator chose must already exist,
// so that a misspelt name is noticed.
func (s endpoint) prepareFolder() error {
	if s.Dir == "" || s.namesUser {
		if err := os.MkdirAll(s.private, 0o700); err != nil {
			return err
		}
	}
	if info, err := os.Stat(s.workDir); err != nil || !info.IsDir() {
		return fmt.Errorf("upstream.dir is %s, which is not a folder", s.workDir)
	}
	return nil
}
