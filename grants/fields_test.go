package grants_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
)

func fieldsOf(t *testing.T, tool, arguments string) []grants.Field {
	c := call(t, tool, arguments)
	return grants.Fields(c.Arguments, grants.PermissionView(terms(t, "").Once(c)))
}

func TestEachTextOfACallIsShownAsItIsAndATargetHidesNothing(t *testing.T) {
	got := fieldsOf(t, "write_files", `{"files":[{"path":"/a\u00a0b","text":"one\u00a0\n\ttwo\u202e"},{"path":"/c","text":" "}]}`)
	want := []grants.Field{{Name: "files[0].path", Text: `/a\u00a0b`, Verbatim: true}, {Name: "files[0].text", Text: "one\u00a0\n\ttwo" + `\u202e`, Verbatim: true},
		{Name: "files[1].path", Text: "/c", Verbatim: true}, {Name: "files[1].text", Text: `" "`}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAVeryLongListTakesOneField(t *testing.T) {
	got := fieldsOf(t, "write_files", `{"files":[`+strings.Repeat(`{"path":"/a"},`, 100)+`{"path":"/last"}]}`)
	if len(got) != 1 || !strings.Contains(got[0].Text, "\n    \"path\": \"/last\"\n") {
		t.Errorf("got %+v", got)
	}
}
