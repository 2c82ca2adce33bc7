package task

import (
	"fmt"
	"slices"

	"github.com/remit/remit/grants"
)

// Question prepares the approval that puts a call to the task's user. Origins say where its targets
// came from, and lookups, which may be nil, give their names.
func (t *Task) Question(id string, call *grants.Call, rules Rules, origins []grants.Origin, lookups grants.Lookups) *Approval {
	terms := t.Terms(rules)
	terms.Lookups = lookups
	_, denialIDs := t.Denials(rules.Catalog)
	once := terms.Once(call)
	once.ID = id
	if note, declined := t.Root().DeclineNotes()[call.Tool.Name]; declined {
		once.Warnings = append(once.Warnings, grants.Warning{Code: grants.DeclinedTool, Text: note})
	}
	asked := &AskedCall{Tool: call.Tool.Name, Effect: call.Effect, Targets: call.Targets(), Origins: origins,
		Unplanned: call.Unplanned(terms.Held, t.Yields), GrantsBefore: len(t.Grants)}
	if call.IsWayOut() {
		asked.MarksShown = len(t.Marks)
		for _, m := range t.Marks {
			asked.Read = append(asked.Read, terms.WordMark(m))
		}
	}
	wider, possible := terms.Widened(call)
	if possible && !rules.Ceiling.AlwaysAsks(call.Tool.Name) {
		wider.ID = id
		if len(asked.Read) > 0 {
			wider.Warnings = append(wider.Warnings, grants.Warning{Code: grants.ClearsMarks, Text: "This also lets what was read go to the plan's other destinations."})
		}
		asked.Wider, asked.Offers = &wider, offers(terms, call, wider, asked.Unplanned)
	}
	return &Approval{ID: id, Kind: Escalation, Permissions: []grants.Permission{once}, Call: asked, Lifts: denialIDs}
}

// offers gives the natural answers that are wider than allowing a call's tool and targets for the task.
func offers(terms grants.Terms, call *grants.Call, wider grants.Permission, unplanned grants.Targets) (all []Offer) {
	others := terms.ForPlanTools(call, unplanned)
	if len(others) > 0 && len(terms.Held)+len(others) < grants.MaxPermissions {
		for i := range others {
			others[i].ID = fmt.Sprint(wider.ID, "-", i+1)
		}
		all = append(all, Offer{ScopeValue, slices.Concat([]grants.Permission{wider}, others)})
	}
	place, possible := terms.ForPlace(call, wider, unplanned)
	if possible {
		place.ID, place.Warnings = wider.ID, wider.Warnings
		all = append(all, Offer{ScopePlace, []grants.Permission{place}})
	}
	return all
}

// escalate raises a prepared question, and tells the person why they are asked.
func (c *Change) escalate(question Approval, code Code, why string, asker *Asker, e Check) {
	asked := *question.Call
	asked.Why, asked.Asker = why, asker
	if e.needsReview() {
		asked.Why += "; after a yes, reviewers must agree too"
	}
	if code == CodeMarked {
		// The plan allows the targets, so where they came from would only distract.
		asked.OnlyMarks, asked.Offers, asked.Origins = true, nil, nil
		asked.Wider = &grants.Permission{ID: question.ID, Tool: asked.Tool, Effect: asked.Effect,
			Summary: "Let the plan go on, although what was read may reach its destinations. Only a new read asks again."}
	}
	question.Call = &asked
	c.Arguments = e.Attempt.Arguments
	c.request(c.raise(question, e.Rules.Ceiling.ApprovalTimeout))
}

// settle closes the other waiting questions that an answer for the task has covered. Their calls are then checked again.
func (c *Change) settle(answer *Approval, granted []grants.Permission, rules Rules) {
	for i := range c.Task.Approvals {
		a := &c.Task.Approvals[i]
		if a.Status != Pending || a.Call == nil || a.Review != nil || a.Call.MarksShown > answer.Call.MarksShown {
			continue
		}
		tool := rules.Catalog.Tool(a.Call.Tool)
		if tool == nil || rules.Ceiling.AlwaysAsks(tool.Name) {
			continue
		}
		call := a.denial(tool).Call
		allows := func(p grants.Permission) bool { return p.Allows(call, c.Task.Yields) }
		if a.Call.OnlyMarks || slices.ContainsFunc(granted, allows) && answer.reachesAllOf(a, c.Task) {
			c.conclude(a, Withdrawn, "", "another answer covers it")
		}
	}
}
