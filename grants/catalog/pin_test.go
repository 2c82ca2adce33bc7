package catalog_test

import (
	"strings"
	"testing"
)

const (
	paintSchema = `{"type":"object","required":["wall","colour"],"properties":{"colour":{"enum":["red","blue"]},` +
		`"wall":{"anyOf":[{"type":["string","null"]},{"enum":[2,1]}]},"coats":{"default":[2,1],"prefixItems":[{"type":"string"},{}]}}}`
	// releasedPin is what 0.1.0 wrote for the tool.
	releasedPin = "sha256:a19141287d575327ec9d49793a8d6ffc"
)

func TestOnlyAnOrderThatMeansSomethingIsDrift(t *testing.T) {
	listed := func(schema string) string { return `[{"name":"paint","inputSchema":` + schema + `}]` }
	for _, pin := range []string{listing(t, listed(paintSchema)).Tools[0].Pin(), releasedPin} {
		f := file(t, `tools: [{name: paint, effect: write, arguments: {wall: {role: target}, colour: {role: option}}, pin: "`+pin+`", input_schema: `+paintSchema+`}]`)
		for _, c := range []struct {
			from, to string
			drifts   bool
		}{
			{``, ``, false},
			{`"red","blue"`, `"blue","red"`, false},
			{`"wall","colour"`, `"colour","wall"`, false},
			{`{"type":["string","null"]},{"enum":[2,1]}`, `{"enum":[1,2]},{"type":["null","string"]}`, false},
			{`"red","blue"`, `"blue","red","green"`, true},
			{`"default":[2,1]`, `"default":[1,2]`, true},
			{`{"type":"string"},{}`, `{},{"type":"string"}`, true},
		} {
			changes := f.Compare(listing(t, listed(strings.Replace(paintSchema, c.from, c.to, 1))))
			if (len(changes) > 0) != c.drifts {
				t.Errorf("%s for %s under %s: got %v", c.to, c.from, pin, changes)
			}
		}
	}
}

func TestBranchesKeepTheirOrderWhereAReferencePicksOne(t *testing.T) {
	pin := func(branches string) string {
		return listing(t, `[{"name":"a","inputSchema":{"properties":{"a":{"anyOf":[`+branches+`]},"b":{"$ref":"#/properties/a/anyOf/0"}}}}]`).Tools[0].Pin()
	}
	if pin(`{"type":"string"},{}`) == pin(`{},{"type":"string"}`) {
		t.Error("b has another type under the same pin")
	}
}
