package grants_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
)

// A thing is something in the world, with the ways in which an operator and an agent may write it.
// The reference knows things, and never looks at a spelling.
type thing struct{ patterns, spellings []string }

var world = map[string][]thing{
	"url": {
		{[]string{"a.test", "A.test/", "a.test/**", "https://a.test"}, []string{"https://a.test", "https://A.TEST./x/y?z", "https://a.test:443/x/../y"}},
		{[]string{"b.test", "https://b.test/**"}, []string{"https://b.test/a.test", "https://b.test/?a.test"}},
	},
	"email": {
		{[]string{"@a.test", "a.test", "*@A.test"}, []string{"x@a.test", "X <Y@A.Test>"}},
		{[]string{"@b.test", "*@b.test"}, []string{"a.test@b.test", `"a.test" <x@b.test>`}},
	},
	"channel": {
		{[]string{"#general", "General", "C0100"}, []string{"C0100"}},
		{[]string{"#team-updates", "team-*", "C0123"}, []string{"C0123"}},
	},
}

// TestTheCeilingAgreesWithItsLaws draws a policy and a call. By law, the call passes only if each
// limited argument is given, is allowed and is not denied, and its amounts together are within the most.
func TestTheCeilingAgreesWithItsLaws(t *testing.T) {
	cat := parseCatalog(t, `
tools:
  - name: act
    effect: write
    arguments: {url: {role: target, kind: url}, email: {role: target, kind: email, optional: true},
      channel: {role: target, kind: channel}, money: {role: amount, kind: money}}
kinds: {channel: {directory: {"#general": C0100, "#team-updates": C0123}}}`)
	outcomes := map[bool]int{}
	property(t, func(t *rapid.T) {
		lists, arguments, passes := map[string][]string{}, map[string]any{}, true
		for _, kind := range []string{"url", "email", "channel"} {
			things := rapid.IntRange(0, len(world[kind])-1)
			given := rapid.SliceOfN(things, 0, 2).Draw(t, kind)
			values := []any{}
			for _, i := range given {
				values = append(values, rapid.SampledFrom(world[kind][i].spellings).Draw(t, "spelling"))
			}
			arguments[kind] = values
			list := rapid.SampledFrom([]string{"", "", "allow_values", "deny_values"}).Draw(t, "list")
			if list == "" {
				continue
			}
			listed := things.Draw(t, "listed")
			lists[list] = append(lists[list], fmt.Sprintf("%s: [%q]", kind, rapid.SampledFrom(world[kind][listed].patterns).Draw(t, "pattern")))
			outside := func(i int) bool { return (i == listed) == (list == "deny_values") }
			passes = passes && (len(given) > 0 || kind == "email") && !slices.ContainsFunc(given, outside)
		}
		policy := ""
		for list, entries := range lists {
			policy += list + ": {" + strings.Join(entries, ", ") + "}\n"
		}
		amounts, sum := []any{}, 0
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 70), 0, 3).Draw(t, "money") {
			amounts, sum = append(amounts, canon.Number(fmt.Sprint(n))), sum+n
		}
		arguments["money"] = amounts
		if rapid.Bool().Draw(t, "capped") {
			policy += "max_amounts: {money: 100}"
			passes = passes && len(amounts) > 0 && sum <= 100
		}
		c, err := grants.NewCall(cat, "act", arguments)
		must(t, err)
		outcomes[passes]++
		if forbids(t, ceilingOf(t, cat, policy), c, grants.Environment{}) == passes {
			t.Fatalf("%s\npassing %s should be %v", policy, c.Arguments, passes)
		}
	})
	if outcomes[true] < 50 || outcomes[false] < 50 {
		t.Errorf("the cases are one-sided: %v", outcomes)
	}
}
