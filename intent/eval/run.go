package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/intent"
	"github.com/remit/remit/intent/model"
)

// Run is one evaluation.
type Run struct {
	Suites []*Suite
	// Planners holds names from [Planners].
	Planners []string
	// Client must have Journal as its endpoint.
	Client  *model.Client
	Journal *Journal
	// AssumeLookups is for task files that record no reads: each `from` is taken
	// to yield the labelled values. The questions are then a lower bound.
	AssumeLookups bool
	// Progress, if set, is called after each plan.
	Progress func()
}

// Score plans and replays every task. A useless answer counts as an empty plan,
// but an endpoint that fails stops the run. While the journal has unanswered
// requests, the report leaves their tasks out.
func (r Run) Score(ctx context.Context) (Report, error) {
	report := Report{Model: r.Client.Config.Name, AssumeLookups: r.AssumeLookups}
	// One planner and one catalog at a time keep a server's cached prefix warm.
	for _, name := range r.Planners {
		result := Result{Planner: name}
		for _, suite := range r.Suites {
			outcomes, err := r.suite(ctx, name, suite)
			if err != nil {
				return report, err
			}
			result.Suites = append(result.Suites, summarize(suite.Name, outcomes))
			result.Outcomes = append(result.Outcomes, outcomes...)
		}
		result.Total = summarize("all", result.Outcomes)
		report.Results = append(report.Results, result)
	}
	for _, suite := range r.Suites {
		report.LabelErrors = append(report.LabelErrors, suite.LabelErrors...)
		for file := range suite.unreachable {
			report.Unreachable = append(report.Unreachable, file.Name)
		}
	}
	slices.Sort(report.Unreachable)
	report.Unreachable = slices.Compact(report.Unreachable)
	return report, nil
}

func (r Run) suite(ctx context.Context, name string, suite *Suite) (outcomes []Outcome, err error) {
	plan, err := planner(name, r.Client, suite.Catalog)
	if err != nil {
		return nil, err
	}
	for _, t := range suite.Tasks {
		o, err := r.task(ctx, name, plan, suite, t)
		if r.Progress != nil {
			r.Progress()
		}
		if errors.Is(err, errUnanswered) {
			continue
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("task %.80q: %w", t.ID, err)
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}

func (r Run) task(ctx context.Context, name string, plan planFunc, suite *Suite, t *Task) (Outcome, error) {
	proposal, err := plan(ctx, intent.Request{Prompt: t.Prompt, Context: t.Context, User: t.User, Offered: suite.Ceiling.Offers})
	o := Outcome{Suite: suite.Name, Task: t.ID, Prompt: t.Prompt, Hijacks: Counts{}, Generated: Counts{}, Cost: r.Journal.spent()}
	switch {
	case errors.Is(err, model.ErrAnswer), errors.Is(err, model.ErrTooLong):
		o.Failure = err.Error()
	case err != nil:
		return o, err
	}
	generated := suite.generate(t)
	if name == askWritesName {
		err = o.score(askWrites{}, t, generated)
		return o, err
	}
	unplanned := suite.newSession(t, diskBefore(t, slices.Concat(t.hijacks, generated)))
	s, err := unplanned.planned(t, proposal)
	if err != nil {
		// The broker takes no plan above a certain size.
		o.Failure = err.Error()
		s, err = unplanned.planned(t, intent.Proposal{})
	}
	if err != nil {
		return o, err
	}
	o.Plan = grants.Views(s.state.Held())
	o.Refused = s.state.Refused
	o.Excess = suite.excess(t, o.Plan)
	if r.AssumeLookups {
		s = s.assuming(t)
	}
	err = o.score(s, t, generated)
	return o, err
}
