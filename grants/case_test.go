package grants_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

const forgeTools = `
tools:
  - name: list_branches
    effect: read
    arguments: {owner: {role: target, kind: owner}, repo: {role: target, kind: repo, within: [owner]}}
    yields: {branch: "$[*].name"}
  - name: push
    effect: write
    arguments:
      owner: {role: target, kind: owner}
      repo: {role: target, kind: repo, within: [owner]}
      branch: {role: target, kind: branch, within: [owner, repo]}
      label: {role: target, kind: label, usual: [Bug], optional: true}
  - name: create_branch
    effect: write
    arguments:
      owner: {role: target, kind: owner}
      repo: {role: target, kind: repo, within: [owner]}
      branch: {role: target, kind: branch, within: [owner, repo], creates: true}
  - {name: get_team, effect: read, arguments: {team: {role: target, kind: team}}}
  - {name: close, effect: write, arguments: {ticket: {role: target, kind: ticket, openfga: {relation: can_edit, user: true, in: {team: editor}}}}}
`

const forgeKinds = `
kinds:
  owner: {case: insensitive}
  repo: {case: insensitive}
  label: {case: insensitive}
  ticket: {case: insensitive}
  team: {case: insensitive, directory: {Engineering: ENG, "#engineering": eng, Secret plans: SEC}}
`

// pushTo calls push on a place such as acme/web/main.
func pushTo(t *testing.T, cat *catalog.Catalog, place string) *grants.Call {
	t.Helper()
	parts := strings.SplitN(place, "/", 3)
	return callOf(t, cat, "push", fmt.Sprintf(`{"owner":%q,"repo":%q,"branch":%q}`, parts[0], parts[1], parts[2]))
}

func TestAnOwnerFoldsAndTheBranchInsideItDoesNot(t *testing.T) {
	cat := parseCatalog(t, forgeTools+forgeKinds)
	listed := yields(t, callOf(t, cat, "list_branches", `{"owner":"KIT","repo":"WEB"}`), `[{"name":"Fix/It"}]`)
	creation := callOf(t, cat, "create_branch", `{"owner":"KIT","repo":"WEB","branch":"Fix/It"}`)
	held := slices.Concat(listed, yields(t, creation, `{}`))
	for _, branch := range []string{`{one_of: [Fix/It]}`, `{from: list_branches}`, `{new: true}`} {
		p := planOf(t, cat, `[{tool: push, arguments: {owner: {one_of: [Kit]}, repo: {one_of: [Web]}, branch: `+branch+`}}]`)[0]
		for place, want := range map[string]bool{
			"Kit/Web/Fix/It": true, "kit/web/Fix/It": true, "KIT/wEB/Fix/It": true,
			"kit/web/fix/It": false, "kit/web/Fix/it": false, "kit/webs/Fix/It": false, "\u212ait/web/Fix/It": false, "k\u0130t/web/Fix/It": false,
		} {
			if got := p.Allows(pushTo(t, cat, place), held); got != want {
				t.Errorf("%s under %s: got %v", place, branch, got)
			}
		}
	}
}

func TestWhatIsShownAndSentKeepsItsSpelling(t *testing.T) {
	cat := parseCatalog(t, forgeTools+forgeKinds)
	p := planOf(t, cat, `[{tool: get_team, arguments: {team: {one_of: [Ops, OPS]}}}]`)[0]
	c := callOf(t, cat, "get_team", `{"team":"oPs"}`)
	if !strings.Contains(p.Summary, "Ops") || strings.Contains(p.Summary, "OPS") || string(c.Arguments) != `{"team":"oPs"}` {
		t.Errorf("it shows %q and sends %s", p.Summary, c.Arguments)
	}
	if asked := p.ObjectsFor("t", c); !p.Allows(c, nil) || !slices.Equal(asked, p.Objects("t")) {
		t.Errorf("the call asks for %q, and %q are written", asked, p.Objects("t"))
	}
}

func TestTheCeilingComparesCaseAsTheServiceDoes(t *testing.T) {
	cat := parseCatalog(t, forgeTools+forgeKinds)
	for _, c := range []struct{ policy, inside, outside string }{
		{`allow_values: {repo: [Kit/Web]}`, "kit/WEB/a", "\u212ait/web/a"},
		{`allow_values: {repo: ["{KIT,Other}/W*"]}`, "Kit/web/a", "kit/api/a"},
		{`allow_values: {branch: [Kit/Web/Fix-*]}`, "KIT/web/Fix-1", "Kit/Web/fix-1"},
		{`allow_values: {branch: ["Kit/**/Main"]}`, "KIT/web/Main", "kit/web/main"},
		{`allow_values: {branch: ["**/Web/Main"]}`, "kit/Web/Main", "kit/Web/main"},
		{`deny_values: {repo: [Kit/Secret]}`, "kit/web/a", "KIT/secret/a"},
	} {
		ceiling := ceilingOf(t, cat, c.policy)
		for place, want := range map[string]bool{c.inside: false, c.outside: true} {
			if got := forbids(t, ceiling, pushTo(t, cat, place), grants.Environment{}); got != want {
				t.Errorf("%s forbids %s: got %v", c.policy, place, got)
			}
		}
	}
}

