package console_test

import (
	"slices"
	"testing"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
)

func TestACardShowsEachTextOfACallAsItIs(t *testing.T) {
	o := start(t, "")
	created, tab := o.running(), o.tab("anne")
	o.Expect(task.Wait, created, rt.Call("", "write_files",
		`{"files":[{"path":"/srv/a\u00a0b.go","text":"if ok {\n\tsay(\"👩\u200d💻 \u2764\ufe0f 10\u00a0kg\")\n}\u202e"},{"path":"/srv/c.go","text":"package c"}]}`))
	tab.Shows("files[0].text")
	tab.Screenshot("edits")
	got := consoletest.Eval[[]string](tab, `[...document.querySelectorAll(".call dd")].map(dd => dd.innerText)`)
	want := []string{`/srv/a\u00a0b.go`, "if ok {\n\tsay(\"👩\u200d💻 \u2764\ufe0f 10\u00a0kg\")\n}" + `\u202e`, "/srv/c.go", "package c"}
	if !slices.Equal(got, want) {
		t.Errorf("the call is shown as %+q", got)
	}
}
