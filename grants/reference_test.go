package grants_test

import (
	"flag"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
)

// property runs a seeded check.
func property(t *testing.T, check func(*rapid.T)) {
	must(t, flag.Set("rapid.seed", "1"))
	must(t, flag.Set("rapid.checks", "2000"))
	rapid.Check(t, check)
}

// rule is a constraint as the reference reads it: plain fields, compared naively.
type rule struct {
	oneOf       []string
	under       string
	most        int
	from        bool
	where       string
	absent, any bool
}

type record struct{ label, value string }

// reference says whether one argument passes, straight from the documented rules.
func reference(name string, r *rule, values []string, records []record) bool {
	if name == "mode" && len(values) == 0 {
		values = []string{"fast"}
	}
	switch {
	case r == nil:
		return name == "note" || len(values) == 0 || name == "mode" && values[0] == "fast"
	case r.any:
		return true
	case len(values) == 0:
		return r.absent || name == "cc"
	}
	for _, v := range values {
		if name == "file" {
			v = path.Clean(v)
		}
		var n int
		_, _ = fmt.Sscan(v, &n)
		ok := slices.Contains(r.oneOf, v) || r.under != "" && strings.HasPrefix(v+"/", r.under+"/") || r.most > 0 && n >= 0 && n <= r.most
		for _, rec := range records {
			ok = ok || r.from && rec.value == v && (r.where == "" || rec.label == r.where)
		}
		if !ok {
			return false
		}
	}
	return true
}

var pools = map[string][]string{
	"to": {"a", "b", "A"}, "cc": {"a", "b"}, "file": {"/d", "/d/x", "/dx", "/d/../e", "/e"},
	"n": {"-1", "0", "5", "6"}, "mode": {"fast", "slow"}, "note": {"hi"},
}

func drawRule(t *rapid.T, name string) (*rule, grants.Bounds) {
	often := func(what string) bool { return rapid.IntRange(0, 3).Draw(t, what) > 0 }
	if !often("mentioned") {
		return nil, grants.Bounds{}
	}
	r := rule{absent: !often("absent"), any: !often("any")}
	if name != "note" {
		r.oneOf = rapid.SliceOfN(rapid.SampledFrom(pools[name]), 0, 3).Draw(t, "one_of")
	}
	c := grants.Bounds{OneOf: canon.Strings(r.oneOf...), Any: r.any}
	switch {
	case name == "file":
		if often("under") {
			r.under, c.Under = "/d", []string{"/d"}
		}
		for i, v := range r.oneOf {
			r.oneOf[i] = path.Clean(v)
		}
	case name == "n" && often("max"):
		r.most, c.Max = 5, &canon.Scalar{Text: "5"}
	case (name == "to" || name == "cc") && often("from"):
		r.from, c.From = true, []string{"find"}
		if !often("everywhere") {
			r.where, c.Where = "red", []string{"Red"}
		}
	}
	r.absent = r.absent || len(r.oneOf) == 0 && r.under == "" && r.most == 0 && !r.from && !r.any
	c.Absent = r.absent
	return &r, c
}

func TestMatchingAgreesWithANaiveReference(t *testing.T) {
	cat := parseCatalog(t, `
tools:
  - {name: find, effect: read, yields: {who: [{path: "$[*].value", by: $.label}]}}
  - name: act
    effect: write
    input_schema: {properties: {to: {}, cc: {}, file: {}, n: {}, note: {}, mode: {default: fast}}}
    arguments: {to: {role: target, kind: who}, cc: {role: target, kind: who, optional: true}, file: {role: target, kind: path},
      n: {role: amount}, mode: {role: option}, note: {role: content}}`)
	ceilings, err := grants.Policy{}.Compile(cat)
	must(t, err)
	ceiling, _ := ceilings.For("")
	outcomes := map[bool]int{}
	property(t, func(t *rapid.T) {
		var records []record
		result := []any{}
		for range rapid.IntRange(0, 3).Draw(t, "records") {
			r := record{rapid.SampledFrom([]string{"red", "blue"}).Draw(t, "label"), rapid.SampledFrom(pools["to"]).Draw(t, "value")}
			records, result = append(records, r), append(result, map[string]any{"label": r.label, "value": r.value})
		}
		draft := grants.Proposed{Tool: "act", Arguments: map[string]grants.Bounds{}}
		arguments, want := map[string]any{}, true
		for _, name := range []string{"to", "cc", "file", "n", "mode", "note"} {
			r, constraint := drawRule(t, name)
			if r != nil {
				draft.Arguments[name] = constraint
			}
			values := rapid.SliceOfN(rapid.SampledFrom(pools[name]), 0, map[bool]int{true: 2, false: 1}[name == "to" || name == "file"]).Draw(t, name)
			if len(values) == 1 {
				arguments[name] = values[0]
			} else if len(values) == 2 {
				arguments[name] = []any{values[0], values[1]}
			}
			want = reference(name, r, values, records) && want
		}
		plan, refused := grants.Admit([]grants.Proposed{draft}, grants.Terms{Catalog: cat, Ceiling: ceiling, Attended: true})
		if len(refused) > 0 {
			t.Fatal(refused)
		}
		held, err := grants.Extract(cat.Tool("find"), grants.Yielding{}, result)
		if len(records) > 0 {
			must(t, err)
		}
		c, err := grants.NewCall(cat, "act", arguments)
		must(t, err)
		if outcomes[want]++; plan[0].Allows(c, held) != want {
			t.Fatalf("%s\n%s with %v: the reference says %v", plan[0].Summary, c.Arguments, records, want)
		}
		asking := grants.Terms{Catalog: cat, Ceiling: ceiling}
		if wider, ok := asking.Widened(c); ok && !wider.Allows(c, nil) || !new(asking.Once(c)).Allows(c, nil) {
			t.Fatalf("an escalation of %s would not allow it", c.Arguments)
		}
	})
	if outcomes[true] < 50 || outcomes[false] < 50 {
		t.Errorf("the cases are one-sided: %v", outcomes)
	}
}

func TestTwoValuesNeverShareAnObject(t *testing.T) {
	valid := regexp.MustCompile(`^tool_resource:[^#:\s]{1,242}$`)
	under := terms(t, "")
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"+", "_", " ", "%20", "%", "#", ":", "/", "é", "\u200b", strings.Repeat("x", 115)}), 1, 4)
	owners := map[string]string{}
	property(t, func(t *rapid.T) {
		value := strings.Join(pieces.Draw(t, "value"), "")
		plan, _ := grants.Admit([]grants.Proposed{{Tool: "get_project", Arguments: map[string]grants.Bounds{"project": {OneOf: canon.Strings(value)}}}}, under)
		object := plan[0].Objects("t")[0]
		if other, taken := owners[object]; taken && other != value || !valid.MatchString(object) {
			t.Fatalf("%q and %q have the object %s", value, other, object)
		}
		owners[object] = value
	})
}
