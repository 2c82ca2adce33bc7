package grants_test

import (
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var office *catalog.Catalog

func TestMain(m *testing.M) {
	var err error
	if office, err = catalog.Load("../test/remittest/catalog.yaml"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func fromYAML[T any](t fataler, text string) (v T) {
	t.Helper()
	doc, err := document.Read("test.yaml", strings.NewReader(text))
	must(t, err)
	must(t, doc.Decode(&v))
	return v
}

func parseCatalog(t fataler, text string) *catalog.Catalog {
	t.Helper()
	doc, err := document.Read("test.yaml", strings.NewReader(text))
	must(t, err)
	file, err := catalog.Parse(doc)
	must(t, err)
	cat, err := catalog.New(file)
	must(t, err)
	return cat
}

func terms(t fataler, policy string) grants.Terms {
	t.Helper()
	return grants.Terms{Catalog: office, Ceiling: ceilingOf(t, office, policy), Attended: true}
}

// admitted gives one permission, written in YAML, as a task would hold it.
func admitted(t fataler, text string) grants.Permission {
	t.Helper()
	plan, refused := grants.Admit([]grants.Proposed{fromYAML[grants.Proposed](t, text)}, terms(t, ""))
	if len(plan) != 1 || len(refused) > 0 {
		t.Fatal(text, refused)
	}
	return plan[0]
}

func parse(t fataler, text string) any {
	t.Helper()
	v, err := canon.Parse([]byte(text))
	must(t, err)
	return v
}

func call(t fataler, tool, arguments string) *grants.Call {
	t.Helper()
	return callOf(t, office, tool, arguments)
}

func yields(t fataler, c *grants.Call, result string) []grants.Yielded {
	t.Helper()
	out, err := grants.Extract(c.Tool, c.Yielding(nil), parse(t, result))
	must(t, err)
	return out
}

func ceilingOf(t fataler, cat *catalog.Catalog, policy string) *grants.Ceiling {
	t.Helper()
	ceilings, err := fromYAML[grants.Policy](t, policy).Compile(cat)
	must(t, err)
	ceiling, _ := ceilings.For("")
	return ceiling
}

func callOf(t fataler, cat *catalog.Catalog, tool, arguments string) *grants.Call {
	t.Helper()
	c, err := grants.NewCall(cat, tool, parse(t, arguments).(map[string]any))
	must(t, err)
	return c
}

// forbids takes a call that cannot be judged for a forbidden one, as the broker does.
func forbids(t fataler, ceiling *grants.Ceiling, c *grants.Call, env grants.Environment) bool {
	t.Helper()
	c.Inspect(env)
	why, err := ceiling.Forbids(c, env)
	return why != "" || err != nil
}
