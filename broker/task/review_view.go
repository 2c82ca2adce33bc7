package task

import (
	"fmt"
	"slices"
	"strings"
)

// ReviewView says who must agree to a call that `policy.reviews` covers. Only they can answer, and never the
// task's user. A yes allows that exact call once, so a review offers no scopes.
type ReviewView struct {
	// Needs has one entry for each rule that covers the call. All must be met.
	Needs []NeedView `json:"needs"`
	// Agreed names all who have said yes, in the order that they did.
	Agreed []string `json:"agreed"`
	// MayAnswer is set in a reply to a caller whose verdict the review still waits for. No event has it.
	MayAnswer bool `json:"may_answer,omitzero"`
}

// NeedView is what one rule asks for: Count different people, each among People or in one of Groups.
type NeedView struct {
	// People leaves out those who may not review this task. Groups are those of the sign-in provider.
	People []string `json:"people"`
	Groups []string `json:"groups"`
	Count  int      `json:"count"`
	// Agreed names those whose yes counts towards this rule.
	Agreed []string `json:"agreed"`
}

func (r *Review) view() *ReviewView {
	v := &ReviewView{Agreed: names(r.Agreed)}
	for _, q := range r.Quorums {
		v.Needs = append(v.Needs, NeedView{People: q.Without(r.bars).People, Groups: q.Groups, Count: q.Count, Agreed: r.agreedIn(q)})
	}
	return v
}

// AwaitsReviewBy reports whether the approval is a waiting review that a person may answer, and has not.
func (a *Approval) AwaitsReviewBy(p Person) bool {
	return a.Status == Pending && a.Review.Asks(p) && !a.Review.hasAgreed(p.Name)
}

// String words all who are needed.
func (v ReviewView) String() string {
	var needs []string
	for _, need := range v.Needs {
		needs = append(needs, need.String())
	}
	return strings.Join(needs, "; and ")
}

// String words who is needed, as in "2 of bob, carol and the group finance".
func (n NeedView) String() string {
	who := slices.Clone(n.People)
	for _, group := range n.Groups {
		who = append(who, "the group "+group)
	}
	listed := strings.Join(who, "")
	if last := len(who) - 1; last > 0 {
		listed = strings.Join(who[:last], ", ") + " and " + who[last]
	}
	if len(n.Groups) == 0 && n.Count == len(n.People) {
		return listed
	}
	return fmt.Sprintf("%d of %s", n.Count, listed)
}
