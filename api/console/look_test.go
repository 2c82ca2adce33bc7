package console_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
)

func TestEveryPageFitsItsScreenAndPassesAxe(t *testing.T) {
	const agents = "policy: {agents: {Assistant: {}, Clerk: {shadow: %t}}}"
	o, tab := startAlone(t, fmt.Sprintf(agents, false)), consoletest.Open(t)
	type screen struct {
		width  int64
		scheme string
	}
	screens := []screen{{360, "light"}, {1100, "dark"}}
	if os.Getenv("REMIT_SCREENSHOTS") != "" {
		screens = append(screens, screen{360, "dark"}, screen{1100, "light"})
	}
	look := func(name, page, text string) {
		t.Helper()
		tab.Visit(o.URL + "/console/" + page)
		tab.Shows(text)
		for _, s := range screens {
			tab.Screen(s.width, 740, s.scheme)
			label := fmt.Sprintf("%s-%d-%s", name, s.width, s.scheme)
			tab.Screenshot(label)
			if consoletest.Eval[bool](tab, "document.documentElement.scrollWidth > innerWidth") {
				t.Errorf("%s scrolls sideways", label)
			}
			if found := tab.Violations(); len(found) > 0 {
				t.Errorf("%s:\n%s", label, strings.Join(found, "\n"))
			}
		}
	}
	look("sign-in", "", "Your token")
	tab.SignIn(o.URL, rt.Token("anne"))
	look("empty", "", "Nothing is waiting")
	look("error", "tasks/t_none", "Not found")
	o.propose()
	created := o.running()
	o.Expect(task.Allow, created, post)
	o.Expect(task.Wait, created, hijack)
	look("inbox", "", "first appeared")
	look("task", "tasks/"+created.ID, "Timeline")

	o.Restart(rt.Options{Config: fmt.Sprintf(agents, true)})
	risky := o.ask("bob", "Assistant", "Tell ops, then clear out the old projects. "+strings.Repeat("long", 120), `
- {tool: post_message, serves: Tell ops, arguments: {channel_id: {name: ops}}}
- {tool: search_projects, serves: the old projects, arguments: {}}
- {tool: delete_project, max_calls: 3, serves: clear out the old projects, arguments: {project: {from: search_projects}}}
- {tool: post_message, arguments: {channel_id: {name: nowhere}}}`)
	clerk := o.ask("bob", "Clerk", "Post the weekly report", plan)
	for hour := range 20 {
		o.Advance(-time.Hour)
		for i := range 2 + hour*7%5 {
			o.Expect(task.Allow, clerk, []task.CheckRequest{read, read, hijack}[i%3])
		}
	}
	o.Advance(20 * time.Hour)
	tab.Visit(o.URL + "/console/")
	tab.Click(".account button")
	tab.Has(".page-sign-in")
	tab.SignIn(o.URL, rt.Token("admin"))
	look("risky", "tasks/"+risky.ID, "Take care")
	look("tasks", "tasks", "weekly report")
	look("overview", "overview", "Would ask")
	look("shadow", "shadow", "Would have asked")
	look("revoke", "revoke?user=anne", "2 live tasks")

	tab.Until(`!document.querySelector("main").append(document.createElement("button"))`)
	if len(tab.Violations()) == 0 {
		t.Error("axe-core passes a button that has no name")
	}
}
