package broker

import (
	"context"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
)

// reviews reports whether a review, which may be nil, is put to a caller. That shows
// the caller the one request, and gives no right over its task.
func reviews(p auth.Principal, review *task.Review) bool {
	return Decides(p) && review.Asks(asPerson(p))
}

func asPerson(p auth.Principal) task.Person { return task.Person{Name: p.Name, Groups: p.Groups} }

// approvalFor shows one of a root's approvals to a caller.
func approvalFor(p auth.Principal, root *task.Task, id string, arguments []byte) task.ApprovalView {
	a := root.Approval(id)
	view := root.ApprovalView(a, arguments)
	if view.Review != nil {
		view.Review.MayAnswer = Decides(p) && a.AwaitsReviewBy(asPerson(p))
	}
	return view
}

// reviseReviews puts the waiting reviews to the people whom the rules now name. No call
// depends on it, since each check and each verdict heeds the rules by itself.
func (b *Broker) reviseReviews(ctx context.Context) error {
	roots, err := b.parts.Store.UnderReview(ctx)
	if err != nil {
		return err
	}
	for _, id := range roots {
		_, err := b.update(ctx, id, "", func(t *task.Task, _ *task.CallRecord) (*task.Change, error) {
			return task.Step(t, task.ReviseReviews{Rules: b.Rules().forTask(t)}, b.now())
		})
		if err != nil {
			return err
		}
	}
	return nil
}
