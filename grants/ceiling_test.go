package grants_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

func TestAPatternMeansWhatItsWriterMeant(t *testing.T) {
	t.Setenv("HOME", "/home/ann")
	calls := map[string][2]string{
		"url": {"fetch_page", `{"url":%q}`}, "email": {"send_email", `{"to":%q}`},
		"path": {"write_files", `{"files":[{"path":%q}]}`}, "repo": {"list_issues", `{"repo":%q}`},
	}
	for _, c := range []struct{ list, kind, pattern, pass, stopped string }{
		{"deny", "url", "blocked.test", "https://notblocked.test/ https://blocked.test.example/ https://ok.test/blocked.test",
			"https://blocked.test/page blocked.test http://BLOCKED.test.:8443/a?b blocked.test:443/a https://www.blocked.test https://ok.test@blocked.test/"},
		{"deny", "url", "https://blocked.test/*", "https://ok.test", "http://blocked.test:81/a/b/c"},
		{"deny", "url", "blocked.test/**", "https://ok.test", "https://blocked.test:8443/a https://blocked.test"},
		{"deny", "url", "*.blocked.test", "https://ok.test", "https://a.b.blocked.test/x https://blocked.test"},
		{"deny", "url", "site.test/admin", "site.test/administer site.test/docs/admin",
			"site.test/admin/a site.test//Admin site.test/%61dmin site.test/admin;x=1/a site.test/admin%2Fa site.test/a/../admin"},
		{"deny", "url", "**/admin/**", "a.test/docs", "a.test/x/admin/y a.test:81/admin"},
		{"deny", "url", "site.test:8443", "https://site.test/", "http://site.test:08443/a"},
		{"deny", "url", "bücher.test", "https://bucher.test", "https://xn--bcher-kva.test/a https://bücher.test"},
		{"deny", "url", "localhost", "https://ok.test", "localhost:8080 127.0.0.2 http://[::1]:1/ http://0.0.0.0 http://2130706433 a.localhost"},
		{"deny", "url", "192.0.2.0/24", "http://192.0.3.1", "http://192.0.2.7:81/a http://[::ffff:192.0.2.7]/ http://192.0.2.07"},
		{"allow", "url", "docs.test", "https://docs.test/a/b?c http://docs.test docs.test", "https://x.docs.test https://docs.test:8443 https://docs.test.evil.test"},
		{"allow", "url", "https://*.acme.test/**", "https://docs.acme.test", "https://evil.test?.acme.test/ https://evil.test/.acme.test/ http://docs.acme.test/"},
		{"allow", "url", "{a,b}.test:*/docs", "a.test:1/docs/x b.test/docs", "c.test/docs a.test/docsx a.test/docs%2Fx"},
		{"deny", "email", "@rival.test", "ann@notrival.test rival.test@acme.test", "eve@rival.test Eve@Mail.Rival.Test eve@ｒival.test ann@acme.test,eve@rival.test"},
		{"deny", "email", "rival.test", "ann@acme.test", "eve@rival.test"},
		{"deny", "email", "*@rival.test", "ann@acme.test", "eve@eu.rival.test"},
		{"deny", "email", "ceo@acme.test", "cfo@acme.test", "CEO+urgent@acme.test c.eo@acme.test"},
		{"deny", "email", "ceo@", "cfo@acme.test", "ceo@any.test"},
		{"allow", "email", "@Acme.test", "Ann@acme.test", "eve@x.acme.test eve@acme.test.evil.test eve@evilacme.test"},
		{"deny", "path", "*.env", "/srv/env /srv/a.envy notes/a.txt", "/srv/.env /srv/a/prod.ENV .env /srv/a/../.env/ ../a ~/a"},
		{"deny", "path", ".git", "/srv/.github/a", "/srv/a/.git/config .git/config"},
		{"deny", "path", "/srv/secret/**", "/srv/secrets /srv/public/a", "/srv/secret /srv//SECRET/a secret/a ../srv/secret/a ~/a public/a file:///srv/secret/a /srv"},
		{"deny", "path", "/srv/secret", "/srv/secrets", "/srv/secret/a/b"},
		{"deny", "path", "/srv/caf\u00e9/*", "/srv/cafe/a", "/srv/cafe\u0301/a/b /srv/CAF\u00c9/a"},
		{"deny", "path", "~/.ssh/**", "/home/bob/.ssh/a", "/home/ann/.ssh/id ~/.ssh/id"},
		{"deny", "path", "/app/[id]/**", "/app/other/a", "/app/[id]/a"},
		{"deny", "path", "s3://archive/hr/**", "s3://archive/q3.pdf", "s3://archive/hr/a s3://archive//hr/a s3://archive/x/../hr/a"},
		{"allow", "path", "/srv/docs", "/srv/docs /srv/docs/a/b", "/srv/docsx /srv/Docs/a docs/a /srv/docs/../a"},
		{"allow", "path", "/srv/*.md", "/srv/a.md", "/srv/a/b.md /srv/a.md/b"},
		{"allow", "path", "docs/**", "docs/a ./docs/a", "/docs/a ../docs/a a/docs/b ~/docs/a"},
		{"allow", "path", "*.md", "/srv/a/b.md b.md", "/srv/a.txt ../b.md"},
		{"deny", "repo", "acme/secret", "acme/secrets", "Acme/Secret acme/secret/7"},
		{"deny", "repo", "*secret*", "acme/web", "acme/top-secret"},
		{"deny", "repo", "7", "70", "7 007 +7"},
		{"allow", "repo", "acme/*", "acme/web", "acme/web/7 evil/acme"},
	} {
		ceiling := ceilingOf(t, office, fmt.Sprintf("%s_values: {%s: [%q]}", c.list, c.kind, c.pattern))
		for values, want := range map[string]bool{c.pass: false, c.stopped: true} {
			for _, v := range strings.Fields(values) {
				if forbids(t, ceiling, call(t, calls[c.kind][0], fmt.Sprintf(calls[c.kind][1], v)), grants.Environment{}) != want {
					t.Errorf("%s %s: forbidding %s should be %v", c.list, c.pattern, v, want)
				}
			}
		}
	}
}

