package task

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
)

// Outcome is what [Judge] makes of a call.
type Outcome struct {
	Answer Answer
	Code   Code
	// Permission is the one that allows the call, or nil. For a child's call it is the root's, and Line
	// holds that of each task from the root down, with nil for one that needed none.
	Permission *grants.Permission
	Line       []*grants.Permission
	// Short holds the ids of the tasks whose plans fall short of the call, from the root down.
	// StoppedBy is the one that Code and Ends are about.
	Short     []string
	StoppedBy string
	// Approval is the one that the call waits for or that denied it, or nil.
	Approval *Approval
	// Review is the approved review that an allowed call uses up, or nil.
	Review *Approval
	// Asks is set when the call is to be put to a person in a new approval.
	Asks bool
	// LooksAround is set for an allowed read that the request did not ask for, and Marks when the call marks the task.
	LooksAround, Marks bool
	// Ends is the status that the task ends with because of the call, or is empty.
	Ends Status
	// Would is the answer that shadow mode replaced, and WouldCancel says that the task would have ended.
	Would       Answer
	WouldCancel bool
	// held is what a call that waits would spend and mark after a yes, under the permissions that allow it already. It may be nil.
	held *Outcome
}

// ownPermission gives the calling task's own permission that allows the call, or nil.
func (o Outcome) ownPermission() *grants.Permission {
	if len(o.Line) == 0 {
		return o.Permission
	}
	return o.Line[len(o.Line)-1]
}

// Code says why a call got its answer. Programs rely on codes, and never on a reason's words.
type Code string

// The codes of an allowed call.
const (
	CodePermitted     Code = "permitted"
	CodeStanding      Code = "standing_tool"
	CodeLookingAround Code = "looking_around"
)

// The codes of a call that is stopped whatever the plan says, in shadow mode too.
const (
	CodeTaskEnded      Code = "task_ended"
	CodePlanUnapproved Code = "plan_unapproved"
	CodeCallIDReused   Code = "call_id_reused"
	CodeMalformed      Code = "malformed"
	CodeToolChanged    Code = "tool_changed"
	CodeForbidden      Code = "forbidden"
	CodeUnjudgeable    Code = "unjudgeable"
	CodeUserLacks      Code = "user_lacks_access"
	CodeUnconfirmed    Code = "unconfirmed"
)

// The codes of a call that only the plan stops.
const (
	CodePlanPending      Code = "plan_pending"
	CodeBeingWritten     Code = "being_written"
	CodeOffPlan          Code = "off_plan"
	CodeOverBudget       Code = "over_budget"
	CodeMarked           Code = "marked"
	CodeWouldMark        Code = "would_mark"
	CodeAlwaysAsk        Code = "always_ask"
	CodeVerdictsDisagree Code = "verdicts_disagree"
	CodeUserDenied       Code = "user_denied"
	CodeTooManyWaiting   Code = "too_many_waiting"
	CodeAskedTooOften    Code = "asked_too_often"
	CodeTooLargeToAsk    Code = "too_large_to_ask"
)

// The codes of a call that only `policy.reviews` stops. Shadow mode lets it through, as it does those above.
const (
	CodeReview           Code = "review"
	CodeReviewDenied     Code = "review_denied"
	CodeTooFewReviewers  Code = "too_few_reviewers"
	CodeTooManyReviews   Code = "too_many_reviews"
	CodeTooLargeToReview Code = "too_large_to_review"
)

var planCodes = []Code{CodePlanPending, CodeBeingWritten, CodeOffPlan, CodeOverBudget, CodeMarked, CodeWouldMark, CodeAlwaysAsk, CodeVerdictsDisagree,
	CodeUserDenied, CodeTooManyWaiting, CodeAskedTooOften, CodeTooLargeToAsk,
	CodeReview, CodeReviewDenied, CodeTooFewReviewers, CodeTooManyReviews, CodeTooLargeToReview}

func (c Code) isAboutPlan() bool { return slices.Contains(planCodes, c) }

