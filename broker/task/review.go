package task

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants"
)

// Review is the part of an escalation that puts it to the people of `policy.reviews`, and not to the task's user.
// It grants nothing: it only lets one call that the plans allow go ahead. A stored one is never changed.
type Review struct {
	// Totals are the call's. With its tool, they say which rules cover it after a reload.
	Totals grants.Totals
	// Barred names those whose task it is: its user, and whoever started it.
	Barred []string
	// Quorums are those of the rules that cover the call. They follow the policy while the review waits.
	Quorums []grants.Quorum
	// Agreed holds all who have said yes. No two can be the same person.
	Agreed []Person
	// Used is set once the call has been allowed.
	Used bool
}

// Person is someone who gives a verdict, with their groups at that time.
type Person struct {
	Name   string
	Groups []string
}

// Asks reports whether the review is put to a person. A nil one is put to nobody.
func (r *Review) Asks(p Person) bool {
	return r != nil && !r.bars(p.Name) && slices.ContainsFunc(r.Quorums, func(q grants.Quorum) bool { return q.Includes(p.Name, p.Groups) })
}

// Named lists the people whom the review asks by name. A nil one asks nobody.
func (r *Review) Named() (names []string) {
	if r == nil {
		return nil
	}
	for _, q := range r.Quorums {
		names = append(names, q.Without(r.bars).People...)
	}
	return names
}

func (r *Review) bars(name string) bool { return grants.MayBeAmong(name, r.Barred) }

func (r *Review) hasAgreed(name string) bool { return grants.MayBeAmong(name, names(r.Agreed)) }

// agreedIn names those whose yes counts towards a quorum.
func (r *Review) agreedIn(q grants.Quorum) []string {
	return names(slices.DeleteFunc(slices.Clone(r.Agreed), func(p Person) bool { return !q.Includes(p.Name, p.Groups) }))
}

// meets reports whether enough people have agreed for each of the quorums.
func (r *Review) meets(quorums []grants.Quorum) bool {
	return !slices.ContainsFunc(quorums, func(q grants.Quorum) bool { return len(r.agreedIn(q)) < q.Count })
}

// canMeet reports whether each of the quorums has enough people who may review the task.
func (r *Review) canMeet(quorums []grants.Quorum) bool {
	return !slices.ContainsFunc(quorums, func(q grants.Quorum) bool { return !q.Without(r.bars).CanBeMet() })
}

func names(people []Person) (all []string) {
	for _, p := range people {
		all = append(all, p.Name)
	}
	return all
}

// newReview gives the review of one of the task's calls, which nobody has answered.
func (t *Task) newReview(call *grants.Call, rules Rules) *Review {
	r := &Review{Totals: call.Totals(), Quorums: rules.Ceiling.Reviews(call), Barred: []string{t.User}}
	starters := []string{t.Owner}
	for _, member := range t.Line() {
		starters = append(starters, member.Author)
	}
	for _, starter := range starters {
		if _, name, isNamed := strings.Cut(starter, ":"); isNamed && !r.bars(name) {
			r.Barred = append(r.Barred, name)
		}
	}
	return r
}

// guardReviews holds back a call that would be allowed until the people of each rule that covers it have agreed.
// A yes is for one call by the task that asked. A no, or silence, is for that call by any of the family.
func (t *Task) guardReviews(allowed Outcome, attempt Attempt, rules Rules, facts Facts) Outcome {
	quorums := rules.Ceiling.Reviews(attempt.Call)
	if allowed.Answer != Allow || len(quorums) == 0 || facts.repeats() {
		return allowed
	}
	root := t.Root()
	find := func(fits func(*Approval) bool) *Approval {
		return root.findApproval(func(a *Approval) bool { return a.Review != nil && a.isAbout(attempt.Hash) && fits(a) })
	}
	refused := find((*Approval).isRefused)
	waiting := find(func(a *Approval) bool { return a.Status == Pending && a.isAskedBy(t) })
	agreed := find(func(a *Approval) bool {
		return a.Status == Approved && a.isAskedBy(t) && !a.Review.Used && a.Review.meets(quorums)
	})
	switch {
	case refused != nil:
		return Outcome{Answer: Deny, Code: CodeReviewDenied, Approval: refused}
	case agreed != nil:
		allowed.Review = agreed
		return allowed
	case waiting != nil:
		return waitsFor(waiting, CodeReview)
	case !t.newReview(attempt.Call, rules).canMeet(quorums):
		return denied(CodeTooFewReviewers)
	case root.countReviews(Pending) >= MaxPending || root.countReviews(Rejected, TimedOut, Withdrawn) >= MaxEscalations:
		return denied(CodeTooManyReviews)
	case attempt.tooLargeToShow():
		return denied(CodeTooLargeToReview)
	default:
		return Outcome{Answer: Wait, Code: CodeReview, Asks: true}
	}
}

func (t *Task) countReviews(statuses ...ApprovalStatus) (n int) {
	for _, a := range t.Approvals {
		if a.Review != nil && slices.Contains(statuses, a.Status) {
			n++
		}
	}
	return n
}
