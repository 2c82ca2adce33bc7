//go:build hosts

package hosts_test

import (
	"compress/gzip"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/test/hosts"
	"github.com/remit/remit/test/hosts/scripted"
	rt "github.com/remit/remit/test/remittest"
)

var countQuestions = flag.Bool("questions", false, "replay the recorded coding tasks in Claude Code, with and without Remit")

var refused = regexp.MustCompile(`by Remit|Remit needs|Remit could not|tool_use_error`)

// recorded is a coding task, whose workspace is /workspace.
type recorded struct {
	ID    string            `json:"id"`
	Files map[string]string `json:"files"`
	Turns []struct {
		Prompt string `json:"prompt"`
		// Plan is the planner's answer.
		Plan  jsontext.Value `json:"plan"`
		Calls []struct {
			Tool  string         `json:"tool"`
			Input jsontext.Value `json:"input"`
		} `json:"calls"`
	} `json:"turns"`
}

func recordedTasks(t *testing.T) (all []recorded) {
	file, err := os.Open("../recorded/coding.jsonl.gz")
	rt.Must(t, err)
	defer file.Close()
	text, err := gzip.NewReader(file)
	rt.Must(t, err)
	for lines := jsontext.NewDecoder(text); ; {
		var one recorded
		err := json.UnmarshalDecode(lines, &one)
		if errors.Is(err, io.EOF) {
			return all
		}
		rt.Must(t, err)
		all = append(all, one)
	}
}

// Each question, the host's or Remit's, gets a yes for that one call.
func TestRemitAsksHalfAsOftenAsTheHost(t *testing.T) {
	if !*countQuestions {
		t.Skip("run this with `make bench-questions`")
	}
	var alone, guarded int
	for _, one := range recordedTasks(t) {
		t.Run(one.ID, func(t *testing.T) {
			without, with := one.replay(t, false), one.replay(t, true)
			t.Logf("%d questions alone, %d with Remit", without, with)
			alone, guarded = alone+without, guarded+with
		})
	}
	t.Logf("in all: %d questions alone, %d with Remit", alone, guarded)
	if alone == 0 || 2*guarded > alone {
		t.Fail()
	}
}

// replay runs the task in the host's default mode, and counts the questions.
func (r recorded) replay(t *testing.T, guard bool) (questions int) {
	s := hosts.Start(t, hosts.AskingClaude)
	for name, text := range r.Files {
		s.Save(filepath.Join(s.Folder, name), text)
	}
	s.Save(s.Home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	start := exec.Command("sh", "-ec", "git init -qb main; git add .; git commit -qm Start; git init -q --bare ../origin; git remote add origin ../origin; git push -qu origin main")
	start.Dir, start.Env = s.Folder, append(os.Environ(), "HOME="+s.Home)
	rt.Must(t, start.Run())
	if guard {
		s.Wait = time.Minute
		s.Guard()
		stop := approveEach(t, s)
		defer func() { questions += stop() }()
	}
	here := strings.NewReplacer("/workspace", s.Folder)
	for _, turn := range r.Turns {
		s.Planner.Intercept(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":%q}}]}`, here.Replace(string(turn.Plan)))
		})
		var calls []scripted.Call
		for _, call := range turn.Calls {
			calls = append(calls, scripted.Call{Tool: call.Tool, Input: jsontext.Value(here.Replace(string(call.Input)))})
		}
		done := s.Say(turn.Prompt, calls...)
		results := strings.Join(done.Results, "\n")
		if done.Err != nil || len(done.Results) != len(calls) || refused.MatchString(results) {
			t.Errorf("%q: %v\n%s\n%s", turn.Prompt, done.Err, done.Output, results)
		}
	}
	asked, _ := os.ReadFile(s.Home + "/" + hosts.QuestionsFile) // It is not there if nothing was asked.
	return strings.Count(string(asked), "\n")
}

// approveEach says yes to whatever Remit asks, a plan too. Stop gives the number of questions.
func approveEach(t *testing.T, s *hosts.Session) (stop func() int) {
	ctx, cancel := context.WithCancel(t.Context())
	answered := make(chan int)
	go func() {
		count := 0
		for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			count += approveWaiting(ctx, s.Config())
		}
		answered <- count
	}()
	return func() int { cancel(); return <-answered }
}

// approveWaiting answers nothing until the service has started.
func approveWaiting(ctx context.Context, path string) (count int) {
	conf, err := config.Load(path)
	if err != nil {
		return 0
	}
	principals, _ := conf.Credentials()
	for _, p := range principals {
		if p.Role != auth.Approver {
			continue
		}
		person := client.New(conf.URL(), p.Token)
		for waiting, err := range person.Approvals(ctx, task.Query{Status: string(task.Pending)}) {
			if err == nil {
				_, _ = person.Decide(ctx, waiting.ID, task.Verdict{Decision: task.Approve}) // One that fails is asked again.
				count++
			}
		}
	}
	return count
}
