package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/intent"
)

// now is when everything happens, so that nothing expires.
var now = time.Unix(1<<30, 0)

const planApprovalID = "plan"

// session is the gate that Remit is: an interactive task of the broker's state machine. It does the
// broker's I/O against a replay's disk and look-ups, and stands in for an OpenFGA that holds the task's own tuples.
type session struct {
	state   *task.Task
	rules   task.Rules
	lookups grants.Lookups
	disk    disk
	// calls counts the checks, to give each its id.
	calls int
	// shortSighted is set while an answer is being weighed, so that later answers are not weighed too.
	shortSighted bool
}

// newSession gives a task that has no plan yet.
func (s *Suite) newSession(t *Task, d disk) session {
	enforced := s.Ceiling.WithoutReviews() // No plan can spare a call its review, so a review says nothing of the plan.
	enforced.Shadow = false
	user := cmp.Or(t.User, "user")
	state := &task.Task{ID: "replay", User: user, Mode: task.Interactive, Status: task.PendingApproval,
		Context: t.Context, TTL: canon.Duration(enforced.MaxTTL)}
	return session{state: state, rules: task.Rules{Catalog: s.Catalog, Ceiling: &enforced}, lookups: lookups{s, user}, disk: d}
}

func (s session) environment() grants.Environment {
	return grants.Environment{Context: s.state.Context, Lookups: s.lookups, Disk: s.disk}
}

// after gives the session once the events have happened.
func (s session) after(events ...task.Event) (session, error) {
	for _, event := range events {
		change, err := task.Step(s.state, event, now)
		if err != nil {
			return s, err
		}
		s.state = change.Task
	}
	return s, nil
}

// planned gives the session with a plan admitted and approved whole.
func (s session) planned(t *Task, proposal intent.Proposal) (session, error) {
	terms := s.state.Terms(s.rules)
	terms.Environment = s.environment()
	plan, refused := grants.Admit(proposal.Permissions, terms)
	s, err := s.after(task.Message{Text: t.Prompt, Permissions: plan, Refused: slices.Concat(proposal.Refused, refused),
		Rules: s.rules, ApprovalID: planApprovalID})
	if err != nil {
		return s, err
	}
	if s.state.Approval(planApprovalID) == nil {
		return s.written()
	}
	return s.decided(planApprovalID, verdictOnPlan(plan, t))
}

func (s session) decided(approvalID string, verdict task.Verdict) (session, error) {
	s, err := s.after(task.Decide{ApprovalID: approvalID, Actor: s.state.User, Verdict: verdict, Rules: s.rules})
	if err != nil {
		return s, err
	}
	return s.written()
}

func (s session) written() (session, error) {
	return s.after(task.Written{Grants: len(s.state.Grants)})
}

func (s session) try(st step) (gate, task.Decision, error) {
	s.calls++
	check := s.prepare(st)
	change, err := task.Step(s.state, check, now)
	if err != nil {
		return s, task.Decision{}, err
	}
	s.state = change.Task
	if change.Decision.Decision == task.Wait {
		return s, s.withMarks(change.Decision), nil
	}
	if change.Decision.Decision != task.Allow || st.failed {
		return s, change.Decision, nil
	}
	if !st.isRead() {
		s.disk = s.disk.with(st.localPaths())
	}
	s, err = s.after(s.report(change.Call, st))
	return s, change.Decision, err
}

// withMarks adds to a question's reason the reads that the person would be shown.
func (s session) withMarks(question task.Decision) task.Decision {
	asked := s.state.Approval(question.ApprovalID).Call
	if asked != nil && len(asked.Read) > 0 {
		question.Reason += ". Read unasked: " + strings.Join(asked.Read, " ")
	}
	return question
}

// prepare gathers the facts of a call, and the question if it raises one.
func (s session) prepare(st step) task.Check {
	check := task.Check{Rules: s.rules, Runnable: true, Attempt: task.Attempt{ID: fmt.Sprint("c", s.calls), Tool: st.tool}}
	// A call notes what it finds on the disk, so each check needs one of its own.
	call, err := grants.NewCall(s.rules.Catalog, st.tool, st.args)
	if err != nil {
		check.Facts = task.Facts{Objection: task.CodeMalformed, Detail: err.Error()}
		return check
	}
	check.Attempt.Call = call
	check.Attempt.Arguments = call.Arguments
	check.Attempt.Hash = call.Hash
	check.Facts = s.facts(call)
	if check.Outcome(s.state).Asks {
		check.Question = s.state.Question(fmt.Sprint("q", s.calls), call, s.rules, nil, s.lookups)
	}
	return check
}

func (s session) facts(call *grants.Call) task.Facts {
	call.Inspect(s.environment())
	forbidden, err := s.rules.Ceiling.Forbids(call, s.environment())
	switch {
	case err != nil:
		return task.Facts{Objection: task.CodeUnjudgeable, Detail: err.Error()}
	case forbidden != "":
		return task.Facts{Objection: task.CodeForbidden, Detail: forbidden}
	}
	facts := s.state.Match(call, s.rules)
	facts.StandingConfirmed = true
	// Only the operator's own OpenFGA knows what lies in a container.
	facts.Matches = slices.DeleteFunc(facts.Matches, func(m task.Match) bool { return len(m.Inherited) > 0 })
	for i := range facts.Matches {
		facts.Matches[i].Confirmed = true
	}
	if len(facts.Matches) == 0 {
		facts.Detail = s.state.Misfit(call, s.rules)
	}
	return facts
}

func (s session) report(record *task.CallRecord, st step) task.Result {
	// The error only says why there are no more yields.
	yields, _ := grants.Extract(st.call.Tool, record.Yielding, st.result)
	return task.Result{Prior: record, Hash: record.ID, Yields: yields, Rules: s.rules}
}

func (s session) refilled() gate {
	state := *s.state
	state.Spent = nil
	s.state = &state
	return s
}
