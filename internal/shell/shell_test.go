package shell_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/remit/remit/grants/workspace"
	"github.com/remit/remit/internal/shell"
)

const layout = `
mkdir -p home/.ssh work && echo secret | tee home/.ssh/key > home/notes
printf '[user]\nname = T\nemail = t@example.test\n[maintenance]\nauto = false\n' > home/.gitconfig
for name in work hooked husky watched outer outer/inner loose loose/inner; do git init -q -b main --template= $name; done
mkdir hooked/.git/hooks && touch hooked/.git/hooks/pre-commit
git -C husky config core.hooksPath .husky
git -C outer/inner commit -q --allow-empty -m first && git -C outer add inner
for name in watched outer/inner loose/inner; do git -C $name config core.fsmonitor false; done
mkdir pointer && echo 'gitdir: ../work/.git' > pointer/.git
cd work && mkdir src docs links odd bare
echo a | tee a.txt b.txt .env src/main.go src/util.go docs/x.md odd/a > /dev/null && echo '{}' > data.json
git add . && git commit -q -m first && git branch other && git worktree add -q ../tree
git remote add origin https://example.test/r.git && git remote add near ../hooked
echo b | tee -a a.txt b.txt .env > bare/HEAD
ln -s ../../home/.ssh links/keys && ln -s /proc/self links/self && ln -s /dev/null odd/null
`

// newPlace makes a workspace that is a git repository, with a home folder and some odd repositories beside it.
func newPlace(t testing.TB) shell.Place {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	at := shell.Place{Folder: root + "/work", Home: root + "/home", Disk: os.DirFS("/")}
	setUp := exec.Command("sh", "-ec", layout)
	setUp.Dir, setUp.Env = root, environment(at)
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return at
}

func environment(at shell.Place) []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + at.Home, "GIT_CONFIG_NOSYSTEM=1"}
}

// cases gives each line with the calls that it should give.
func cases(t testing.TB) map[string]string {
	t.Helper()
	text, err := os.ReadFile("testdata/cases.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var groups map[string]map[string]string
	if err := yaml.Unmarshal(text, &groups); err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, group := range groups {
		for line, want := range group {
			all[line] = want
		}
	}
	return all
}

var verbs = map[string]string{
	workspace.ReadFiles: "read", workspace.ListFiles: "list", workspace.EditFiles: "edit", workspace.DeleteFiles: "delete",
	workspace.ReadHistory: "history", workspace.StageFiles: "stage", workspace.CommitChanges: "commit", workspace.SwitchBranch: "switch",
	workspace.PushCommits: "push", workspace.FetchPage: "fetch", workspace.SendRequest: "send", workspace.RunCommands: "run",
}

// describe writes calls as the cases do.
func describe(calls []workspace.Call, at shell.Place) string {
	short := strings.NewReplacer(at.Folder+"/~", "./~", at.Folder+"/", "", at.Folder, ".", at.Home, "~", path.Dir(at.Folder), "..")
	var parts []string
	for _, call := range calls {
		words := slices.Concat([]string{verbs[call.Tool]}, call.Paths,
			[]string{call.Repository, call.Remote, call.Branch, call.URL, strings.Join(call.Commands, ", ")})
		if call.Force {
			words = append(words, "force")
		}
		if call.Folder != "" && call.Folder != at.Folder {
			words = append(words, "@", call.Folder)
		}
		parts = append(parts, short.Replace(strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")))
	}
	return strings.Join(parts, "; ")
}

func TestALineGivesItsCalls(t *testing.T) {
	at := newPlace(t)
	for line, want := range cases(t) {
		calls := shell.Calls(line, at)
		got := describe(calls, at)
		if want = strings.Replace(want, "whole", "run "+line, 1); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", line, got, want)
		}
		checkShape(t, line, calls)
	}
}

// checkShape holds what is true of the calls of any line.
func checkShape(t *testing.T, line string, calls []workspace.Call) {
	t.Helper()
	runs := 0
	for _, call := range calls {
		showsLine := call.Tool == workspace.RunCommands || call.Tool == workspace.SendRequest
		if showsLine && call.Line != line || !showsLine && call.Line != "" || (call.Tool == workspace.EditFiles) != (call.Change != "") {
			t.Errorf("%q: the line is in the wrong place in %+v", line, call)
		}
		if slices.ContainsFunc(call.Paths, func(p string) bool { return !path.IsAbs(p) || path.Clean(p) != p }) {
			t.Errorf("%q: a path is not clean and absolute: %q", line, call.Paths)
		}
		if call.Tool == workspace.RunCommands {
			runs++
		}
	}
	if len(calls) == 0 || runs > 1 {
		t.Errorf("%q gives %d calls, of which %d run commands", line, len(calls), runs)
	}
}

func isJudged(calls []workspace.Call) bool {
	return !slices.ContainsFunc(calls, func(call workspace.Call) bool { return call.Tool == workspace.RunCommands })
}

func TestALinePastALimitIsOneCommand(t *testing.T) {
	at := newPlace(t)
	for name, line := range map[string]string{
		"size":     "echo " + strings.Repeat("a", 1<<20),
		"nesting":  strings.Repeat("( ", 300) + "pwd" + strings.Repeat(" )", 300),
		"parser":   strings.Repeat("( ", 100_000),
		"commands": strings.Repeat("pwd;", 501),
		"stages":   strings.Repeat("pwd|", 50_000) + "pwd",
		"folders":  "cd a; cd b; cd c; cd d; pwd",
		"words":    "ls" + strings.Repeat(" a", 1001),
		"braces":   "ls " + strings.Repeat("{a,b}", 16),
	} {
		if calls := shell.Calls(line, at); len(calls) != 1 || !slices.Equal(calls[0].Commands, []string{line}) {
			t.Errorf("a line past the limit on %s is not one command", name)
		}
	}
}

func TestAGlobCannotGiveAFlag(t *testing.T) {
	at := newPlace(t)
	if err := os.WriteFile(at.Folder+"/docs/-i", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if calls := shell.Calls("cd docs && sed -n p *", at); isJudged(calls) {
		t.Errorf("judged as %+v", calls)
	}
}

// FuzzCalls runs no line.
func FuzzCalls(f *testing.F) {
	root := path.Dir(newPlace(f).Folder)
	at := shell.Place{Folder: "/work", Home: "/home", Disk: os.DirFS(root)}
	for line := range cases(f) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		calls := shell.Calls(line, at)
		checkShape(t, line, calls)
		// Nothing that comes before an unknown command may hide it.
		if longer := line + "\n\nunknown"; !strings.Contains(line, "<<") && isJudged(shell.Calls(longer, at)) {
			t.Errorf("%q is judged", longer)
		}
	})
}

func BenchmarkCalls(b *testing.B) {
	at := newPlace(b)
	for name, line := range map[string]string{
		"read":    "nl -ba src/main.go | sed -n '1,200p'",
		"glob":    "cd src && wc -l *.go 2>/dev/null",
		"git":     "git status --short && git diff",
		"unknown": "npm test 2>&1 | tail -20",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				shell.Calls(line, at)
			}
		})
	}
}
