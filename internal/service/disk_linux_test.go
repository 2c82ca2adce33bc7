package service_test

import (
	"net/http"
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// The disk is filled by a limit on the size of the process's files, which needs no root.
func TestAFullDiskGives503AndLosesNothingAcknowledged(t *testing.T) {
	t.Parallel()
	p, first := serve(t, rt.Options{})
	room := func(bytes uint64) {
		rt.Must(t, unix.Prlimit(p.Cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	api, acknowledged := p.Client("orchestrator"), map[string]task.Status{}
	live := func() error {
		created, err := api.Create(t.Context(), task.Request{Prompt: "Go.", User: "anne", Mode: task.Autonomous, Permissions: rt.Plan(t, threeTuples)}, "")
		if err == nil {
			acknowledged[created.ID] = task.Active
		}
		if err == nil && len(acknowledged)%2 == 0 {
			if _, err = api.Revoke(t.Context(), created.ID); err == nil {
				acknowledged[created.ID] = task.Revoked
			}
		}
		return err
	}
	room(3 << 20)
	var err error
	for tries := 0; err == nil && tries < 1000; tries++ {
		err = live()
	}
	rt.Refused(t, err, http.StatusServiceUnavailable, "unavailable")
	room(1)
	_, err = api.Check(t.Context(), first.ID, post, 0)
	rt.Refused(t, err, http.StatusServiceUnavailable, "the database")
	rt.Refused(t, api.Ready(t.Context()), http.StatusServiceUnavailable, "the database")

	room(unix.RLIM_INFINITY)
	rt.Must(t, live())
	p.Kill()
	api = rt.Serve(t, exec.Command(p.Cmd.Path, p.Cmd.Args[1:]...)).Client("orchestrator")
	acknowledged[first.ID] = task.Active // Its one call was not spent.
	for id, status := range acknowledged {
		d, err := api.Check(t.Context(), id, post, 0)
		if err != nil || (d.Decision == task.Allow) != (status == task.Active) {
			t.Errorf("a task that was %s gets %+v, %v", status, d, err)
		}
	}
}
