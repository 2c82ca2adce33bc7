package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
	"github.com/remit/remit/test/upstreamtest"
)

func TestAValueThatServersReadInTwoWaysPassesOnlyWhereItIsRewritten(t *testing.T) {
	// A server that does not validate would take null in place of the option's default.
	withOption := strings.Replace(upstreamtest.Catalog, "text: {role: content}", "text: {role: option}", 1)
	for _, w := range waysIn {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			server := upstreamtest.Start(t, upstreamtest.JSON)
			s := site{rt.Start(t, rt.Options{Catalog: server.Upstream("") + withOption}), t, server}
			decide, created := w.open(s), s.Activate(task.Autonomous, sendToAnn)
			want := task.Deny
			if w.name == "check" || w.name == "gateway" {
				want = task.Allow
			}
			if got := decide(created, "send", `{"to":"ann@acme.com","text":null}`); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			if got := decide(created, "send", `{"to":"ann@acme.com"}`); got != task.Allow {
				t.Errorf("the corrected call got %s", got)
			}
			if calls := fmt.Sprint(server.Calls()); strings.Contains(calls, "null") {
				t.Errorf("the server ran %s", calls)
			}
		})
	}
}