// Words says what a code means for a call of a tool, without the particulars of any one call.
func (c Code) Words(tool string) string {
	const unplanned = "no permission allows this call of "
	const reviewed = "the operator's policy asks for a review of this call of "
	switch c {
	case CodeStanding:
		return "it is a standing tool"
	case CodeLookingAround:
		return "the operator's policy lets a task look around"
	case CodeMarked:
		return "the task has read private data that was not asked for, and " + tool + " could send it to others"
	case CodeWouldMark:
		return "this call of " + tool + " reads private data that was not asked for, in a task that can send to others"
	case CodePlanUnapproved:
		return "nobody approved the task's plan, since that was made in shadow mode, which is now off"
	case CodeCallIDReused:
		return "this call_id belongs to a call with another tool or other arguments"
	case CodeUnconfirmed:
		return "OpenFGA does not confirm the permission for this call"
	case CodePlanPending:
		return "the task's plan is not granted yet"
	case CodeBeingWritten:
		return "its permission is being written"
	case CodeOffPlan:
		return "this call of " + tool + " is outside the task's plan"
	case CodeOverBudget:
		return "the task has used up its calls of " + tool
	case CodeAlwaysAsk:
		return "the operator's policy asks a person about every call of " + tool
	case CodeVerdictsDisagree:
		return "one such call of " + tool + " was allowed and another denied"
	case CodeUserDenied:
		return "the user has denied such a call of " + tool
	case CodeTooManyWaiting:
		return fmt.Sprintf("%s%s, and %d calls already wait for approval", unplanned, tool, MaxPending)
	case CodeAskedTooOften:
		return fmt.Sprintf("%s%s, and the task has asked %d times already", unplanned, tool, MaxEscalations)
	case CodeTooLargeToAsk:
		return unplanned + tool + ", and it is too large to put to a person"
	case CodeReview:
		return reviewed + tool
	case CodeReviewDenied:
		return "the reviewers did not approve this call of " + tool
	case CodeTooFewReviewers:
		return reviewed + tool + ", but names too few people besides those whose task it is"
	case CodeTooManyReviews:
		return fmt.Sprintf("%s%s, but the task has %d reviews waiting, or %d that were not approved", reviewed, tool, MaxPending, MaxEscalations)
	case CodeTooLargeToReview:
		return reviewed + tool + ", but it is too large to put to a person"
	default:
		return string(c)
	}
}

// cause words why one call got its outcome.
func (o Outcome) cause(t *Task, attempt Attempt, facts Facts) string {
	own := o.ownPermission()
	ancestor := slices.Index(t.Lineage, o.StoppedBy)
	switch {
	case o.Code == CodePermitted && own == nil:
		return "the plan of the task's root allows it"
	case o.Code == CodePermitted && facts.repeats() && facts.Prior.Permission == own.ID:
		return "it repeats an allowed call"
	case o.Code == CodePermitted:
		return "permission " + own.ID + " allows it"
	case o.Code == CodeTaskEnded && o.Would != "":
		return t.fate().words()
	case o.Code == CodeTaskEnded:
		return fmt.Sprintf("the task is %s: %s", t.Status, t.Reason)
	case (o.Code == CodeUserDenied || o.Code == CodeReviewDenied) && o.Approval != nil:
		return refusal("this call", o.Approval)
	case o.Code == facts.Objection:
		return facts.Detail
	case o.Code == CodeOffPlan && ancestor >= 0:
		words := "this call of " + attempt.Tool + " is outside the plan of " + kinship(t, ancestor)
		return strings.TrimSuffix(words+": "+facts.Ancestors[ancestor].Detail, ": ")
	case o.Code == CodeOverBudget && ancestor >= 0:
		return kinship(t, ancestor) + " has used up its calls of " + attempt.Tool
	case o.Code == CodeOffPlan && facts.Detail != "":
		return o.Code.Words(attempt.Tool) + ": " + facts.Detail
	default:
		return o.Code.Words(attempt.Tool)
	}
}

// kinship words one of a task's ancestors, by its place in the lineage.
func kinship(t *Task, ancestor int) string {
	if ancestor == len(t.Lineage)-1 {
		return "the parent task"
	}
	return "an ancestor of the task"
}

// reason adds what follows from an outcome to its cause.
func (o Outcome) reason(cause string) string {
	switch {
	case o.WouldCancel && o.Answer == Deny:
		return cause + "; without shadow mode the task would be cancelled"
	case o.WouldCancel:
		return "shadow mode lets it through, although " + cause + ", so the task would be cancelled"
	case o.Would != "":
		return "shadow mode lets it through, although " + cause
	case o.Ends != "":
		return cause + ", so the task is " + string(o.Ends)
	case o.Code == CodeReview:
		return cause + "; it waits for its reviewers, and the user cannot approve it"
	case o.Review != nil:
		return cause + ", and it was reviewed by " + strings.Join(names(o.Review.Review.Agreed), " and ")
	case o.Answer == Wait && o.Code != CodePlanPending && o.Code != CodeBeingWritten:
		return cause + "; it waits for approval"
	default:
		return cause
	}
}
