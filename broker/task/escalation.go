package task

import "github.com/remit/remit/grants"

// Question prepares the approval that puts a call to the task's user. Origins say where its targets came from.
func (t *Task) Question(id string, call *grants.Call, rules Rules, origins []grants.Origin) *Approval {
	terms := t.Terms(rules)
	_, denialIDs := t.Denials(rules.Catalog)
	once := terms.Once(call)
	once.ID = id
	asked := &AskedCall{Tool: call.Tool.Name, Effect: call.Effect, Targets: call.Targets(), Origins: origins,
		Unplanned: call.Unplanned(terms.Held, t.Yields), GrantsBefore: len(t.Grants)}
	wider, possible := terms.Widened(call)
	if possible && !rules.Ceiling.AlwaysAsks(call.Tool.Name) {
		wider.ID = id
		asked.Wider = &wider
	}
	return &Approval{ID: id, Kind: Escalation, Permissions: []grants.Permission{once}, Call: asked, Lifts: denialIDs}
}

// escalate raises a prepared question, and tells the person why they are asked.
func (c *Change) escalate(question Approval, why string, e Check) {
	asked := *question.Call
	asked.Why = why
	question.Call = &asked
	c.Arguments = e.Attempt.Arguments
	c.request(c.raise(question, e.Rules.Ceiling.ApprovalTimeout))
}
