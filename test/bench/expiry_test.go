package bench

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

const (
	expiring       = 100_000
	twoPermissions = `[{"tool": "post_message", "arguments": {"channel_id": {"one_of": ["C0123"]}}}, {"tool": "search_projects"}]`
)

func BenchmarkExpiry(b *testing.B) { expire(b, rt.Options{}) }

func BenchmarkPostgresExpiry(b *testing.B) { expire(b, onPostgres(b, true)) }

// expire has many tasks end at one instant, while one caller goes on checking others.
func expire(b *testing.B, options rt.Options) {
	const others = 3000
	began := time.Now()
	r := startRemit(b, options, others, twoPermissions)
	// The instant leaves time to create them all, at two thirds of the pace so far.
	instant, doomed := time.Now().Add(time.Since(began)*expiring/others*3/2), make([]created, expiring)
	each(expiring, func(i int) { doomed[i] = r.create(time.Until(instant).String(), twoPermissions) })
	time.Sleep(time.Until(instant) + 250*time.Millisecond) // A task's life starts a moment after its request.

	denials := load{name: "denied", do: func(random *rand.Rand) { r.check(doomed[random.IntN(expiring)], task.Deny) }}
	denials.run(4, time.Second)
	checks := r.checks()
	for r.metric("remit_open_tasks") > others {
		if checks.run(1, time.Second); time.Since(instant) > 10*time.Minute {
			b.Fatal("the clean-up does not end")
		}
	}
	b.ReportMetric(time.Since(instant).Seconds(), "clean-up-s")
	b.ReportMetric(float64(len(denials.times)), "denied-in-first-second")
	checks.report(b)
}
