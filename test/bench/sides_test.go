package bench

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/fga"
	rt "github.com/remit/remit/test/remittest"
)

// fivePermissions makes five tuples, which stock writes as objects.
const fivePermissions = `[
	{"tool": "post_message", "arguments": {"channel_id": {"one_of": ["C0123"]}}},
	{"tool": "get_project", "arguments": {"project": {"one_of": ["Website"]}}},
	{"tool": "fetch_page", "max_calls": 3, "arguments": {"url": {"one_of": ["https://acme.com/a"]}}},
	{"tool": "list_issues", "arguments": {"repo": {"one_of": ["web"]}}},
	{"tool": "search_projects"}]`

var objects = []string{"tool_resource:post_message/C0123", "tool_resource:get_project/Website",
	"tool_resource:fetch_page/acme.com/a", "tool_resource:list_issues/web", "tool:search_projects"}

// remit is the binary with some live tasks.
type remit struct {
	*rt.Process
	b     *testing.B
	tasks []created
}

type created struct {
	ID    string `json:"id"`
	Token string `json:"token"`
}

func startRemit(b *testing.B, options rt.Options, tasks int, plan string) *remit {
	serve := exec.Command(rt.Program(b, "remit"), "serve", "--config", rt.Prepare(b, b.TempDir(), options))
	r := &remit{rt.Serve(b, serve), b, make([]created, tasks)}
	each(tasks, func(i int) { r.tasks[i] = r.create("1h", plan) })
	return r
}

// unique stands in a plan for text that no other task has.
const unique = "UNIQUE"

func (r *remit) create(ttl, plan string) created {
	plan = strings.ReplaceAll(plan, unique, strconv.FormatUint(rand.Uint64(), 36))
	body := `{"prompt": "Summarise the Website project and post it", "user": "anne", "mode": "autonomous", "ttl": "` + ttl + `", "permissions": ` + plan + `}`
	return decode[created](r.b, send(r.b, http.MethodPost, r.URL+"/tasks", rt.Token("orchestrator"), body, `"active"`))
}

func (r *remit) check(t created, want task.Answer) {
	send(r.b, http.MethodPost, r.URL+"/tasks/"+t.ID+"/check", t.Token,
		`{"tool": "post_message", "arguments": {"channel_id": "C0123", "text": "The redesign is on track."}}`, `"decision":"`+string(want))
}

// command runs the command line against the service.
func (r *remit) command(args ...string) {
	cmd := exec.Command(r.Cmd.Path, args...)
	cmd.Env = append(os.Environ(), "REMIT_URL="+r.URL, "REMIT_TOKEN="+rt.Token("admin"), "REMIT_CONFIG="+r.Cmd.Args[3])
	rt.Must(r.b, cmd.Run())
}

func (r *remit) checks() load {
	return load{name: "remit", do: func(random *rand.Rand) { r.check(r.tasks[random.IntN(len(r.tasks))], task.Allow) }}
}

// lives counts the deletion of the tuples, which Remit does after its reply.
func (r *remit) lives() load {
	live := func() string {
		t := r.create("1h", fivePermissions)
		send(r.b, http.MethodPost, r.URL+"/tasks/"+t.ID+"/complete", rt.Token("orchestrator"), "", `"completed"`)
		return t.ID
	}
	return load{name: "remit", do: func(*rand.Rand) { live() }, settle: func() { r.awaitCleaned(live()) }}
}

func (r *remit) awaitCleaned(id string) {
	rt.Eventually(r.b, "the task's tuples are deleted", func() bool {
		return strings.Contains(string(send(r.b, http.MethodGet, r.URL+"/tasks/"+id+"/audit", rt.Token("admin"), "", "")), task.TuplesDeleted)
	})
}

// stock is OpenFGA with Remit's model, and the tuples of some tasks.
type stock struct {
	b                 *testing.B
	url, token, model string
	tasks             int
}

func newStock(b *testing.B, url, token string, tasks int) *stock {
	s := &stock{b: b, url: url + "/stores", token: token, tasks: tasks}
	s.url += "/" + decode[map[string]any](b, send(b, http.MethodPost, s.url, token, `{"name": "bench"}`, "id"))["id"].(string)
	reply := send(b, http.MethodPost, s.url+"/authorization-models", s.token, fga.ModelJSON(), "")
	s.model = `"authorization_model_id": "` + decode[map[string]string](b, reply)["authorization_model_id"] + `"`
	for first := 0; first < tasks; first += 20 {
		var ids []string
		for i := range 20 {
			ids = append(ids, fmt.Sprint("t_", first+i))
		}
		s.write(ids...)
	}
	return s
}

func key(id, object string) string {
	return `"user": "task:` + id + `", "relation": "can_call", "object": "` + object + `"`
}

func (s *stock) write(ids ...string) {
	until := time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
	var tuples []string
	for _, id := range ids {
		for _, object := range objects {
			tuples = append(tuples, `{`+key(id, object)+`, "condition": {"name": "expiration", "context": {"expires_at": "`+until+`"}}}`)
		}
	}
	send(s.b, http.MethodPost, s.url+"/write", s.token, `{`+s.model+`, "writes": {"tuple_keys": [`+strings.Join(tuples, ",")+`]}}`, "")
}

func (s *stock) checks() load {
	return load{name: "openfga", do: func(random *rand.Rand) {
		send(s.b, http.MethodPost, s.url+"/check", s.token, `{`+s.model+`, "tuple_key": {`+key(fmt.Sprint("t_", random.IntN(s.tasks)), objects[0])+
			`}, "context": {"current_time": "`+time.Now().UTC().Format(time.RFC3339)+`"}}`, `"allowed":true`)
	}}
}

// lives deletes one tuple a request: on SQLite, five in one are far slower.
func (s *stock) lives() load {
	return load{name: "openfga", do: func(*rand.Rand) {
		id := fmt.Sprint("t_", rand.Uint64())
		s.write(id)
		for _, object := range objects {
			send(s.b, http.MethodPost, s.url+"/write", s.token, `{`+s.model+`, "deletes": {"tuple_keys": [{`+key(id, object)+`}]}}`, "")
		}
	}}
}
