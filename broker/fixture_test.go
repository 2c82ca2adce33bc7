package broker_test

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	rt "github.com/remit/remit/test/remittest"
)

const (
	postOnce = `[{tool: post_message, max_calls: 1, arguments: {channel_id: {name: "#team-updates"}}}]`
	postMany = `[{tool: post_message, arguments: {channel_id: {name: "#team-updates"}}}]`
	mailLead = `[{tool: get_project, arguments: {project: {one_of: [Website]}}}, {tool: send_email, arguments: {to: {from: get_project}}}]`
)

var (
	post    = rt.Call("", "post_message", `{"channel_id":"C0123","text":"hello"}`)
	read    = rt.Call("", "get_project", `{"project":"Website"}`)
	approve = task.Verdict{Decision: task.Approve}
	refuse  = task.Verdict{Decision: task.Reject, Reason: "not that"}
)

func email(to string) task.CheckRequest {
	return rt.Call("", "send_email", `{"to":"`+to+`","body":"notes"}`)
}

func withID(id string, call task.CheckRequest) task.CheckRequest {
	call.CallID = id
	return call
}

func start(t *testing.T, config string) *rt.Remit {
	t.Parallel()
	return rt.Start(t, rt.Options{Config: config})
}

func report(r *rt.Remit, created task.Created, callID, result string) (task.Receipt, error) {
	return r.Admin.As(created.EnforcerToken).Report(context.Background(), created.ID, task.ResultRequest{CallID: callID, Result: jsontext.Value(result)})
}

func wantStatus(t *testing.T, r *rt.Remit, id string, want task.Status) {
	t.Helper()
	if got := r.Task(id); got.Status != want {
		t.Fatalf("the task is %s (%s), want %s", got.Status, got.Reason, want)
	}
}

func wantReason(t *testing.T, d task.Decision, words string) {
	t.Helper()
	if !strings.Contains(d.Reason, words) {
		t.Fatalf("the reason is %q, want %q in it", d.Reason, words)
	}
}

// flaky is the real OpenFGA behind a connection that a test can cut.
type flaky struct {
	broker.Tuples
	down atomic.Bool
	// beforeWrite and afterCheck, when set, run at those moments.
	beforeWrite, afterCheck func(taskID string)
}

var errCut = errors.New("the connection is cut")

func (f *flaky) options() rt.Options {
	return rt.Options{Adjust: func(parts *broker.Parts) { f.Tuples, parts.Tuples = parts.Tuples, f }}
}

func (f *flaky) Write(tuples []grants.Tuple) error {
	if f.down.Load() {
		return errCut
	}
	if f.beforeWrite != nil && len(tuples) > 0 {
		f.beforeWrite(tuples[0].TaskID())
	}
	return f.Tuples.Write(tuples)
}

func (f *flaky) Delete(tuples []grants.Tuple) error {
	if f.down.Load() {
		return errCut
	}
	return f.Tuples.Delete(tuples)
}

func (f *flaky) Check(ctx context.Context, tuple grants.Tuple, now time.Time) (bool, error) {
	if f.down.Load() {
		return false, errCut
	}
	allowed, err := f.Tuples.Check(ctx, tuple, now)
	if f.afterCheck != nil {
		f.afterCheck(tuple.TaskID())
	}
	return allowed, err
}
