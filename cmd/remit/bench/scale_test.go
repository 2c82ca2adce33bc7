package bench

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/cmd/remit/remittest"
)

func (r *remit) metric(name string) float64 {
	text := send(r.b, http.MethodGet, r.URL+"/metrics", rt.Token("admin"), "", name)
	value, err := strconv.ParseFloat(string(regexp.MustCompile(`(?m)^` + name + ` (\S+)`).FindSubmatch(text)[1]), 64)
	rt.Must(r.b, err)
	return value
}

func (r *remit) megabytes() float64 { return r.metric("process_resident_memory_bytes") / 1e6 }

// sized is a service with, for each unit of size, 10,000 live tasks, 100,000 audit
// rows and 500 tools, and one task whose grant lists 100 values.
func sized(b *testing.B, size int) (r *remit, wide created) {
	var tools strings.Builder
	for i := range 500 * size {
		fmt.Fprintf(&tools, "  - {name: get_thing_%d, description: Read a thing., effect: read, arguments: {id: {role: target}}}\n", i)
	}
	r = startRemit(b, rt.Options{Catalog: strings.Replace(rt.Catalog, "tools:\n", "tools:\n"+tools.String(), 1)}, 10_000*size, fivePermissions)
	each(80_000*size, func(i int) { r.check(r.tasks[i%len(r.tasks)], task.Allow) })
	var values strings.Builder
	for i := range 100*size - 1 {
		fmt.Fprintf(&values, `"C9%d", `, i)
	}
	return r, r.create("1h", `[{"tool": "post_message", "arguments": {"channel_id": {"one_of": [`+values.String()+`"C0123"]}}}]`)
}

// BenchmarkScale compares the usual size with ten times that. Its "times" is how much slower the larger is.
func BenchmarkScale(b *testing.B) {
	usual, usualWide := sized(b, 1)
	large, largeWide := sized(b, 10)
	b.Run("memory", func(b *testing.B) {
		b.ReportMetric(usual.megabytes(), "usual-MB")
		b.ReportMetric(large.megabytes(), "large-MB")
	})
	wide := map[*remit]created{usual: usualWide, large: largeWide}
	get := func(path string) func(*remit, created) {
		return func(r *remit, t created) {
			send(b, http.MethodGet, r.URL+strings.Replace(path, "ID", t.ID, 1), rt.Token("admin"), "", "")
		}
	}
	for _, c := range []struct {
		name    string
		callers int
		do      func(*remit, created)
	}{
		{"check", 16, func(r *remit, t created) { r.check(t, task.Allow) }},
		{"check", 1, func(r *remit, t created) { r.check(t, task.Allow) }},
		{"check-wide-grant", 1, func(r *remit, _ created) { r.check(wide[r], task.Allow) }},
		{"create", 1, func(r *remit, _ created) { r.create("1h", fivePermissions) }},
		{"task", 1, get("/tasks/ID")}, {"tuples", 1, get("/tasks/ID/tuples")}, {"audit", 1, get("/tasks/ID/audit")},
		{"list", 1, get("/tasks?status=active")}, {"list-none", 1, get("/tasks?user=anne&status=revoked")}, {"search-none", 1, get("/tasks?q=zebra")},
		{"approvals", 1, get("/approvals")}, {"export", 1, get("/audit")}, {"stats", 1, get("/stats")}, {"metrics", 1, get("/metrics")},
	} {
		side := func(name string, r *remit) load {
			return load{name: name, do: func(random *rand.Rand) { c.do(r, r.tasks[random.IntN(len(r.tasks))]) }}
		}
		b.Run(fmt.Sprint(c.name, "/callers=", c.callers), func(b *testing.B) {
			compareFor(b, round/6, c.callers, side("usual", usual), side("large", large))
		})
	}
}

// BenchmarkStart times a first start on an empty folder, and a command against the service.
func BenchmarkStart(b *testing.B) {
	var starts, commands []float64
	var r *remit
	for range rounds {
		began := time.Now()
		r = startRemit(b, rt.Options{}, 0, "")
		starts, began = append(starts, time.Since(began).Seconds()), time.Now()
		rt.Must(b, exec.Command(r.Cmd.Path, "tasks", "list", "--url", r.URL, "--token", rt.Token("admin")).Run())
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
