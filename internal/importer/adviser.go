package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/prompts"
)

// Bounds on what a model is asked.
const (
	maxBatchTools = 25
	// maxBatchAnswers keeps a request's schema, and its answer, within what endpoints take.
	maxBatchAnswers = 120
	// maxSmallAnswers is what a small model can give in its short answer.
	maxSmallAnswers = 16
	maxInFlight     = 4
	maxJoinedKinds  = 200
)

// ModelAdviser puts every tool to a model, several to a request, and then the kinds. A small model
// gets only the tools that are in doubt, one at a time, since its word is too weak to overturn the rest.
// Unread is told of the tools for which no answer could be used.
func ModelAdviser(client *model.Client, unread func(tools int)) Adviser {
	ask := func(ctx context.Context, opening []prompts.Message, q prompts.Question, into any) (answered bool, err error) {
		ctx, cancel := client.Bound(ctx)
		defer cancel()
		err = client.Chat(opening, "").Ask(ctx, q, into)
		if errors.Is(err, model.ErrAnswer) || errors.Is(err, model.ErrTooLong) {
			return false, nil
		}
		return err == nil, err
	}
	return func(ctx context.Context, tools []prompts.DraftTool, kinds []prompts.DraftKind) (Advice, error) {
		batches := batchesOf(tools, client.Config)
		answers := make([]map[string]prompts.Verdict, len(batches))
		var joined prompts.SameKinds
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(maxInFlight)
		for i, batch := range batches {
			group.Go(func() error {
				var verdicts map[string]prompts.Verdict
				answered, err := ask(ctx, prompts.DraftOpening(), prompts.Draft(batch), &verdicts)
				if answered {
					answers[i] = verdicts
				}
				return err
			})
		}
		if len(kinds) > 1 && len(kinds) <= maxJoinedKinds && !client.Config.Small {
			group.Go(func() error {
				answered, err := ask(ctx, prompts.KindsOpening(), prompts.Kinds(kinds), &joined)
				if !answered {
					joined.Pairs = nil
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return Advice{}, err
		}
		advice, missed := Advice{Tools: map[string]prompts.Verdict{}, SameKinds: joined.Pairs}, 0
		for i, batch := range batches {
			if answers[i] == nil {
				missed += len(batch)
			}
			for _, t := range batch {
				advice.Tools[t.Name] = answers[i][t.Name]
			}
		}
		if missed > 0 && !slices.ContainsFunc(answers, func(verdicts map[string]prompts.Verdict) bool { return verdicts != nil }) {
			return Advice{}, fmt.Errorf("%w for any tool", model.ErrAnswer)
		}
		if missed > 0 {
			unread(missed)
		}
		return advice, nil
	}
}

// batchesOf fills each request up to half of the model's context, which leaves room for the rules and the answer.
func batchesOf(tools []prompts.DraftTool, conf model.Config) (batches [][]prompts.DraftTool) {
	mostTools := maxBatchTools
	if conf.Small {
		mostTools = 1
		tools = slices.DeleteFunc(slices.Clone(tools), func(t prompts.DraftTool) bool { return !t.InDoubt || t.Answers() > maxSmallAnswers })
	}
	tokens, answers := 0, 0
	for _, t := range tools {
		size := model.Tokens(t.String())
		tokens += size
		answers += t.Answers()
		if len(batches) == 0 || len(batches[len(batches)-1]) == mostTools || tokens > conf.ContextTokens/2 || answers > maxBatchAnswers {
			batches = append(batches, nil)
			tokens, answers = size, t.Answers()
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], t)
	}
	return batches
}
