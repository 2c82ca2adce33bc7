package bench

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// BenchmarkStart times a first start on an empty folder, and a command against the service.
func BenchmarkStart(b *testing.B) {
	var starts, commands []float64
	var r *remit
	for range rounds {
		began := time.Now()
		r = startRemit(b, rt.Options{}, 0, "")
		starts, began = append(starts, time.Since(began).Seconds()), time.Now()
		r.command("tasks", "list")
		commands = append(commands, time.Since(began).Seconds())
	}
	time.Sleep(5 * time.Second)
	b.ReportMetric(slices.Sorted(slices.Values(starts))[rounds/2], "start-s")
	b.ReportMetric(slices.Sorted(slices.Values(commands))[rounds/2], "command-s")
	b.ReportMetric(r.megabytes(), "idle-MB")
}

// BenchmarkSoak runs whole tasks, 50 a second, and reports the memory as the minutes pass.
func BenchmarkSoak(b *testing.B) {
	r := startRemit(b, rt.Options{}, 0, "")
	steady := load{do: func(*rand.Rand) {
		next := time.After(20 * time.Millisecond)
		t := r.create("1h", fivePermissions)
		for range 5 {
			r.check(t, task.Allow)
		}
		send(b, http.MethodPost, r.URL+"/tasks/"+t.ID+"/complete", rt.Token("orchestrator"), "", "completed")
		<-next
	}}
	for minute := 2; minute <= 10; minute += 2 {
		steady.run(1, 2*time.Minute)
		b.ReportMetric(r.megabytes(), fmt.Sprintf("MB-at-%02d-min", minute))
	}
}
