package upstream

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/test/upstreamtest"
)

// folderWith makes a folder that holds these folders, and gives its real path.
func folderWith(t *testing.T, names ...string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range names {
		must(t, os.MkdirAll(filepath.Join(dir, name), 0o700))
	}
	return dir
}

func TestOnlyWordsThatArePathsAreMadeAbsolute(t *testing.T) {
	dir := folderWith(t, "server.py", "server", "notes", "python3", "pkg", "@acme/pkg", "run", "-y", "acme/image", ".env")
	for command, want := range map[string]string{
		"python3 server.py":                         "python3 ^/server.py",
		"./server notes missing.db /etc":            "^/server ^/notes missing.db /etc",
		"server .":                                  "server ^",
		"npx -y pkg notes":                          "npx -y pkg ^/notes",
		"npx -y @acme/pkg --root=notes --mode=fast": "npx -y @acme/pkg --root=^/notes --mode=fast",
		"npx ./pkg":                                 "npx ^/pkg",
		"uv run server.py":                          "uv run ^/server.py",
		"uv --directory pkg run server.py":          "uv --directory ^/pkg run ^/server.py",
		"python3 -m server":                         "python3 -m server",
		"node server":                               "node ^/server",
		"docker run --env-file .env acme/image pkg": "docker run --env-file ^/.env acme/image pkg",
	} {
		got := strings.Join(AbsoluteCommand(strings.Fields(command), dir), " ")
		if got != strings.ReplaceAll(want, "^", dir) {
			t.Errorf("%s became %s, want %s", command, got, want)
		}
	}
}

// withNotes gives a stdio server's catalog, whose command ends in the word notes.
func withNotes(t *testing.T, more string) string {
	upstream := upstreamtest.Start(t, upstreamtest.Stdio).Upstream(more)
	return strings.Replace(upstream, "], env:", ", notes], env:", 1) + upstreamtest.Catalog
}

func TestEachUsersServerRunsInAnEmptyPrivateFolder(t *testing.T) {
	dir := folderWith(t, "notes")
	r := newRigIn(t, dir, withNotes(t, ""))
	taken := map[string]bool{}
	for _, user := range []string{"anne", "Anne", "../..", strings.Repeat("é", 200)} {
		w := r.introspect(user)
		entries, err := os.ReadDir(w.Folder)
		must(t, err)
		info, err := os.Stat(w.Folder)
		must(t, err)
		inside, _ := filepath.Match(filepath.Join(dir, "data/servers/catalog-*/*"), w.Folder)
		if !inside || taken[strings.ToLower(w.Folder)] || len(entries) > 0 || info.Mode().Perm() != 0o700 || w.Arguments != filepath.Join(dir, "notes") {
			t.Errorf("%s has %+v, with the mode %s and %d entries", user, w, info.Mode(), len(entries))
		}
		taken[strings.ToLower(w.Folder)] = true
	}
}

func TestTheOperatorMayChooseTheFolder(t *testing.T) {
	dir := folderWith(t, "notes", "work")
	for setting, want := range map[string][2]string{
		"dir: work":             {dir + "/work", dir + "/notes"},
		"dir: " + dir + "/work": {dir + "/work", dir + "/notes"},
		"dir: .":                {dir, "notes"},
	} {
		w := newRigIn(t, dir, withNotes(t, setting)).introspect("anne")
		if got := [2]string{w.Folder, w.Arguments}; got != want {
			t.Errorf("%s: got %q, want %q", setting, got, want)
		}
	}
	_, err := newRigIn(t, dir, withNotes(t, "dir: nowhere")).as("anne", "send", `{}`)
	if err == nil || !strings.Contains(Explain(err), "upstream.dir is "+dir+"/nowhere") {
		t.Errorf("a folder that is not there gave %v", err)
	}
}
