package grants_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

const readingTools = `
tools:
  - {name: search, effect: read, arguments: {query: {role: content}, repo: {role: target, optional: true}}, yields: {who: [{path: "$[*].id", by: $.name}]}}
  - {name: names, effect: read, yields: {who: ["$[*]"]}}
  - {name: bill, effect: read, yields: {money: [$.total]}}
  - {name: tip, effect: write, arguments: {amount: {role: amount, kind: money}}}
  - {name: read, effect: read, audience: user, arguments: {path: {role: target, kind: path}}}
  - {name: grep, effect: read, audience: user, arguments: {path: {role: target, kind: path, below: all}}}
  - {name: diff, effect: read, arguments: {path: {role: target, kind: path, below: tracked}}}
  - {name: stage, effect: write, arguments: {repo: {role: target, kind: path}, files: {role: target, kind: path, relative_to: repo}}}
  - {name: sql, effect: read, arguments: {sql: {role: content}}}
  - {name: write, effect: write, audience: user, arguments: {path: {role: target, kind: path, creates: true}}}
  - {name: remove, effect: destructive, audience: user, arguments: {path: {role: target, kind: path}}}
  - {name: branch, effect: write, arguments: {name: {role: target, kind: branch, creates: true}, base: {role: target, kind: branch, usual: main}}}
  - {name: push, effect: write, arguments: {name: {role: target, kind: branch}}}`

func planOf(t *testing.T, cat *catalog.Catalog, text string) []grants.Permission {
	t.Helper()
	plan, refused := grants.Admit(fromYAML[[]grants.Proposed](t, text), grants.Terms{Catalog: cat, Ceiling: ceilingOf(t, cat, ""), Attended: true})
	if len(refused) > 0 {
		t.Fatal(refused)
	}
	return plan
}

