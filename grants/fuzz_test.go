package grants_test

import (
	"encoding/json/v2"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/display"
)

func FuzzCall(f *testing.F) {
	f.Add(uint8(5), `{"to":["Ann <a@b.c>"],"cc":[],"body":"x"}`)
	f.Add(uint8(8), `{"files":[{"path":"/a/../b"}]}`)
	f.Add(uint8(10), `{"method":"get","repo":"a/b","number":7.0}`)
	f.Add(uint8(1), `{"lead":{"email":"mailto:a@b.c"},"members":[{"email":["x@y.z"]}],"budget":1e2}`)
	f.Fuzz(func(t *testing.T, index uint8, text string) {
		tool := office.Tools[int(index)%len(office.Tools)]
		v, _ := canon.Parse([]byte(text))
		yielded, _ := grants.Extract(tool, grants.Yielding{Scope: map[string]string{"repo": "r"}}, v)
		sighted := grants.Sight("t", tool.Name, v)
		stored(t, yielded)
		stored(t, sighted)
		arguments, _ := v.(map[string]any)
		c, err := grants.NewCall(office, tool.Name, arguments)
		if err != nil {
			return
		}
		if call(t, tool.Name, string(c.Arguments)).Hash != c.Hash {
			t.Fatalf("the canonical form %s is not its own", c.Arguments)
		}
		trace := grants.NewTrace("t", c, []string{text}, grants.Context{})
		trace.See(sighted)
		stored(t, trace)
		if once := storedPermission(t, terms(t, "").Once(c)); !once.Allows(c, nil) {
			t.Fatalf("an approval of %s would not allow it", c.Arguments)
		}
		if wider, ok := terms(t, "").Widened(c); ok && !new(storedPermission(t, wider)).Allows(c, nil) {
			t.Fatalf("%s would not allow %s", wider.Summary, c.Arguments)
		}
	})
}

// stored gives a value as it would be read back from the database.
func stored[T any](t *testing.T, v T) (back T) {
	data, err := json.Marshal(v)
	must(t, err)
	must(t, json.Unmarshal(data, &back))
	return back
}

func storedPermission(t *testing.T, p grants.Permission) grants.Permission {
	return grants.Permission(stored(t, grants.PermissionView(p)))
}

// FuzzASavedPlan holds any permission under any policy to the package's laws.
func FuzzASavedPlan(f *testing.F) {
	f.Add(`{"tool":"send_email","id":"x","max_calls":1,"arguments":{"to":{"one_of":["Ann <ann@acme.com>"],"from":"get_project","field":"lead.email","where":"web"},"body":{"absent":true}}}`,
		`{"allow_values":{"email":"*@acme.com"},"agents":{"a":{"deny_tools":["del*"]}}}`, `{"to":"ann@acme.com"}`)
	f.Add(`{"tool":"fetch_page","arguments":{"url":{"one_of":["acme.com/a"]}}}`, `{"deny_values":{"url":["evil.example/**"]}}`, `{"url":"https://ACME.com/b/../a"}`)
	f.Add(`{"tool":"write_files","arguments":{"files[*].path":{"under":"/srv"}}}`, `{"deny_values":{"path":"**/.env"}}`, `{"files":[{"path":"/srv/a"}]}`)
	f.Add(`{"tool":"send_money","arguments":{"account":{"any":true},"amount":{"max":5.0}}}`, `{"max_amounts":{"money":9},"allow_any":["send_money.*"]}`, `{"account":"1","amount":5}`)
	f.Add(`{"tool":"post_message","arguments":{"channel_id":{"name":["ops","general"]}}}`, `{"always_ask":["post_message"]}`, `{"channel_id":"C0100"}`)
	f.Fuzz(func(t *testing.T, permission, policyText, argumentsText string) {
		var draft grants.Proposed
		var policy grants.Policy
		if canon.Decode([]byte(permission), &draft) != nil || canon.Decode([]byte(policyText), &policy) != nil {
			return
		}
		ceilings, err := policy.Compile(office)
		if err != nil {
			return
		}
		under := terms(t, "")
		under.Ceiling, _ = ceilings.For("a")
		plan, refused := grants.Admit([]grants.Proposed{draft}, under)
		if stored(t, refused); len(plan) == 0 {
			if len(refused) == 0 {
				t.Fatal("it was dropped with no reason")
			}
			return
		}
		p := storedPermission(t, plan[0])
		if display.Visible(p.Summary) != p.Summary || len(grants.PermissionView(plan[0]).Sentence()) == 0 {
			t.Fatalf("it is shown as %q", p.Summary)
		}
		for _, object := range p.Objects("t") {
			if _, id, _ := strings.Cut(object, ":"); len(object) > 256 || id == "*" || strings.ContainsAny(id, "#: \t\n") {
				t.Fatalf("OpenFGA would not take %q", object)
			}
		}
		parsed, _ := canon.Parse([]byte(argumentsText))
		arguments, _ := parsed.(map[string]any)
		c, err := grants.NewCall(office, p.Tool, arguments)
		if err != nil {
			return
		}
		// What the server is sent must get the verdict of what the agent sent.
		if forbids(t, under.Ceiling, c, under.Environment) != forbids(t, under.Ceiling, call(t, p.Tool, string(c.Arguments)), under.Environment) {
			t.Fatalf("the ceiling judges %s in two ways", c.Arguments)
		}
		if p.Allows(c, nil) != plan[0].Allows(c, nil) {
			t.Fatalf("%s judges %s otherwise once it is stored", p.Summary, c.Arguments)
		}
		if p.Allows(c, nil) && slices.ContainsFunc(p.ObjectsFor("t", c), func(object string) bool { return !slices.Contains(p.Objects("t"), object) }) {
			t.Fatalf("%s allows %s, but has no tuple for it", p.Summary, c.Arguments)
		}
	})
}
