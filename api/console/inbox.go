package console

import (
	"fmt"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
)

// pageSize is how many items a list shows at once.
const pageSize = 25

func (c Console) inbox(v *visit) error {
	waiting, err := c.Broker.Approvals(v.Context(), v.person, task.Query{Status: string(task.Pending), Cursor: v.FormValue("cursor"), Limit: pageSize})
	if err != nil {
		return err
	}
	data := struct {
		Cards   []card
		Older   string
		Decided *task.ApprovalView
	}{Older: v.nextPage(waiting.Next)}
	data.Cards, err = c.cards(v, waiting.Items, "")
	if err != nil {
		return err
	}
	if id := v.FormValue("decided"); id != "" {
		a, err := c.Broker.Approval(v.Context(), v.person, id)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return err
		}
		if a.Verdict != nil || a.Review != nil {
			data.Decided = &a
		}
	}
	p := page{Name: "inbox", Title: "Inbox", Live: true}
	if len(data.Cards) > 0 {
		p.Title = fmt.Sprintf("(%d) Inbox", len(data.Cards))
	}
	return c.show(v, p, data)
}

// approval serves links that know only an approval's id.
func (c Console) approval(v *visit) error {
	a, err := c.Broker.Approval(v.Context(), v.person, v.PathValue("id"))
	if err != nil {
		return err
	}
	if _, err := c.Broker.Task(v.Context(), v.person, a.TaskID, 0); onlyReviews(a, err) {
		return c.review(v, a)
	}
	return v.redirect(link("tasks/"+a.TaskID) + "#" + a.ID)
}
