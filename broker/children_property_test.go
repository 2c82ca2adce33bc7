package broker_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// randomPlan picks among permissions with budgets, yields, looking around and ways out.
func randomPlan(random *rand.Rand) string {
	var plan []string
	for _, permission := range []string{
		`get_project, arguments: {project: {one_of: [Website]}}`,
		`get_project, explore: true, arguments: {project: {any: true}}`,
		`post_message, arguments: {channel_id: {one_of: [C0123]}}`,
		`post_message, arguments: {channel_id: {one_of: [C0123, C0100]}}`,
		`send_email, arguments: {to: {from: get_project}}`,
		`send_email, arguments: {to: {one_of: [payroll@acme.test]}}`,
	} {
		if random.IntN(3) > 0 {
			plan = append(plan, "{tool: "+permission+[]string{"", ", max_calls: 1", ", max_calls: 3"}[random.IntN(3)]+"}")
		}
	}
	return "[" + strings.Join(plan, ", ") + "]"
}

// Each task of a random family has a twin: a task with the same plan and no family, which makes every call that
// the task or one of its descendants was allowed. The root's twin also gets the results, and must allow each call.
// A lower task's twin must allow each call that draws on no yield and no mark, since those are the root's.
func TestWhateverAChildIsAllowedItsAncestorsWouldHaveBeen(t *testing.T) {
	r, ctx := start(t, denyOffPlan), t.Context()
	calls := []task.CheckRequest{read, look("Payroll"), post, rt.Call("", "post_message", `{"channel_id":"C0100"}`),
		email("website@acme.test"), email("payroll@acme.test")}
	results := []string{`{"lead":{"email":"website@acme.test"}}`, `{"lead":{"email":"payroll@acme.test"}}`}
	type member struct {
		task.Created
		// twins are those of its line, from the root down.
		twins []task.Created
	}
	answers := map[task.Code]int{}
	for seed := range uint64(16) {
		random := rand.New(rand.NewPCG(seed, 14))
		mode, plan := []task.Mode{task.Autonomous, task.Interactive}[seed%2], randomPlan(random)
		family := []member{{r.Activate(mode, plan), []task.Created{r.Activate(mode, plan)}}}
		for range 4 {
			parent, plan := family[random.IntN(len(family))], randomPlan(random)
			twins := append([]task.Created{}, parent.twins...)
			family = append(family, member{r.Child(parent.Created, plan), append(twins, r.Activate(task.Autonomous, plan))})
		}
		for step := range 25 {
			caller, which := family[random.IntN(len(family))], random.IntN(len(calls))
			call := withID(fmt.Sprint(step), calls[which])
			d, err := r.Admin.As(caller.Token).Check(ctx, caller.ID, call, 0)
			rt.Must(t, err)
			if answers[d.Code]++; d.Decision != task.Allow {
				continue
			}
			twins := caller.twins[:1]
			if call.Tool == "post_message" {
				twins = caller.twins
			}
			for depth, twin := range twins {
				alone, err := r.Admin.As(twin.Token).Check(ctx, twin.ID, call, 0)
				if rt.Must(t, err); alone.Decision != task.Allow {
					t.Fatalf("seed %d, step %d: %s was allowed, but not at depth %d alone: %s", seed, step, call.Arguments, depth, alone.Reason)
				}
			}
			if which < len(results) {
				for _, reader := range []task.Created{caller.Created, twins[0]} {
					_, err := report(r, reader, call.CallID, results[which])
					rt.Must(t, err)
				}
			}
		}
	}
	for _, code := range []task.Code{task.CodePermitted, task.CodeOffPlan, task.CodeOverBudget, task.CodeMarked, task.CodeWouldMark} {
		if answers[code] == 0 {
			t.Errorf("no call got %s, so the run proves too little: %v", code, answers)
		}
	}
}
