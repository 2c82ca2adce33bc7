package console

import (
	"strings"

	"github.com/remit/remit/broker/task"
)

// moment is an audit entry in words.
type moment struct {
	task.Entry
	Headline string
	// Tone is good, bad, wait or empty.
	Tone string
	// Descendant is the prompt of the task that the entry is about, unless that is the page's own.
	Descendant string

	// The rest is set only on a task's own page, by [tell].
	Named []namedTarget
	// Said is a follow-up's text, and Plan the plan that the entry is about.
	Said string
	Plan *task.ApprovalView
	// Rechecks counts the checks just before this one that gave the same call the same answer.
	Rechecks int
}

func moments(entries []task.Entry) []moment {
	all := make([]moment, len(entries))
	for i, e := range entries {
		headline, tone := headline(e)
		if e.Type == task.CallReported || e.Type == task.CallRanInHost || e.Decision == task.Allow && e.Would == "" && !e.Repeat {
			e.Reason = "" // It is bookkeeping.
		}
		all[i] = moment{Entry: e, Headline: headline, Tone: tone}
	}
	return all
}

func headline(e task.Entry) (text, tone string) {
	switch e.Type {
	case task.TaskCreated:
		return "The task was created", ""
	case task.TaskActivated:
		return "Its permissions were granted", "good"
	case task.TaskUpdated:
		return "More permissions were granted", "good"
	case task.MessageAdded:
		return "The user added to the request", ""
	case task.TaskEnded:
		if task.Status(e.Status) == task.Completed {
			return "The task was completed", ""
		}
		return "The task ended: " + strings.ToLower(statuses[task.Status(e.Status)]), "bad"
	case task.TuplesDeleted:
		return "Its permissions were removed", ""
	case task.CallReported:
		return "A result came back from", ""
	case task.CallRanInHost:
		return "The user allowed, in their agent's own prompt,", "good"
	case task.CallChecked:
		return checked(e)
	case task.ApprovalUpdated:
		return reviewMoved(e), "wait"
	case task.WouldHoldPlan, task.WouldCancelTask, task.WouldRefuse:
		return rehearsed(e)
	case task.ApprovalRequested, task.ApprovalDecided:
		return asked(e)
	default:
		return e.Type, ""
	}
}

func checked(e task.Entry) (text, tone string) {
	switch {
	case e.Repeat:
		return "Not a new call: the agent repeated an earlier", ""
	case e.Would == task.Deny:
		return "Would have denied", "bad"
	case e.Would == task.Wait:
		return "Would have asked about", "wait"
	case e.Decision == task.Allow:
		return "Allowed", "good"
	case e.Decision == task.Wait:
		return "Held", "wait"
	default:
		return "Denied", "bad"
	}
}

// asked leaves the tool of an escalation to the template.
func asked(e task.Entry) (text, tone string) {
	what := " the plan"
	if e.Tool != "" {
		what = ""
	}
	switch task.ApprovalStatus(e.Status) {
	case task.Pending:
		return "Asked for approval of" + what, "wait"
	case task.Approved:
		return e.Actor + " approved" + what, "good"
	case task.Rejected:
		return e.Actor + " denied" + what, "bad"
	case task.Withdrawn:
		return "No answer was needed any more about" + what, ""
	default:
		return "No answer came about" + what, "bad"
	}
}
