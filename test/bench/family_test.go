package bench

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// BenchmarkFamilies times checks at several depths, and another task's checks while a family of a thousand ends.
func BenchmarkFamilies(b *testing.B) {
	const plan = `[{tool: post_message, max_calls: 1000000, arguments: {channel_id: {one_of: [C0123]}}}]`
	r := rt.Start(b, rt.Options{})
	check := func(t task.Created) time.Duration {
		began := time.Now()
		r.Expect(task.Allow, t, rt.Call("", "post_message", `{"channel_id":"C0123"}`))
		return time.Since(began)
	}
	report := func(what string, took []time.Duration) {
		slices.Sort(took)
		b.Logf("%s: median %s, p99 %s, of %d checks", what, took[len(took)/2], took[len(took)*99/100], len(took))
	}
	timeChecks := func(what string, t task.Created) {
		took := make([]time.Duration, 500)
		for i := range took {
			took[i] = check(t)
		}
		report(what, took)
	}
	alone, root := r.Activate(task.Autonomous, plan), r.Activate(task.Autonomous, plan)
	timeChecks("no family", alone)
	deepest := r.Child(root, plan)
	timeChecks("a child", deepest)
	for range 9 {
		deepest = r.Child(deepest, plan)
	}
	timeChecks("ten deep", deepest)
	var last task.Created
	for range 1000 {
		last = r.Child(root, plan)
	}
	timeChecks("one of a thousand children", last)

	var cleaned atomic.Bool
	var ending sync.WaitGroup
	ending.Go(func() {
		defer cleaned.Store(true)
		began := time.Now()
		_, err := r.Orchestrator.Revoke(b.Context(), root.ID)
		rt.Must(b, err)
		b.Logf("revoking the root took %s", time.Since(began))
		rt.Eventually(b, "only the other task has tuples", func() bool {
			open, _, err := r.Parts.Store.Backlog(b.Context())
			return err == nil && open == 1
		})
		b.Logf("the family's tuples were gone after %s", time.Since(began))
	})
	took := []time.Duration{check(alone)}
	for !cleaned.Load() {
		took = append(took, check(alone))
	}
	ending.Wait()
	report("no family, meanwhile", took)
}
