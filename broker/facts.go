package broker

import (
	"context"
	"fmt"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/workspace"
	"github.com/remit/remit/internal/display"
)

// gather reads a call, and finds out all that [task.Judge] needs to know about it. An error is an outage of OpenFGA.
func (b *Broker) gather(ctx context.Context, t *task.Task, c *checking) (task.Check, error) {
	rules := b.Rules()
	c.rules = rules
	check := task.Check{Actor: c.actor, Rules: rules.forTask(t), Attempt: task.Attempt{ID: c.CallID, Tool: c.Tool}}
	call, err := grants.NewCall(rules.Catalog, c.Tool, c.arguments)
	if err != nil {
		check.Attempt.Arguments = canon.Encode(c.arguments)
		check.Attempt.Hash = grants.Hash(c.Tool, check.Attempt.Arguments)
		check.Attempt.Attempted = grants.Attempted(rules.Catalog, c.Tool, c.arguments)
		check.Facts = objection(task.CodeMalformed, err.Error())
		return check, nil //nolint:nilerr // The call is denied, and that is audited.
	}
	check.Attempt.Call, check.Attempt.Arguments, check.Attempt.Hash = call, call.Arguments, call.Hash
	if t.IsOver() || t.Expired(b.now()) {
		// Such a task's token may not cause a look-up or a read of the disk.
		check.Facts = objection(task.CodeTaskEnded, "")
		return check, nil
	}
	check.Facts = objectionTo(ctx, call, t, rules, c.runner)
	if check.Facts.Objection == "" {
		check.Facts, err = b.confirm(ctx, call, t, check.Rules)
	}
	return check, openFGADown(err)
}

func objection(code task.Code, detail string) task.Facts {
	return task.Facts{Objection: code, Detail: detail}
}

// objectionTo finds what the catalog, the server or the ceiling has against a call.
func objectionTo(ctx context.Context, call *grants.Call, t *task.Task, rules *Rules, runner Runner) task.Facts {
	if drift := rules.Upstreams.Drift(call.Tool); drift != "" {
		return objection(task.CodeToolChanged, drift)
	}
	if (runner.Verbatim || runner.AnswerOnly) && call.Retyped != "" {
		return objection(task.CodeMalformed, call.Retyped)
	}
	if runner.Verbatim && call.Rewritten != "" {
		checked := display.Clip(call.Values(call.Rewritten)[0].Text, 200)
		return objection(task.CodeMalformed, fmt.Sprintf("the server could read %s differently from Remit; send it as %q", call.Rewritten, checked))
	}
	env := rules.environment(ctx, t)
	call.Inspect(env)
	if t.Conversation != "" && rules.Hooks != nil {
		if own := workspace.Meddles(call, env, rules.Hooks.DataFolder, rules.Hooks.Home); own != "" {
			return objection(task.CodeForbidden, fmt.Sprintf("no agent may reach Remit's own files or the hook settings, as %.200q would", own))
		}
	}
	forbidden, err := rules.forTask(t).Ceiling.Forbids(call, env)
	switch {
	case err != nil:
		return objection(task.CodeUnjudgeable, err.Error())
	case forbidden != "":
		return objection(task.CodeForbidden, forbidden)
	default:
		return task.Facts{}
	}
}

// confirm asks OpenFGA about the task's user, and then about the plans that the call must pass.
func (b *Broker) confirm(ctx context.Context, call *grants.Call, t *task.Task, rules task.Rules) (task.Facts, error) {
	lacks, err := b.userLacks(ctx, call, t.User)
	if err != nil || lacks != "" {
		return objection(task.CodeUserLacks, lacks), err
	}
	if t.IsChild() {
		return b.confirmLine(ctx, call, t, rules)
	}
	return b.confirmPlan(ctx, call, t, rules)
}

// confirmPlan asks OpenFGA about a standing tool, or about each of one task's grants that the call lies within.
func (b *Broker) confirmPlan(ctx context.Context, call *grants.Call, t *task.Task, rules task.Rules) (facts task.Facts, err error) {
	stands := rules.Ceiling.Stands(call)
	// A standing read of private data is looking around, unless the plan asks for it too.
	if !stands || call.Tool.ReadsPrivately(call.Effect) {
		facts = t.Match(call, rules)
		facts.Matches, err = b.confirmMatches(ctx, call, t, facts.Matches)
	}
	if stands && err == nil {
		missing, err := b.firstMissing(ctx, grants.CallTuple(t.ID, grants.ToolObject(call.Tool.Name)))
		facts.Revision, facts.StandingConfirmed = t.Revision(), missing == nil
		return facts, err
	}
	if len(facts.Matches) == 0 {
		facts.Detail = t.Misfit(call, rules)
	}
	return facts, err
}

// userLacks says why the task's user could not make the call themselves, or is "".
func (b *Broker) userLacks(ctx context.Context, call *grants.Call, user string) (string, error) {
	needs, unaskable := call.UserNeeds(b.parts.UserType, user)
	if unaskable != nil {
		return unaskable.Error(), nil //nolint:nilerr // The call is denied, and that is audited.
	}
	missing, err := b.firstMissing(ctx, needs...)
	if missing == nil || err != nil {
		return "", err
	}
	return fmt.Sprintf("%s does not have %s on %s", user, missing.Relation, missing.Object), nil
}

// confirmMatches drops the matches whose containers do not hold the call's values, and notes
// for each of the others whether its own tuples are there.
func (b *Broker) confirmMatches(ctx context.Context, call *grants.Call, t *task.Task, matches []task.Match) (kept []task.Match, err error) {
	for _, m := range matches {
		missing, err := b.firstMissing(ctx, m.Inherited...)
		if err != nil {
			return nil, err
		}
		if missing != nil {
			continue
		}
		permission := t.Grants[m.Grant].Permission
		var own []grants.Tuple
		for _, object := range permission.ObjectsFor(t.ID, call) {
			own = append(own, grants.CallTuple(t.ID, object))
		}
		missing, err = b.firstMissing(ctx, own...)
		if err != nil {
			return nil, err
		}
		m.Confirmed = missing == nil
		kept = append(kept, m)
		if m.Confirmed && permission.MaxCalls == 0 && !t.HasAsked(call.Tool.Name) && !call.IsWayOut() {
			break // Nothing can use this permission up, bar it or hold it back, so no other is needed.
		}
	}
	return kept, nil
}

// firstMissing gives the first of the tuples that OpenFGA does not confirm, or nil.
func (b *Broker) firstMissing(ctx context.Context, tuples ...grants.Tuple) (*grants.Tuple, error) {
	for i := range tuples {
		holds, err := b.parts.Tuples.Check(ctx, tuples[i], b.now())
		if !holds {
			return &tuples[i], err
		}
	}
	return nil, nil
}
