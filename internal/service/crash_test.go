package service_test

import (
	"context"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
	"github.com/remit/remit/test/remittest"
)

const stepVariable = "CRASH_AT"

// TestMain turns the test binary into a Remit that kills itself at a step.
func TestMain(m *testing.M) {
	step := os.Getenv(stepVariable)
	if step == "" {
		os.Exit(m.Run())
	}
	conf, err := config.Load(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	s, err := service.Open(context.Background(), conf, slog.New(slog.NewTextHandler(os.Stderr, nil)), func(p *broker.Parts) {
		p.Tuples = doomed{p.Tuples, step}
	})
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(s.Run(context.Background()))
}

type doomed struct {
	broker.Tuples
	step string
}

func (d doomed) Write(tuples []grants.Tuple) error { return d.inSteps("write", tuples, d.Tuples.Write) }

func (d doomed) Delete(tuples []grants.Tuple) error {
	return d.inSteps("delete", tuples, d.Tuples.Delete)
}

func (d doomed) inSteps(verb string, tuples []grants.Tuple, do func([]grants.Tuple) error) error {
	count, dies := map[string]int{"before " + verb: 0, "mid " + verb: 1, "after " + verb: len(tuples)}[d.step]
	if !dies || len(tuples) == 0 {
		return do(tuples)
	}
	if err := do(tuples[:count]); err != nil {
		return err
	}
	_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	select {}
}

// crash makes one request of a Remit that dies at a step, or right after its
// reply, and starts another on the same data.
func crash(t *testing.T, r *remittest.Remit, step string, request func(*remittest.Process) error) {
	t.Helper()
	r.Stop()
	cmd := exec.Command(os.Args[0], filepath.Join(r.Dir, "remit.yaml"))
	cmd.Env = append(os.Environ(), stepVariable+"="+step)
	p := remittest.Serve(t, cmd)
	if err := request(p); step == "after the reply" {
		remittest.Must(t, err)
		p.Kill()
	}
	p.Wait()
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGKILL {
		t.Fatalf("it was not killed: %v\n%s", status, p.Log)
	}
	r.Restart(remittest.Options{})
}

const threeTuples = `[{tool: post_message, max_calls: 1, arguments: {channel_id: {one_of: [C0123, C0100]}}}, {tool: search_projects}]`

var post = remittest.Call("", "post_message", `{"channel_id": "C0100"}`)

func TestAKillDuringAGrantLosesNoApproval(t *testing.T) {
	for _, step := range []string{"before write", "mid write", "after write", "after the reply"} {
		t.Run(step, func(t *testing.T) {
			r := remittest.Start(t, remittest.Options{})
			created, waiting := r.Propose(task.Interactive, threeTuples), r.Propose(task.Interactive, threeTuples)
			crash(t, r, step, func(p *remittest.Process) error {
				_, err := p.Client("anne").Decide(t.Context(), created.ApprovalID, task.Verdict{Decision: task.Approve})
				return err
			})
			remittest.Eventually(t, "the task is active", func() bool { return r.Task(created.ID).Status == task.Active })
			if tuples := r.Tuples(created.ID); len(tuples) != 3 {
				t.Fatalf("it has the tuples %v", tuples)
			}
			r.Expect(task.Allow, created, post)
			r.Expect(task.Wait, waiting, post)
			r.Decide(waiting.ApprovalID, task.Verdict{Decision: task.Approve})
			r.Expect(task.Allow, waiting, post)
		})
	}
}

func TestAKillDuringARevocationRevivesNothingAndLeavesNoTuple(t *testing.T) {
	for _, step := range []string{"before delete", "mid delete", "after delete", "after the reply"} {
		t.Run(step, func(t *testing.T) {
			r := remittest.Start(t, remittest.Options{})
			created, other := r.Activate(task.Autonomous, threeTuples), r.Activate(task.Autonomous, threeTuples)
			crash(t, r, step, func(p *remittest.Process) error {
				_, err := p.Client("orchestrator").Revoke(t.Context(), created.ID)
				return err
			})
			r.Expect(task.Deny, created, post)
			r.AwaitNoTuples(created.ID)
			if status := r.Task(created.ID).Status; status != task.Revoked {
				t.Fatalf("the task is %s", status)
			}
			r.Expect(task.Allow, other, post)
		})
	}
}

func TestAKillAfterAnAllowDoesNotRefillTheBudget(t *testing.T) {
	r := remittest.Start(t, remittest.Options{})
	created := r.Activate(task.Autonomous, threeTuples)
	crash(t, r, "after the reply", func(p *remittest.Process) error {
		_, err := p.Client("orchestrator").Check(t.Context(), created.ID, post, 0)
		return err
	})
	r.Expect(task.Deny, created, post)
}