const shop = `
tools:
  - name: search
    effect: read
    arguments: {channel: {role: target, kind: channel}, also: {role: target, kind: channel, optional: true}}
  - name: pay
    effect: write
    arguments: {"items[*].amount": {role: amount, kind: money}, tip: {role: amount, kind: money, optional: true}}
  - {name: mail, effect: write, arguments: {to: {role: target, kind: email}}}
  - {name: release, effect: write, input_schema: {properties: {version: {type: string}}}, arguments: {version: {role: target, kind: version}}}
  - {name: bills, effect: read, yields: {money: ["$[*]"]}}
kinds:
  email: {directory: {Ann: ann@acme.test}}
  version: {directory: {next: 1.10}}
  channel: {lookup: {tool: channels, items: "$[*]", name: $.name, id: $.id}}`

func TestALimitLeavesNoGap(t *testing.T) {
	cat := parseCatalog(t, shop)
	for _, c := range []struct {
		policy, tool, arguments string
		forbidden               bool
	}{
		{`allow_values: {channel: [general]}`, "search", `{"channel":"general"}`, false},
		{`allow_values: {channel: [general]}`, "search", `{}`, true},
		{`allow_values: {channel: [general]}`, "search", `{"channel":[]}`, true},
		{`deny_values: {channel: [board]}`, "search", `{"channel":""}`, true},
		{`allow_values: {channel: []}`, "search", `{"channel":"general"}`, true},
		{`max_amounts: {money: 100}`, "pay", `{}`, true},
		{`max_amounts: {money: 100}`, "pay", `{"items":[{"amount":1},{}]}`, true},
		{`max_amounts: {money: 100}`, "pay", `{"items":[{"amount":99.9},{"amount":"0.10"}]}`, false},
		{`max_amounts: {money: 100}`, "pay", `{"items":[{"amount":100},{"amount":100}]}`, true},
		{`max_amounts: {money: 100}`, "pay", `{"items":[{"amount":100}],"tip":0.01}`, true},
		{`max_amounts: {money: 100}`, "pay", `{"items":[{"amount":200},{"amount":-150}]}`, true},
		{`max_amounts: {money: 100}`, "pay", `{"items":[{"amount":"5000e-2"}]}`, true},
		{`allow_values: {email: ["@acme.test"]}`, "mail", `{"to":"Ann <ann@acme.test>"}`, false},
		{`allow_values: {email: ["@acme.test"]}`, "mail", `{"to":"eve@evil.test, ann@acme.test"}`, true},
		{`deny_values: {email: [Ann]}`, "mail", `{"to":"ANN@acme.test"}`, true},
		{`deny_values: {version: [1.10]}`, "release", `{"version":"1.10"}`, true},
		{`deny_values: {version: [1.10]}`, "release", `{"version":"1.1"}`, false},
	} {
		if forbids(t, ceilingOf(t, cat, c.policy), callOf(t, cat, c.tool, c.arguments), grants.Environment{}) != c.forbidden {
			t.Errorf("%s: forbidding %s should be %v", c.policy, c.arguments, c.forbidden)
		}
	}
}

// listing is a server's channels, or its outage.
type listing struct {
	catalog.Directory
	err error
}

func (l listing) Find(_ *catalog.Kind, name string) ([]catalog.Entry, error) {
	return l.Directory.Find(name), l.err
}

func (l listing) NamesOf(_ *catalog.Kind, id string) ([]string, error) {
	return l.Directory.NamesOf(nil, id), l.err
}