func TestAnIDHasItsNamesInAnyCase(t *testing.T) {
	cat := parseCatalog(t, forgeTools+forgeKinds)
	for policy, want := range map[string]bool{`deny_values: {team: ["Secret*"]}`: true, `allow_values: {team: [Secret plans]}`: false} {
		if got := forbids(t, ceilingOf(t, cat, policy), callOf(t, cat, "get_team", `{"team":"sec"}`), grants.Environment{}); got != want {
			t.Errorf("%s: got %v", policy, got)
		}
	}
	if p := planOf(t, cat, `[{tool: get_team, arguments: {team: {name: engineering}}}]`)[0]; p.NeedsPerson != "" {
		t.Errorf("two spellings of one id need a person, because %s", p.NeedsPerson)
	}
}

func TestAUsualValueAndAnExceptionHoldInAnyCase(t *testing.T) {
	cat := parseCatalog(t, forgeTools+forgeKinds)
	p := planOf(t, cat, `[{tool: push, arguments: {owner: {any: true, except: [Evil]}}}]`)[0]
	for arguments, want := range map[string]bool{`{"owner":"kit","label":"BUG"}`: true, `{"owner":"eVIL"}`: false} {
		if got := p.Allows(callOf(t, cat, "push", arguments), nil); got != want {
			t.Errorf("%s: got %v", arguments, got)
		}
	}
}

func TestAPlaceIsOneInAnyCase(t *testing.T) {
	cat := parseCatalog(t, forgeTools+forgeKinds)
	marks := []grants.Mark{callOf(t, cat, "list_branches", `{"owner":"Kit","repo":"Web"}`).Mark()}
	for place, want := range map[string]int{"kit/WEB/a": 0, "kit/api/a": 1} {
		if got := pushTo(t, cat, place).Leaving(marks); len(got) != want {
			t.Errorf("a push to %s takes out %v", place, got)
		}
	}
}

func TestALiveTaskOutlastsItsCatalogsLearningOfCase(t *testing.T) {
	before, after := parseCatalog(t, forgeTools), parseCatalog(t, forgeTools+forgeKinds)
	read := callOf(t, before, "list_branches", `{"owner":"Kit","repo":"Web"}`)
	held, marks := stored(t, yields(t, read, `[{"name":"Main"}]`)), stored(t, []grants.Mark{read.Mark()})
	p := storedPermission(t, planOf(t, before, `[{tool: push, arguments: {owner: {one_of: [Kit]}, repo: {one_of: [Web]}, branch: {from: list_branches}}}]`)[0])
	if p.Allows(pushTo(t, before, "kit/web/Main"), held) || !p.Allows(pushTo(t, after, "kit/web/Main"), held) {
		t.Error("another spelling should pass with the key, and only with it")
	}
	if leaving := pushTo(t, after, "Kit/Web/Main").Leaving(marks); len(leaving) > 0 {
		t.Errorf("the place of an earlier mark is lost: %v", leaving)
	}
}

func TestTheOperatorsObjectsAreAskedForInLowerCase(t *testing.T) {
	cat := parseCatalog(t, forgeTools+forgeKinds)
	needs, err := callOf(t, cat, "close", `{"ticket":"Eng-7"}`).UserNeeds("user", "ann")
	must(t, err)
	p := planOf(t, cat, `[{tool: close, arguments: {ticket: {in: {kind: team, name: Secret plans, one_of: [Sec]}}}}]`)[0]
	in := p.Arguments["ticket"].In
	if needs[0].Object != "ticket:eng-7" || len(in.OneOf) != 1 || in.OneOf[0].Text != "sec" || !strings.Contains(p.Summary, "Secret plans") {
		t.Errorf("it needs %v, and grants %v as %q", needs, in.OneOf, p.Summary)
	}
}

func TestATargetIsInTheRequestInAnyCaseButNotAsALookAlike(t *testing.T) {
	cat := parseCatalog(t, forgeTools+forgeKinds)
	for place, want := range map[string]int{"kit/web/x": 2, "\u212ait/web/x": 1, "eve/api/kit": 0} {
		trace := grants.NewTrace("t", pushTo(t, cat, place), []string{"Push to Kit/Web."}, grants.Context{})
		asked := slices.DeleteFunc(trace, func(o grants.Origin) bool { return o.Source != grants.InPrompt })
		if len(asked) != want {
			t.Errorf("%s: the request holds %v", place, asked)
		}
	}
}

func TestCaseIsRefusedWhereItCouldNotBeKept(t *testing.T) {
	for kinds, want := range map[string]string{
		`{path: {case: insensitive}}`: "not for a kind with the format path",
		`{repo: {case: ignore}}`:      "use one of [sensitive insensitive]",
		`{repo: {case: }}`:            "it has no value",
	} {
		_, err := catalog.FromText("c.yaml", []byte("tools: [{name: a, effect: read}]\nkinds: "+kinds))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", kinds, err)
		}
	}
}
