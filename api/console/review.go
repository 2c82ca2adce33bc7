package console

import (
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
)

// onlyReviews reports whether the error of reading an approval's task means that the viewer is just its reviewer.
func onlyReviews(a task.ApprovalView, taskErr error) bool {
	return a.Review != nil && fault.Is(taskErr, fault.NotFound)
}

// review shows a request by itself, to a reviewer who cannot open its task.
func (c Console) review(v *visit, a task.ApprovalView) error {
	cards, err := c.cards(v, []task.ApprovalView{a}, "")
	if err != nil {
		return err
	}
	return c.show(v, page{Name: "review", Title: "Review", Live: true}, cards[0])
}

// reviewMoved words a step of a review that still waits. It leaves the tool to the template.
func reviewMoved(e task.Entry) string {
	if e.Actor == "" {
		return "The reviewers changed for"
	}
	return e.Actor + " agreed, as one reviewer, to"
}
