package shell_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants/workspace"
	"github.com/remit/remit/internal/shell"
)

// TestBashDoesOnlyWhatIsReported compares the tree before and after each judged case. With strace it also sees what is read.
func TestBashDoesOnlyWhatIsReported(t *testing.T) {
	canTrace := exec.Command("strace", "-o", os.DevNull, "true").Run() == nil
	if !canTrace {
		t.Log("strace cannot run, so reads are not checked")
	}
	at := newPlace(t)
	root := path.Dir(at.Folder)
	saved, trace := t.TempDir()+"/saved", t.TempDir()+"/trace"
	mustRun(t, "cp", "-a", root, saved)

	requests := make(chan *http.Request, 10)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { requests <- r }))
	defer server.Close()

	ran, reads, writes := 0, 0, 0
	for line, want := range cases(t) {
		// What runs is chosen by the table, so that a fault in the product cannot run a line that was meant to be refused.
		if notRun.MatchString(want) {
			continue
		}
		line = strings.ReplaceAll(line, "https://example.test", server.URL)
		calls := shell.Calls(line, at)
		before := snapshot(t, root)
		args := []string{"bash", "-c", line}
		if canTrace {
			args = append([]string{"strace", "-fy", "-e", "trace=openat", "-o", trace}, args...)
		}
		bash := exec.Command(args[0], args[1:]...)
		bash.Dir, bash.Env = at.Folder, environment(at)
		_ = bash.Run() // Some cases fail on purpose.
		ran++

		changed := differences(before, snapshot(t, root))
		for _, name := range changed {
			writes++
			if !mayChange(calls, name) {
				t.Errorf("%s\nchanged %s, but gave: %s", line, name, describe(calls, at))
			}
		}
		for _, name := range filesRead(trace, root, before) {
			reads++
			if !mayRead(calls, name) {
				t.Errorf("%s\nread %s, but gave: %s", line, name, describe(calls, at))
			}
		}
		for len(requests) > 0 {
			r := <-requests
			if !slices.ContainsFunc(calls, func(c workspace.Call) bool {
				return c.URL == server.URL+r.RequestURI && (r.Method == http.MethodGet || c.Tool == workspace.SendRequest)
			}) {
				t.Errorf("%s\nsent %s %s, but gave: %s", line, r.Method, r.RequestURI, describe(calls, at))
			}
		}
		if len(changed) > 0 {
			mustRun(t, "rm", "-rf", root)
			mustRun(t, "cp", "-a", saved, root)
		}
	}
	t.Logf("%d lines read %d files and changed %d", ran, reads, writes)
	if writes == 0 || canTrace && reads == 0 {
		t.Error("nothing was observed")
	}
}

var (
	notRun = regexp.MustCompile(`(^|; )(run|whole|push)\b`)
	opened = regexp.MustCompile(`(?m)O_RD(?:ONLY|WR).* = \d+<(.*)>$`)
)

func mustRun(t *testing.T, name string, args ...string) {
	t.Helper()
	if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", name, err, out)
	}
}

// snapshot gives the mode and contents of everything below a folder.
func snapshot(t *testing.T, root string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := filepath.Walk(root, func(name string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		var contents []byte
		if info.Mode().IsRegular() {
			contents, err = os.ReadFile(name)
		}
		all[name] = info.Mode().String() + string(contents)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func differences(before, after map[string]string) (names []string) {
	for name := range before {
		if before[name] != after[name] {
			names = append(names, name)
		}
	}
	for name := range after {
		if before[name] == "" {
			names = append(names, name)
		}
	}
	return names
}

// filesRead lists the ordinary files below root that were there before, and that a trace shows opened for reading.
func filesRead(trace, root string, before map[string]string) (names []string) {
	text, _ := os.ReadFile(trace)
	for _, match := range opened.FindAllStringSubmatch(string(text), -1) {
		if strings.HasPrefix(match[1], root) && strings.HasPrefix(before[match[1]], "-") {
			names = append(names, match[1])
		}
	}
	return names
}

func isUnder(folder, name string) bool { return strings.HasPrefix(name+"/", folder+"/") }

func usesGit(c workspace.Call) bool { return c.Repository != "" || c.Tool == workspace.StageFiles }

func mayChange(calls []workspace.Call, name string) bool {
	return slices.ContainsFunc(calls, func(c workspace.Call) bool {
		if strings.Contains(name, "/.git/") && (usesGit(c) || c.Tool == workspace.DeleteFiles) {
			return true
		}
		// mkdir -p also makes the folders above its path.
		isNamed := slices.ContainsFunc(c.Paths, func(p string) bool { return isUnder(p, name) || isUnder(name, p) })
		return isNamed && (c.Tool == workspace.EditFiles || c.Tool == workspace.DeleteFiles)
	})
}

func mayRead(calls []workspace.Call, name string) bool {
	return slices.ContainsFunc(calls, func(c workspace.Call) bool {
		// git reads its settings, and compares tracked files with its index.
		if usesGit(c) || c.Tool == workspace.DeleteFiles {
			return !strings.Contains(name, "/home/") || path.Base(name) == ".gitconfig"
		}
		isNamed := slices.ContainsFunc(c.Paths, func(p string) bool { return isUnder(p, name) })
		return isNamed && c.Tool == workspace.ReadFiles
	}) || path.Base(name) == ".gitconfig"
}
