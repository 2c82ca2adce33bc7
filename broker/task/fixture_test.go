package task_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
)

const tools = `
tools:
  - {name: now, effect: read}
  - {name: find, effect: read, arguments: {who: {role: target}}, yields: {email: [$.email]}}
  - {name: mail, effect: write, arguments: {to: {role: target, kind: email}, cc: {role: target, kind: email, optional: true}, body: {role: content}}}
  - {name: edit, effect: write, effect_by: {dry: {"true": read}}, arguments: {file: {role: target}, dry: {role: option}}}
  - {name: patch, effect: write, audience: user, effect_by: {dry: {"true": read}}, arguments: {file: {role: target, kind: path}, dry: {role: option}}}
  - {name: open, effect: read, arguments: {file: {role: target, kind: path}}}
  - {name: inbox, effect: read, arguments: {to: {role: target, kind: email}}}
  - {name: keys, effect: read, sensitive: true, arguments: {to: {role: target, kind: email}}}
  - {name: pay, effect: write, arguments: {amounts: {role: amount}}}`

const mailAnnOnce = `[{tool: mail, max_calls: 1, arguments: {to: {one_of: [ann@acme.test]}}}]`

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

// world is one task with a clock, and stands in for the broker around the state machine. Its OpenFGA confirms everything.
type world struct {
	t     fataler
	task  *task.Task
	rules task.Rules
	now   time.Time
	ids   int
}

func decode[T any](t fataler, text string) (v T) {
	t.Helper()
	doc, err := document.Read("test.yaml", strings.NewReader(text))
	if err == nil {
		err = doc.Decode(&v)
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	return v
}

var office, _ = catalog.FromText("tools.yaml", []byte(tools))

// newWorld creates a task. Its plan waits for approval if it is interactive, and for its tuples otherwise.
func newWorld(t fataler, mode task.Mode, policy, plan string) *world {
	w := &world{t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC),
		task: &task.Task{ID: "t", User: "anne", Mode: mode, Status: task.PendingApproval, TTL: canon.Duration(time.Hour)}}
	w.setPolicy(policy)
	w.must(w.message(plan))
	return w
}

// activeWorld is [newWorld] with the plan approved and written.
func activeWorld(t fataler, mode task.Mode, policy, plan string) *world {
	w := newWorld(t, mode, policy, plan)
	if id := w.task.View().ApprovalID; id != "" {
		w.must(w.verdict(id, task.Approve))
	}
	w.must(w.written())
	return w
}

func (w *world) setPolicy(policy string) {
	ceilings, err := decode[grants.Policy](w.t, policy).Compile(office)
	if err != nil {
		w.t.Fatalf("%v", err)
	}
	ceiling, _ := ceilings.For("")
	w.rules = task.Rules{Catalog: office, Ceiling: ceiling}
}

func (w *world) step(event task.Event) (*task.Change, error) {
	change, err := task.Step(w.task, event, w.now)
	if err == nil {
		w.task = change.Task
	}
	return change, err
}

func (w *world) must(event task.Event) *task.Change {
	w.t.Helper()
	change, err := w.step(event)
	if err != nil {
		w.t.Fatalf("%T: %v", event, err)
	}
	return change
}

func (w *world) newID() string {
	w.ids++
	return fmt.Sprint("a", w.ids)
}

func (w *world) message(plan string) task.Event {
	permissions, refused := grants.Admit(decode[[]grants.Proposed](w.t, plan), w.task.Terms(w.rules))
	_, lifts := w.task.Denials(office)
	return task.Message{Text: "Do it.", Permissions: permissions, Refused: refused, Rules: w.rules, After: len(w.task.Messages), ApprovalID: w.newID(), Lifts: lifts}
}

func (w *world) verdict(id, decision string) task.Decide {
	return task.Decide{ApprovalID: id, Actor: "anne", Verdict: task.Verdict{Decision: decision}, Rules: w.rules}
}

func (w *world) written() task.Event { return task.Written{Grants: len(w.task.Grants)} }

// check prepares a check in full.
func (w *world) check(tool, arguments string) task.Check {
	parsed, _ := canon.Parse([]byte(arguments))
	call, err := grants.NewCall(office, tool, parsed.(map[string]any))
	if err != nil {
		w.t.Fatalf("%v", err)
	}
	facts := w.task.Match(call, w.rules)
	facts.StandingConfirmed, facts.Detail = true, w.task.Misfit(call, w.rules)
	for i := range facts.Matches {
		facts.Matches[i].Confirmed = true
	}
	if forbidden, _ := w.rules.Ceiling.Forbids(call, grants.Environment{}); forbidden != "" {
		facts = task.Facts{Objection: task.CodeForbidden, Detail: forbidden}
	}
	return task.Check{Attempt: task.Attempt{ID: w.newID(), Tool: tool, Arguments: call.Arguments, Hash: call.Hash, Call: call},
		Rules: w.rules, Facts: facts, Runnable: true, Question: w.task.Question(w.newID(), call, w.rules, nil, nil)}
}

func (w *world) mail(to string) task.Check { return w.check("mail", `{"to":"`+to+`"}`) }

func (w *world) result(yields ...grants.Yielded) task.Event {
	return task.Result{Prior: &task.CallRecord{ID: w.newID(), Tool: "find", Allowed: true}, Hash: "h", Yields: yields}
}
