package task

import (
	"slices"
	"strings"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants"
)

// askReviewers raises a prepared question as a review. It keeps only what is about the call itself,
// so it offers nothing wider, lifts no denial and clears no mark.
func (c *Change) askReviewers(why string, e Check) {
	prepared := e.Question.Call
	review := Approval{ID: e.Question.ID, Kind: Escalation, Permissions: slices.Clone(e.Question.Permissions),
		Review: c.Task.newReview(e.Attempt.Call, e.Rules),
		Call: &AskedCall{Tool: prepared.Tool, Effect: prepared.Effect, Targets: prepared.Targets, Origins: forReviewers(prepared.Origins),
			Why: why, Asker: c.Task.asker(nil)}}
	root := c.root()
	root.Arguments = e.Attempt.Arguments
	root.request(root.raise(review, e.Rules.Ceiling.ApprovalTimeout))
}

// forReviewers rewords origins, which speak to the task's user, for someone else.
func forReviewers(origins []grants.Origin) (reworded []grants.Origin) {
	for _, origin := range origins {
		origin.Summary = strings.ReplaceAll(origin.Summary, "your request", "the user's request")
		reworded = append(reworded, origin)
	}
	return reworded
}

// editReview gives an approval of the edited task, with a copy of its review that this step may change.
func (c *Change) editReview(id string) *Approval {
	a := c.edit().Approval(id)
	a.Review = new(*a.Review)
	return a
}

// ReviseReviews brings a root's waiting reviews into line with the rules as they are now.
type ReviseReviews struct{ Rules Rules }

func (e ReviseReviews) apply(c *Change) error {
	c.reviseReviews(e.Rules)
	return nil
}

// reviseReviews keeps the yeses that were given, and each counts as far as the new rules name its giver.
func (c *Change) reviseReviews(rules Rules) {
	root := c.root()
	for _, a := range root.Task.Approvals {
		if a.Review == nil || a.Status != Pending {
			continue
		}
		quorums := rules.Ceiling.ReviewsOf(a.Call.Tool, a.Review.Totals)
		switch {
		case slices.EqualFunc(quorums, a.Review.Quorums, grants.Quorum.Equal):
			continue
		case len(quorums) == 0:
			root.conclude(root.editReview(a.ID), Withdrawn, "", "the operator's policy no longer asks for this review")
		case !a.Review.canMeet(quorums):
			root.conclude(root.editReview(a.ID), Withdrawn, "", CodeTooFewReviewers.Words(a.Call.Tool))
		default:
			revised := root.editReview(a.ID)
			revised.Review.Quorums = quorums
			root.advanceReview(revised, "", "the operator's policy has changed who must agree")
		}
		c.relink()
	}
}

// advanceReview logs a change of a waiting review, and approves the review if enough people have now agreed.
func (c *Change) advanceReview(a *Approval, actor, reason string) {
	if !a.Review.meets(a.Review.Quorums) {
		c.report(a, Entry{Type: ApprovalUpdated, Actor: actor, Reason: reason})
		return
	}
	a.Verdict = &Verdict{Decision: Approve, Permissions: ids(a.Permissions), Scope: ScopeOnce}
	c.conclude(a, Approved, actor, reason)
}

// answerReview takes one person's verdict on a review. Their first wins, and repeating it changes nothing.
func (e Decide) answerReview(c *Change) error {
	c.reviseReviews(e.Rules)
	a := c.Task.Approval(e.ApprovalID)
	person := Person{e.Actor, e.Groups}
	verdict, err := e.Verdict.normalize(a)
	hasAgreed := a.Review.hasAgreed(person.Name)
	hasDenied := a.Status == Rejected && grants.MayBeAmong(person.Name, []string{a.DecidedBy})
	switch {
	case a.Review.bars(person.Name):
		return fault.New(fault.Forbidden, "nobody reviews their own task; this call needs %s", a.Review.view())
	case !a.Review.Asks(person):
		return fault.New(fault.Forbidden, "%s is not a reviewer of this call, which needs %s", person.Name, a.Review.view())
	case err != nil:
		return err
	case hasAgreed && verdict.Decision == Approve, hasDenied && verdict.Decision == Reject:
		return nil
	case hasAgreed, hasDenied:
		return fault.New(fault.Conflict, "%s has already given a different verdict", person.Name)
	case a.Status != Pending:
		return fault.New(fault.Conflict, "it is too late: the review is %s", a.Status)
	}
	a = c.editReview(a.ID)
	if verdict.Decision == Reject {
		a.Verdict = &verdict
		c.conclude(a, Rejected, person.Name, e.Verdict.Reason)
		return nil
	}
	a.Review.Agreed = append(slices.Clip(a.Review.Agreed), person)
	c.advanceReview(a, person.Name, e.Verdict.Reason)
	return nil
}
