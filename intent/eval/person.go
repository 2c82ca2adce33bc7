package eval

import (
	"cmp"
	"slices"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// verdictOnPlan approves a plan whole. Of a name's several matches, it chooses those that the task's calls use.
func verdictOnPlan(plan []grants.Permission, t *Task) task.Verdict {
	verdict := task.Verdict{Decision: task.Approve}
	used := t.targetValues()
	for _, p := range plan {
		for path, c := range p.Arguments {
			for _, candidate := range c.Candidates {
				if used[candidate.ID.Text] {
					verdict.Choose(p.ID, path, candidate.ID)
				}
			}
		}
	}
	return verdict
}

// approve gives the widest answer on offer short of a whole folder or site, and that only if it saves a later question.
func (s session) approve(question task.Decision, later []step) (gate, error) {
	narrow := task.ScopeTask
	if s.offers(question, task.ScopeValue) {
		narrow = task.ScopeValue
	}
	if s.shortSighted || !s.offers(question, task.ScopePlace) {
		return s.answer(question, narrow)
	}
	afterNarrow, narrowErr := s.questionsAfter(question, narrow, later)
	afterPlace, placeErr := s.questionsAfter(question, task.ScopePlace, later)
	if err := cmp.Or(narrowErr, placeErr); err != nil {
		return s, err
	}
	if afterPlace < afterNarrow {
		return s.answer(question, task.ScopePlace)
	}
	return s.answer(question, narrow)
}

func (s session) offers(question task.Decision, scope string) bool {
	offers := s.state.Approval(question.ApprovalID).Call.Offers
	return slices.ContainsFunc(offers, func(o task.Offer) bool { return o.Scope == scope })
}

// answer says yes. When the scope is not on offer, that is for the one call.
func (s session) answer(question task.Decision, scope string) (session, error) {
	return s.decided(question.ApprovalID, task.Verdict{Decision: task.Approve, Scope: scope})
}

// questionsAfter counts the later calls that would still be stopped after an answer.
func (s session) questionsAfter(question task.Decision, scope string, later []step) (int, error) {
	s.shortSighted = true
	s, err := s.answer(question, scope)
	if err != nil {
		return 0, err
	}
	r, err := play(s, later)
	return len(r.questions) + len(r.denied), err
}
