package eval

import (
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

func (s session) approve(question task.Decision, later []step) (gate, error) {
	return s.decided(question.ApprovalID, task.Verdict{Decision: task.Approve, Scope: task.ScopeTask})
}
