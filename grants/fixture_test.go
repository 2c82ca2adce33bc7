package grants_test

import (
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/document"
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
	if office, err = catalog.Load("../cmd/remit/remittest/catalog.yaml"); err != nil {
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
	ceilings, err := fromYAML[grants.Policy](t, policy).Compile(office)
	must(t, err)
	ceiling, _ := ceilings.For("")
	return grants.Terms{Catalog: office, Ceiling: ceiling, Attended: true,
		Find: func(kind *catalog.Kind, name string) ([]catalog.Entry, error) {
			return grants.Context{}.Find(kind, name), nil
		}}
}

// admitted gives one permission, written in YAML, as a task would hold it.
func admitted(t fataler, text string) grants.Permission {
	t.Helper()
	plan, refused := grants.Admit([]grants.Permission{fromYAML[grants.Permission](t, text)}, terms(t, ""))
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
	c, err := grants.NewCall(office, tool, parse(t, arguments).(map[string]any))
	must(t, err)
	return c
}

func yields(t fataler, c *grants.Call, result string, plan ...grants.Permission) []grants.Yielded {
	t.Helper()
	out, err := grants.Extract(c.Tool, c.ResultScope(), parse(t, result), plan)
	must(t, err)
	return out
}
