package grants_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// workspace is a real folder with links in it, and a catalog for a server that works there.
type workspace struct {
	dir     string
	catalog *catalog.Catalog
	env     grants.Environment
}

func newWorkspace(t *testing.T) workspace {
	outer, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	// The operator knows the folder by a link, as /tmp is on macOS.
	must(t, os.Symlink("real", outer+"/ws"))
	for _, file := range []string{"notes/a.txt", "notes/deep/b.txt", "hr/private/pay.txt", "hr/open.txt", "app/.env", "app/main.go", "../outside.txt"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(outer, "real", file)), 0o700))
		must(t, os.WriteFile(filepath.Join(outer, "real", file), nil, 0o600))
	}
	for link, target := range map[string]string{
		"notes/pay": "../hr/private/pay.txt", "notes/out": outer + "/outside.txt", "notes/new": "../hr/private/new.txt", "notes/same": "deep",
		"cafe\u0301": "hr/private", "team": "hr", "loop": "loop",
	} {
		must(t, os.Symlink(target, filepath.Join(outer, "real", link)))
	}
	must(t, os.Link(outer+"/real/hr/private/pay.txt", outer+"/real/hard.txt"))
	return workspace{outer + "/ws", parseCatalog(t, `
tools:
  - {name: read, effect: read, arguments: {path: {role: target, kind: path}}, yields: {path: ["$[*]"]}}
  - {name: tree, effect: read, arguments: {path: {role: target, kind: path, below: names}}}
  - {name: move, effect: destructive, arguments: {path: {role: target, kind: path}, to: {role: target, kind: path, optional: true}}}
kinds: {path: {root: `+outer+`/ws}}`), grants.Environment{Disk: os.DirFS("/")}}
}

func (w workspace) call(t fataler, tool, path string) *grants.Call {
	c := callOf(t, w.catalog, tool, fmt.Sprintf(`{"path":%q}`, path))
	c.Inspect(w.env)
	return c
}

func TestADeniedPathIsOutOfReach(t *testing.T) {
	w := newWorkspace(t)
	deny := `deny_values: {path: ["` + w.dir + `/hr/private/**", "*.env"]}`
	for _, c := range [][4]string{
		{deny, "read", "notes/a.txt hr hr/open.txt team/open.txt notes/same/b.txt .",
			"hr/private/pay.txt HR/Private/pay.txt notes/pay notes/new team/private/pay.txt caf\u00e9/pay.txt hard.txt loop ~/a ../real/hr/private/pay.txt app/.env"},
		{deny, "tree", "notes app", ". hr team"},
		{deny, "move", "notes/a.txt notes/deep new.txt app/main.go", "hr team hr/private . app notes"},
		{`deny_values: {path: [hr/private]}`, "read", "hr/open.txt", "hr/private/pay.txt team/private/pay.txt"},
		{`deny_values: {path: ["` + w.dir + `/later/keys/**"]}`, "move", "sooner", "later"},
		{`allow_values: {path: [notes]}`, "read", "notes/a.txt notes/same/b.txt notes/none", "notes/out notes/pay notes/new hr/open.txt"},
	} {
		for paths, want := range map[string]bool{c[2]: false, c[3]: true} {
			for _, path := range strings.Fields(paths) {
				if forbids(t, ceilingOf(t, w.catalog, c[0]), w.call(t, c[1], path), w.env) != want {
					t.Errorf("%s: forbidding %s %s should be %v", c[0], c[1], path, want)
				}
			}
		}
	}
}

func TestALinkDoesNotLeadOutOfAGrant(t *testing.T) {
	w := newWorkspace(t)
	under := admitOne(t, w.catalog, `{tool: read, arguments: {path: {under: notes}}}`)
	from := admitOne(t, w.catalog, `{tool: read, arguments: {path: {from: read}}}`)
	listed := yields(t, w.call(t, "read", "notes"), `["notes/a.txt", "notes/out", "notes/new", "notes/same"]`)
	for path, want := range map[string]bool{"notes/a.txt": true, w.dir + "/notes/same": true, "notes/out": false, "notes/new": false} {
		if c := w.call(t, "read", path); under.Allows(c, nil) != want || from.Allows(c, listed) != want {
			t.Errorf("allowing %s should be %v", path, want)
		}
	}
}

// TestTheCeilingAgreesWithTheDisk holds the ceiling to two laws, with the operating system as
// the reference: no call that passes opens a denied file, and what is sent opens the file that was named.
func TestTheCeilingAgreesWithTheDisk(t *testing.T) {
	w := newWorkspace(t)
	var secrets []os.FileInfo
	for _, file := range []string{"hr/private", "hr/private/pay.txt", "app/.env"} {
		info, err := os.Stat(filepath.Join(w.dir, file))
		must(t, err)
		secrets = append(secrets, info)
	}
	// open finds what the laxest server would, trying each Unicode form.
	open := func(path string) os.FileInfo {
		if !filepath.IsAbs(path) {
			path = filepath.Join(w.dir, path)
		}
		tail := strings.TrimPrefix(filepath.Clean(path), filepath.Dir(w.dir))
		for _, form := range []string{tail, norm.NFD.String(tail)} {
			if info, err := os.Stat(filepath.Dir(w.dir) + form); err == nil {
				return info
			}
		}
		return nil
	}
	files := []string{"hr/private/pay.txt", "team/private/pay.txt", "caf\u00e9/pay.txt", "notes/pay", "hard.txt", "app/.env",
		"hr/private", "notes/a.txt", "team/open.txt", "notes/same/b.txt", "app/main.go"}
	denials := [][]string{{w.dir + "/hr/private/**", "hr/private", "private/", "**/private/**", w.dir + "/*/PRIVATE"}, {"*.env", ".env", "**/.env", "app/.env"}}
	outcomes := map[bool]int{}
	property(t, func(t *rapid.T) {
		path := rapid.SampledFrom([]string{"", "./", w.dir + "/", w.dir + "/../real/", "../ws/"}).Draw(t, "start")
		for i, name := range strings.Split(rapid.SampledFrom(files).Draw(t, "file"), "/") {
			path += strings.Repeat("/", min(i, 1)) + rapid.SampledFrom([]string{"", "", "./", "x/../", ".//"}).Draw(t, "detour") + name
		}
		policy := fmt.Sprintf(`deny_values: {path: [%q, %q]}`, rapid.SampledFrom(denials[0]).Draw(t, "folder"), rapid.SampledFrom(denials[1]).Draw(t, "name"))
		c := w.call(t, "read", path)
		opened := open(parse(t, string(c.Arguments)).(map[string]any)["path"].(string))
		if !os.SameFile(opened, open(path)) {
			t.Fatalf("%s is sent as %s", path, c.Arguments)
		}
		secret := slices.ContainsFunc(secrets, func(info os.FileInfo) bool { return os.SameFile(info, opened) })
		outcomes[secret]++
		if forbids(t, ceilingOf(t, w.catalog, policy), c, w.env) != secret {
			t.Fatalf("%s: forbidding %s should be %v", policy, path, secret)
		}
	})
	if outcomes[true] < 50 || outcomes[false] < 50 {
		t.Errorf("the cases are one-sided: %v", outcomes)
	}
}
