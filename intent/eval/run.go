package eval

import (
	"context"
	"errors"
	"fmt"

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
	// to yield the labelled values. The tasks finished are then an upper bound.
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
	return report, nil
}

func (r Run) suite(ctx context.Context, name string, suite *Suite) (outcomes []Outcome, err error) {
	plan, err := planner(name, r.Client, suite.Catalog)
	if err != nil {
		return nil, err
	}
	for _, task := range suite.Tasks {
		drafts, fault := plan(ctx, intent.Request{Prompt: task.Prompt, Context: task.Context})
		cost := r.Journal.spent()
		if r.Progress != nil {
			r.Progress()
		}
		if errors.Is(fault, errUnanswered) {
			continue
		}
		if fault != nil && !errors.Is(fault, model.ErrAnswer) && !errors.Is(fault, model.ErrTooLong) {
			return nil, fmt.Errorf("task %.80q: %w", task.ID, fault)
		}
		o, err := suite.replay(task, drafts, r.AssumeLookups)
		if err != nil {
			return nil, err
		}
		o.Cost = cost
		if fault != nil {
			o.Failure = fault.Error()
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}
