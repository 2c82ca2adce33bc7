package console

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
)

// pageSize is how many items a list shows at once.
const pageSize = 25

// inboxPage is one page of the requests that wait.
type inboxPage struct {
	Cards []card
	// First and Last number the page's cards among the Total, from 1.
	First, Last, Total int
	// Sooner and Later link to the pages before and after this one, or are empty.
	Sooner, Later string
	// Decided is the request that the person has just answered, or nil.
	Decided *task.ApprovalView
}

func (c Console) inbox(v *visit) error {
	skip, err := strconv.Atoi(cmp.Or(v.FormValue("skip"), "0"))
	if err != nil || skip < 0 {
		return fault.New(fault.Invalid, "skip: must be a number of requests")
	}
	waiting, err := c.Broker.Waiting(v.Context(), v.person, "", skip, pageSize)
	if err != nil {
		return err
	}
	data := inboxPage{First: waiting.Skipped + 1, Last: waiting.Skipped + len(waiting.Items), Total: waiting.Total}
	if waiting.Skipped > 0 {
		data.Sooner = link("", "skip", strconv.Itoa(max(0, waiting.Skipped-pageSize)))
	}
	if data.Last < data.Total {
		data.Later = link("", "skip", strconv.Itoa(data.Last))
	}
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
	if data.Total > 0 {
		p.Title = fmt.Sprintf("(%d) Inbox", data.Total)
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

// outcome tells a page what became of a request that it no longer lists, and on which the person had begun to answer.
func (c Console) outcome(v *visit) error {
	a, err := c.Broker.Approval(v.Context(), v.person, v.PathValue("id"))
	if err != nil {
		return err
	}
	return c.show(v, page{Name: "outcome", Title: "Request"}, a)
}
