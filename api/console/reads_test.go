package console_test

import (
	"testing"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestReadsFoldAndTheWayOutShowsWhatWasRead(t *testing.T) {
	o := start(t, "")
	created := o.ask("anne", "", "Post the news", `[{tool: get_project, arguments: {project: {one_of: [Website]}}},
 {tool: list_issues, arguments: {repo: {one_of: [web]}}}, {tool: get_project, explore: true, arguments: {project: {any: true}}},
 {tool: post_message, max_calls: 1, arguments: {channel_id: {name: "#team-updates"}}}]`)
	tab := o.tab("anne")
	tab.Shows("Read in catalog: project Website; repo web. Look around in the rest. 3 permissions")
	tab.Click(".fold summary")
	tab.Click("[name=keep][value=p2]")
	tab.Click(approve)
	tab.Shows("Approved 3 of 4.")

	o.Expect(task.Allow, created, rt.Call("", "get_project", `{"project":"<b>Payroll"}`))
	o.Expect(task.Wait, created, post)
	tab.Shows("Without being asked to, it has read", `get_project, with project "<b>Payroll".`)
	tab.Click(`[value="approve task"]`)
	tab.Shows("Nothing is waiting")
	o.Expect(task.Allow, created, post)
}

func TestAWholeSiteCanBeAllowed(t *testing.T) {
	o := start(t, "")
	created, tab := o.Activate(task.Interactive, `[]`), o.tab("anne")
	o.Expect(task.Wait, created, rt.Call("", "fetch_page", `{"url":"https://docs.test/a"}`))
	tab.Click(`[value="approve place"]`)
	tab.Shows("Nothing is waiting")
	o.Expect(task.Allow, created, rt.Call("", "fetch_page", `{"url":"https://docs.test/b"}`))
}
