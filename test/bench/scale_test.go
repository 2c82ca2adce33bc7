package bench

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func (r *remit) metric(name string) float64 {
	text := send(r.b, http.MethodGet, r.URL+"/metrics", rt.Token("admin"), "", name)
	value, err := strconv.ParseFloat(string(regexp.MustCompile(`(?m)^` + name + ` (\S+)`).FindSubmatch(text)[1]), 64)
	rt.Must(r.b, err)
	return value
}

func (r *remit) megabytes() float64 { return r.metric("process_resident_memory_bytes") / 1e6 }

// sized is a service with, for each unit of size, 10,000 live tasks, 100,000 audit rows and 500 tools.
func sized(b *testing.B, size int, plan string) *remit {
	var tools strings.Builder
	for i := range 500 * size {
		fmt.Fprintf(&tools, "  - {name: get_thing_%d, description: Read a thing., effect: read, arguments: {id: {role: target}}}\n", i)
	}
	r := startRemit(b, rt.Options{Catalog: strings.Replace(rt.Catalog, "tools:\n", "tools:\n"+tools.String(), 1)}, 10_000*size, plan)
	each(80_000*size, func(i int) { r.check(r.tasks[i%len(r.tasks)], task.Allow) })
	return r
}

// widePlan has one grant that lists so many values.
func widePlan(values int) string {
	var listed strings.Builder
	for i := range values - 1 {
		fmt.Fprintf(&listed, `"C9%d", `, i)
	}
	return `[{"tool": "post_message", "arguments": {"channel_id": {"one_of": [` + listed.String() + `"C0123"]}}}]`
}

// sizes is a service of the usual size, and one ten times that. A benchmark's
// "times" is how much slower the larger is.
type sizes struct{ usual, large *remit }

func newSizes(b *testing.B, plan string) sizes {
	s := sizes{sized(b, 1, plan), sized(b, 10, plan)}
	b.Run("memory", func(b *testing.B) {
		b.ReportMetric(s.usual.megabytes(), "usual-MB")
		b.ReportMetric(s.large.megabytes(), "large-MB")
	})
	for _, callers := range []int{16, 1} {
		s.compare(b, fmt.Sprint("check/callers=", callers), callers, round, func(r *remit, t created) { r.check(t, task.Allow) })
	}
	return s
}

func (s sizes) compare(b *testing.B, name string, callers int, length time.Duration, do func(*remit, created)) {
	side := func(name string, r *remit) load {
		return load{name: name, do: func(random *rand.Rand) { do(r, r.tasks[random.IntN(len(r.tasks))]) }}
	}
	b.Run(name, func(b *testing.B) { compareFor(b, length, callers, side("usual", s.usual), side("large", s.large)) })
}

// BenchmarkOwnTargets gives each task targets of its own, so that the larger service cannot keep them all in memory.
func BenchmarkOwnTargets(b *testing.B) {
	newSizes(b, strings.NewReplacer("Website", "Website"+unique, "/a", "/"+unique, `"web"`, `"web`+unique+`"`).Replace(fivePermissions))
}

// BenchmarkScale times each route and command, with one caller.
func BenchmarkScale(b *testing.B) {
	s := newSizes(b, fivePermissions)
	wide := map[*remit]created{s.usual: s.usual.create("1h", widePlan(100)), s.large: s.large.create("1h", widePlan(1000))}
	admin := func(r *remit, t created, method, path, body string) []byte {
		return send(b, method, r.URL+strings.Replace(path, "ID", t.ID, 1), rt.Token("admin"), strings.Replace(body, "ID", t.ID, 1), "")
	}
	measure := func(name string, do func(*remit, created)) { s.compare(b, name, 1, round/6, do) }

	measure("check-wide-grant", func(r *remit, _ created) { r.check(wide[r], task.Allow) })
	for _, path := range []string{"/tasks/ID", "/tasks/ID/tuples", "/tasks/ID/audit", "/tasks?status=active", "/tasks?user=anne&status=revoked",
		"/tasks?user=anne&agent=none", "/tasks?q=zebra", "/approvals", "/audit", "/shadow", "/stats", "/metrics", "/readyz"} {
		measure("GET"+path, func(r *remit, t created) { admin(r, t, http.MethodGet, path, "") })
	}
	measure("list-own", func(r *remit, _ created) {
		send(b, http.MethodGet, r.URL+"/tasks?status=revoked", rt.Token("orchestrator"), "", "")
	})
	measure("authzen", func(r *remit, t created) {
		admin(r, t, http.MethodPost, "/access/v1/evaluation",
			`{"subject": {"type": "task", "id": "ID"}, "action": {"name": "can_call"}, "resource": {"type": "tool", "id": "search_projects"}}`)
	})
	measure("check-and-result", func(r *remit, t created) {
		d := decode[task.Decision](b, admin(r, t, http.MethodPost, "/tasks/ID/check", `{"tool": "search_projects"}`))
		admin(r, t, http.MethodPost, "/tasks/ID/results", `{"call_id": "`+d.CallID+`", "result": [{"name": "`+d.CallID+`"}]}`)
	})
	measure("create-approve-revoke", func(r *remit, _ created) {
		t := decode[task.View](b, send(b, http.MethodPost, r.URL+"/tasks", rt.Token("orchestrator"), `{"prompt": "Post.", "user": "bob", "permissions": `+fivePermissions+`}`, ""))
		send(b, http.MethodPost, r.URL+"/approvals/"+t.ApprovalID+"/decision", rt.Token("bob"), `{"decision": "approve"}`, "approved")
		send(b, http.MethodPost, r.URL+"/revocations", rt.Token("admin"), `{"user": "bob"}`, `"revoked":1`)
	})
	measure("create", func(r *remit, _ created) { r.create("1h", fivePermissions) })

	for _, command := range []string{"tasks list", "tasks show ID", "tasks audit ID", "tasks check ID search_projects", "approvals list",
		"audit shadow", "audit export", "catalog check", "backup FOLDER"} {
		measure("remit "+command, func(r *remit, t created) {
			folder := b.TempDir()
			defer os.RemoveAll(folder)
			r.command(strings.Fields(strings.NewReplacer("ID", t.ID, "FOLDER", folder).Replace(command))...)
		})
	}
	measure("restart", func(r *remit, t created) {
		r.Kill()
		r.Process = rt.Serve(b, exec.Command(r.Cmd.Path, r.Cmd.Args[1:]...))
		r.check(t, task.Allow)
	})
}