func TestASearchIsAskedForByItsTermsOrItsPlace(t *testing.T) {
	cat := parseCatalog(t, readingTools)
	p := planOf(t, cat, `[{tool: search, arguments: {query: {search: {terms: [login timeout], qualifiers: ["repo:acme/web"]}}}}]`)[0]
	const yields, reads, outside = "yields", "reads", "outside"
	for text, want := range map[string]string{
		`login timeout`: yields, `"Timeout" on LOGIN is:open in:title`: yields, `repo:acme/web login timeout -label:old`: yields,
		`password repo:acme/web`: reads, `repo:Acme/Web is:open is:issue`: reads,
		`login`: outside, `login timeout OR password`: outside, `login -timeout`: outside, `login timeout|password`: outside,
		`login timeout repo:acme/hr`: outside, `repo:acme/web repo:acme/hr`: outside, `repo:acme/web org:acme`: outside,
		`-repo:acme/web`: outside, `NOT repo:acme/web`: outside, `"repo:acme/web"`: outside, `repo:acme/web,acme/hr`: outside,
		`"a repo:acme/web b"`: outside, `repo:acme/web (repo:acme/hr)`: outside, `{login timeout password}`: outside, ``: outside,
	} {
		c := callOf(t, cat, "search", fmt.Sprintf(`{"query":%q}`, text))
		got := outside
		if p.Allows(c, nil) {
			got = map[bool]string{true: reads, false: yields}[c.Yielding(&p).Nothing]
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestCredentialsAreNeverSweptIn(t *testing.T) {
	w, cat := newWorkspace(t), parseCatalog(t, readingTools)
	w.catalog = cat
	must(t, os.Symlink("../app/.env", w.dir+"/notes/settings"))
	listed := []grants.Yielded{{Tool: "names", Kind: "path", Value: w.dir + "/app/.env"}}
	for _, bounds := range []string{`{any: true}`, `{under: ` + w.dir + `}`} {
		p := planOf(t, cat, `[{tool: read, arguments: {path: `+bounds+`}}]`)[0]
		for name, want := range map[string]bool{
			"app/main.go": true, "app/.env.example": true, "app/sample.env": true, "docs/environment.md": true, ".git/HEAD": true,
			"app/.env": false, "app/.ENV.local": false, "prod.env": false, ".ssh": false, ".ssh/config": false, ".aws/credentials": false,
			".docker/config.json": false, "tls/example.com.key": false, ".npmrc": false, "deploy/secrets.yaml": false, "secrets.md": true, ".git/hooks/pre-push": false, "notes/settings": false,
		} {
			if got := p.Allows(w.call(t, "read", w.dir+"/"+name), listed); got != want {
				t.Errorf("%s under %s: got %v", name, bounds, got)
			}
		}
	}
	named := planOf(t, cat, `[{tool: read, arguments: {path: {one_of: [`+w.dir+`/app/.env, `+w.dir+`/notes/settings]}}}]`)[0]
	if !named.Allows(w.call(t, "read", w.dir+"/app/.env"), nil) || named.Allows(w.call(t, "read", w.dir+"/notes/settings"), nil) {
		t.Error("a credential passes by its own name, and by no other")
	}
	if !w.call(t, "grep", w.dir+"/app").SweepsCredential || w.call(t, "grep", w.dir+"/hr").SweepsCredential || w.call(t, "read", w.dir+"/app").SweepsCredential {
		t.Error("only reading all of a folder that holds a credential sweeps one in")
	}
}

func TestTheAgentChoosesOnlyNamesThatAreNew(t *testing.T) {
	w, cat := newWorkspace(t), parseCatalog(t, readingTools)
	w.catalog = cat
	p := planOf(t, cat, `[{tool: write, arguments: {path: {new: true, new_under: `+w.dir+`/notes}}}]`)[0]
	for name, want := range map[string]bool{
		"notes/b.txt": true, "notes/x/y.txt": true, "notes/a.txt": false, "notes/.bashrc": false, "notes/new": false, "hr/b.txt": false,
	} {
		if got := p.Allows(w.call(t, "write", w.dir+"/"+name), nil); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	first := w.call(t, "write", w.dir+"/notes/b.txt")
	created, err := grants.Extract(first.Tool, first.Yielding(&p), nil)
	must(t, err)
	must(t, os.WriteFile(w.dir+"/notes/b.txt", nil, 0o600))
	again := w.call(t, "write", w.dir+"/notes/b.txt")
	if p.Allows(again, nil) || !p.Allows(again, grants.Vouched(created, cat)) {
		t.Error("a file may be written again only once the task has created it")
	}

	plan := planOf(t, cat, `[{tool: branch, arguments: {name: {new: true}}}, {tool: push, arguments: {name: {new: true}}}]`)
	branch := callOf(t, cat, "branch", `{"name":"fix","base":"main"}`)
	created, _ = grants.Extract(branch.Tool, branch.Yielding(&plan[0]), "Created.")
	got := []bool{plan[0].Allows(branch, nil), plan[0].Allows(callOf(t, cat, "branch", `{"name":"fix","base":"secret"}`), nil),
		plan[1].Allows(callOf(t, cat, "push", `{"name":"fix"}`), created), plan[1].Allows(callOf(t, cat, "push", `{"name":"main"}`), created)}
	if !slices.Equal(got, []bool{true, false, true, false}) {
		t.Error(got)
	}
}

func TestExceptTakesValuesOut(t *testing.T) {
	w, cat := newWorkspace(t), parseCatalog(t, readingTools)
	w.catalog = cat
	p := planOf(t, cat, `[{tool: remove, arguments: {path: {under: `+w.dir+`/notes, except: `+w.dir+`/notes/deep/b.txt}}}]`)[0]
	for name, want := range map[string]bool{"a.txt": true, "deep/b.txt": false, "deep/B.txt": false, "deep": false, "same/b.txt": false} {
		if got := p.Allows(w.call(t, "remove", w.dir+"/notes/"+name), nil); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if !strings.Contains(p.Summary, "(but not "+w.dir+"/notes/deep/b.txt)") {
		t.Error(p.Summary)
	}
}

func TestAPercentageOfAYieldedAmount(t *testing.T) {
	cat := parseCatalog(t, readingTools)
	p := planOf(t, cat, `[{tool: tip, arguments: {amount: {from: bill, percent: 15}}}]`)[0]
	held := yields(t, callOf(t, cat, "bill", `{}`), `{"total":33.33}`)
	if !p.Allows(callOf(t, cat, "tip", `{"amount":5}`), held) || p.Allows(callOf(t, cat, "tip", `{"amount":5.01}`), held) {
		t.Error(p.Summary)
	}
}

func TestResultsInTextYield(t *testing.T) {
	cat := parseCatalog(t, readingTools)
	for _, c := range [][3]string{
		{"search", `{"result":"[{\"id\":\"a\",\"name\":\"Ann Lee\",\"bio\":\"Bob\"}]"}`, "a[ann lee]"},
		{"search", `["{\"id\":\"a\"}","{\"id\":\"b\"}"]`, "a[]b[]"},
		{"search", `["Found 1:","[{\"id\":\"a\"}]"]`, "a[]"},
		{"search", `"id,name\r\na,\"Lee, Ann\"\r\n"`, "a[ann lee]"},
		{"search", `"id,name\na,Ann\nplanted\n"`, ""},
		{"search", `{"body":"[{\"id\":\"planted\"}]"}`, ""},
		{"names", `"- ann\n\n- bob\n"`, "ann[]bob[]"},
	} {
		found, err := grants.Extract(cat.Tool(c[0]), grants.Yielding{}, parse(t, c[1]))
		got := ""
		for _, y := range found {
			got += fmt.Sprint(y.Value, y.Words)
		}
		if got != strings.ReplaceAll(c[2], " [", "[") || (got == "") != (err != nil) {
			t.Errorf("%s: got %s, %v", c[1], got, err)
		}
	}
}

func TestAPlanIsOutlinedWithWhatMattersFirst(t *testing.T) {
	cat := parseCatalog(t, readingTools)
	plan := planOf(t, cat, `[{tool: read, arguments: {path: {under: [/w/a/deep, /w/b], one_of: [/w/a/x.md, /w/c.md]}}},
 {tool: grep, arguments: {path: {under: [/w/a, /w/a/deep]}}}, {tool: read, explore: true, arguments: {path: {any: true}}},
 {tool: write, max_calls: 1, arguments: {path: {one_of: [/w/out.md]}}}, {tool: push, max_calls: 1, arguments: {name: {one_of: [fix]}}},
 {tool: remove, max_calls: 1, arguments: {path: {one_of: [/w/old.md]}}}]`)
	lines := grants.Outline(grants.Views(plan))
	var ids [][]string
	for _, line := range lines {
		ids = append(ids, line.Permissions)
	}
	want := "Read in test: all under /w/b; /w/c.md; all under /w/a. Look around in the rest."
	if fmt.Sprint(ids) != "[[p6] [p5] [p4] [p1 p2 p3]]" || lines[3].Text != want {
		t.Error(lines)
	}
}

func TestAWideReadBesideAWayOutIsSaid(t *testing.T) {
	cat := parseCatalog(t, readingTools)
	for read, want := range map[string]int{
		`{tool: read, arguments: {path: {any: true}}}`: 1, `{tool: search}`: 1,
		`{tool: read, explore: true, arguments: {path: {any: true}}}`: 0, `{tool: read, arguments: {path: {under: /w}}}`: 0,
	} {
		plan := planOf(t, cat, `[`+read+`, {tool: push, arguments: {name: {one_of: [fix]}}}]`)
		if len(plan[1].Warnings) != want {
			t.Errorf("%s: got %v", read, plan[1].Warnings)
		}
	}
}

func TestAFileIsMatchedByTheWordsOfItsRealPath(t *testing.T) {
	w, cat := newWorkspace(t), parseCatalog(t, readingTools)
	w.catalog = cat
	p := planOf(t, cat, `[{tool: read, arguments: {path: {matching: {under: `+w.dir+`, terms: [note, team plan, ws]}}}}]`)[0]
	for name, want := range map[string]bool{
		"notes/a.txt": true, "app/Note.md": true, "app/TeamPlans.md": true, "notes/same/b.txt": true, "app/teamplan.md": true, "app/no-te.md": true,
		"app/plan.md": false, "app/footnote.md": false, "notes/pay": false, "team/plan.md": false, "notes/.env": false, "../notes": false,
	} {
		if got := p.Allows(w.call(t, "read", w.dir+"/"+name), nil); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestADiffSweepsInOnlyACredentialThatGitTracks(t *testing.T) {
	w := newWorkspace(t)
	w.catalog = parseCatalog(t, readingTools)
	var got []bool
	for _, step := range []string{"init", "add main.go", "update-index --index-version 4", "update-index --index-version 2", "add .env"} {
		git := exec.CommandContext(t.Context(), "git", strings.Fields(step)...)
		git.Dir = w.dir + "/app"
		must(t, git.Run())
		got = append(got, w.call(t, "diff", git.Dir).SweepsCredential)
	}
	if !slices.Equal(got, []bool{true, false, true, false, true}) {
		t.Error(got)
	}
}

func TestAPathIsJudgedFromTheFolderThatTheServerUses(t *testing.T) {
	cat := parseCatalog(t, readingTools)
	p := planOf(t, cat, `[{tool: stage, arguments: {repo: {any: true}, files: {under: /w/app/src, one_of: [README.md]}}}]`)[0]
	for arguments, want := range map[string]bool{
		`{"files":["src/a.go","README.md","/w/app/src/b.go"],"repo":"/w/app"}`: true, `{"files":["a.go"],"repo":"/w/app"}`: false,
		`{"files":["src/a.go"],"repo":"/w/other"}`: false, `{"files":["../../x"],"repo":"/w/app/src"}`: false, `{"files":["src/a.go"]}`: false,
	} {
		if c := callOf(t, cat, "stage", arguments); p.Allows(c, nil) != want || string(c.Arguments) != arguments {
			t.Errorf("%s: want %v, and sent %s", arguments, want, c.Arguments)
		}
	}
}

func TestAQueryIsBoundToItsTables(t *testing.T) {
	cat := parseCatalog(t, readingTools)
	p := planOf(t, cat, `[{tool: sql, arguments: {sql: {tables: [invoice]}}}]`)[0]
	for text, want := range map[string]bool{
		"select * from invoices join invoice_lines using (id)": true, "select * from invoices join staff using (id)": false, "select * from invoices, staff": false,
	} {
		if p.Allows(callOf(t, cat, "sql", fmt.Sprintf(`{"sql":%q}`, text)), nil) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