func TestALimitOnANameHoldsWhereverItsIDComesFrom(t *testing.T) {
	cat := parseCatalog(t, shop)
	channels := catalog.Directory{"board": {Text: "C1"}, "general": {Text: "C2"}}
	inContext := func(d catalog.Directory) grants.Context {
		return grants.Context{Directory: map[string]catalog.Directory{"channel": d}}
	}
	context, server := grants.Environment{Context: inContext(channels)}, grants.Environment{Lookups: listing{Directory: channels}}
	renamed := grants.Environment{Lookups: server.Lookups, Context: inContext(catalog.Directory{"general": {Text: "C1"}})}
	down := grants.Environment{Lookups: listing{err: errors.New("down")}}
	partial := grants.Environment{Lookups: listing{Directory: catalog.Directory{"general": {Text: "C2"}}}}
	for i, c := range []struct {
		policy        string
		env           grants.Environment
		pass, stopped string
	}{
		{`deny_values: {channel: ["#board"]}`, context, "C2 C9", "C1 #board Board"},
		{`deny_values: {channel: ["#board"]}`, server, "C2 C9", "C1 c1 #board"},
		{`deny_values: {channel: ["#bo*"]}`, server, "C2", "C1 C9"},
		{`deny_values: {channel: [C1]}`, server, "C2 C9", "C1 #board"},
		{`deny_values: {channel: ["#board"]}`, renamed, "C2", "C1"},
		{`deny_values: {channel: ["#board"]}`, down, "", "C1 C2"},
		{`deny_values: {channel: ["#board"]}`, partial, "C2", "C1"},
		{`allow_values: {channel: ["#general"]}`, context, "C2 #general", "C1 C9"},
		{`allow_values: {channel: ["#general"]}`, server, "C2", "C1 C9"},
		{`allow_values: {channel: ["#general"]}`, renamed, "C2", "C1"},
	} {
		for values, want := range map[string]bool{c.pass: false, c.stopped: true} {
			for _, v := range strings.Fields(values) {
				if forbids(t, ceilingOf(t, cat, c.policy), callOf(t, cat, "search", `{"channel":"`+v+`"}`), c.env) != want {
					t.Errorf("case %d, %s: forbidding %s should be %v", i, c.policy, v, want)
				}
			}
		}
	}
}

func admitOne(t *testing.T, cat *catalog.Catalog, text string) grants.Permission {
	t.Helper()
	plan, refused := grants.Admit([]grants.Proposed{fromYAML[grants.Proposed](t, text)},
		grants.Terms{Catalog: cat, Ceiling: ceilingOf(t, cat, ""), Attended: true})
	if len(refused) > 0 {
		t.Fatal(refused)
	}
	return plan[0]
}

func TestAPermissionBoundsTheTotalOfACall(t *testing.T) {
	cat := parseCatalog(t, shop)
	pay := func(amounts string) *grants.Call {
		return callOf(t, cat, "pay", `{"items":[{"amount":`+strings.ReplaceAll(amounts, ",", `},{"amount":`)+`}]}`)
	}
	bills := yields(t, callOf(t, cat, "bills", `{}`), `[30, 200]`)
	for _, c := range [][3]string{
		{`{max: 100}`, "100 60,40", "100,100 60,41"},
		{`{one_of: [100, 20]}`, "100 20,100", "100,100"},
		{`{from: bills}`, "200 30,200 50,50,50", "200,200 30,200,1"},
	} {
		p := admitOne(t, cat, `{tool: pay, arguments: {"items[*].amount": `+c[0]+`}}`)
		for calls, want := range map[string]bool{c[1]: true, c[2]: false} {
			for _, amounts := range strings.Fields(calls) {
				if p.Allows(pay(amounts), bills) != want {
					t.Errorf("%s: allowing %s should be %v", c[0], amounts, want)
				}
			}
		}
	}
	wider, ok := grants.Terms{Catalog: cat, Ceiling: ceilingOf(t, cat, "")}.Widened(pay("60,40"))
	if !ok || !wider.Allows(pay("100"), nil) || wider.Allows(pay("60,60"), nil) || wider.MaxCalls == 0 {
		t.Errorf("for the task: %s", wider.Summary)
	}
}

func TestAnIDKeepsItsDigits(t *testing.T) {
	cat := parseCatalog(t, shop)
	for _, constraint := range []string{`{one_of: [1.10]}`, `{name: next}`} {
		p := admitOne(t, cat, `{tool: release, arguments: {version: `+constraint+`}}`)
		if !p.Allows(callOf(t, cat, "release", `{"version":"1.10"}`), nil) || p.Allows(callOf(t, cat, "release", `{"version":"1.1"}`), nil) {
			t.Errorf("%s became: %s", constraint, p.Summary)
		}
	}
	if p := admitted(t, `{tool: issue, arguments: {method: {one_of: [get]}, number: {one_of: [7.0]}}}`); p.Arguments["number"].OneOf[0] != (canon.Scalar{Text: "7", Bare: true}) {
		t.Error(p.Summary)
	}
}

func TestDefaultsAreCheckedAndNotSent(t *testing.T) {
	cat := parseCatalog(t, `
tools:
  - name: update
    effect: write
    input_schema: {required: [list], properties: {title: {}, notes: {default: ""}, list: {default: shared}}}
    arguments: {title: {role: content}, notes: {role: content}, list: {role: target, kind: list}}`)
	c := callOf(t, cat, "update", `{"title":"New"}`)
	if string(c.Arguments) != `{"title":"New"}` || !forbids(t, ceilingOf(t, cat, `deny_values: {list: [shared]}`), c, grants.Environment{}) {
		t.Errorf("the server gets %s, and the ceiling sees %v", c.Arguments, c.Targets())
	}
}
