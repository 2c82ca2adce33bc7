package hook_test

import (
	"fmt"
	"testing"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestACallThatNeedsAReviewNeverGoesToTheHostsOwnPrompt(t *testing.T) {
	a := start(t, "", "policy: {reviews: [{tools: [host_edit_files, host_fetch_page], by: [bob]}]}")
	a.onTerminal = true
	a.prompt("Fix it", edits)
	agree := func() {
		_, err := a.Bob.Decide(t.Context(), a.waiting()[0].ID, task.Verdict{Decision: task.Approve})
		rt.Must(t, err)
	}

	a.expect("Pending", a.write("main.go"))
	agree()
	a.expect("allow", a.write("main.go"))

	// Off the plan it is the user's turn first, and their yes in the host would run the call.
	page := fetch("https://example.com/")
	a.expect("Pending", page)
	a.approveLatest(task.ScopeOnce)
	a.expect("Pending", page)
	agree()
	a.expect("allow", page)

	// Past the limit on questions, other calls still go to the host.
	for i := range task.MaxPending {
		a.expect("Pending", fetch(fmt.Sprint("https://example.com/", i)))
	}
	a.expect("Denied", fetch("https://example.com/more"))
	a.expect("ask", a.read("../taxes/2026.txt"))
}
