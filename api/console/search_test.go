package console_test

import (
	"net/http"
	"testing"

	"github.com/remit/remit/broker/task"
)

func TestASearchFindsTargetsAndKeepsItsFilters(t *testing.T) {
	o := start(t, "")
	for _, agent := range []string{"Assistant", "Clerk"} {
		o.Expect(task.Wait, o.ask("anne", agent, "Work of "+agent, plan), hijack)
	}
	o.ask("anne", "Clerk", "Block eve@outsider.example", plan)
	tab := o.tab("admin")
	tab.Visit(o.URL + "/console/tasks?q=EVE@outsider.example")
	tab.Shows("Work of Assistant", "Work of Clerk", "Block eve")
	tab.Visit(o.URL + "/console/tasks?agent=Clerk")
	tab.Click("[name=target]")
	tab.Press("eve@outsider.example\r")
	tab.Until(`location.search.includes("target=eve")`)
	tab.Shows("Work of Clerk")
	tab.Lacks("Work of Assistant", "Block eve")
	tab.Screen(1000, 500, "light")
	tab.Screenshot("search")
}

func TestTheChartsUseTheBrowsersTimeZone(t *testing.T) {
	o := start(t, "")
	o.running()
	o.visitor("admin").get("overview?zone=../nowhere").want(t, http.StatusOK, "in the time of UTC")
	tab := o.tab("admin")
	tab.InZone("Asia/Kathmandu")
	tab.Visit(o.URL + "/console/overview")
	tab.Shows("in the time of Asia/Kat", "1 Allowed")
	tab.Until(`parseInt(document.querySelector(".chart tbody th").textContent) === new Date().getHours()`)
}
