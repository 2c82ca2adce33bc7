package slack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/remit/remit/approvals/wording"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/internal/display"
)

// An answer's button has the approval's id as its value, and one of these as its action. A scope follows approveAction.
const (
	approveAction = "approve:"
	denyAction    = "deny"
)

// briefLength bounds each text of a message that cannot be shown whole, even once all of it is escaped.
const briefLength = 250

// question is an approval as one person sees it.
type question struct {
	task.ApprovalView
	viewer   auth.Principal
	mayClick bool
	// addition is set for a plan that adds to a running task.
	addition bool
	link     string
}

// tooLarge holds Slack's codes for a message that it will not show.
var tooLarge = []string{"invalid_blocks", "msg_blocks_too_long", "msg_too_long"}

// deliver sends the whole question if Slack can show it, and otherwise the brief one.
func (q question) deliver(send func(slack.MsgOption) error) error {
	notice := "An agent is waiting for your answer."
	if q.Status != task.Pending {
		notice = "This request is " + string(q.Status) + "."
	}
	if whole := q.whole(); whole.fits() {
		if err := send(whole.content(notice)); !slices.Contains(tooLarge, refusal(err)) {
			return err
		}
	}
	return send(q.brief().content(notice))
}

// isOpen reports whether the viewer can answer here.
func (q question) isOpen() bool {
	return q.Status == task.Pending && q.mayClick && (q.Review == nil || !slices.ContainsFunc(q.Review.Agreed, q.viewer.Is))
}

// whole lays out all that the console's card shows.
func (q question) whole() *layout {
	l := &layout{}
	l.say(q.headline())
	for i, text := range q.Earlier {
		l.quote(q.requester()+" said earlier", text)
		if i == 0 && q.EarlierOmitted > 0 {
			l.say(fmt.Sprintf("Messages left out here: %d", q.EarlierOmitted))
		}
	}
	l.quote(q.requester()+" asked", q.Prompt)
	if q.Child != nil {
		l.quote(task.WordAuthor(q.Child.Author)+" wrote this for a child task. It is not the user’s request", q.Child.Prompt)
	}
	if q.Kind == task.Plan {
		q.plan(l)
	} else {
		q.call(l)
	}
	q.footer(l)
	return l
}

// brief stands in for a question that does not fit. It cannot be approved, since its viewer has not seen it all.
func (q question) brief() *layout {
	l := &layout{}
	l.say(display.Clip(q.headline(), briefLength))
	l.quote(display.Clip(q.requester(), briefLength/10)+" asked", display.Clip(q.Prompt, briefLength))
	if q.isOpen() {
		l.say("This is too long to show whole in Slack. To approve it, read it in the console.")
		l.controls("", q.deny())
	}
	q.footer(l)
	return l
}

func (q question) headline() string {
	agent := cmp.Or(q.Agent, "An agent")
	switch {
	case q.Review != nil:
		return agent + " needs your review"
	case q.Kind != task.Plan:
		return agent + " asks for an exception"
	case q.addition:
		return agent + " asks for more"
	default:
		return agent + " asks for permission"
	}
}

func (q question) requester() string {
	if q.viewer.Is(q.User) {
		return "You"
	}
	return q.User
}

// footer adds how the approval stands, and the way to the console.
func (q question) footer(l *layout) {
	l.say(display.Clip(outcome(q.ApprovalView), briefLength))
	if q.Status == task.Pending {
		if !q.mayClick {
			l.say("Sign in to the console to answer.")
		}
		// This is the only markup, and all of it is Remit's. Slack shows the time in the viewer's zone.
		deadline := fmt.Sprintf("Denied at <!date^%d^{time}|%s> unless approved", q.Deadline.Unix(), q.Deadline.UTC().Format("15:04 UTC"))
		l.blocks = append(l.blocks, slack.NewContextBlock("", slack.NewTextBlockObject(slack.MarkdownType, deadline, false, true)))
	}
	l.controls("", slack.NewButtonBlockElement("console", "", plain("Open in the console")).WithURL(q.link))
}

// outcome says what has become of an approval, or is "" while nobody has answered.
func outcome(a task.ApprovalView) string {
	var result string
	switch {
	case a.Status == task.Pending && a.Review != nil && len(a.Review.Agreed) > 0:
		return "Agreed so far: " + strings.Join(a.Review.Agreed, ", ") + "."
	case a.Status == task.Pending:
		return ""
	case a.Status == task.TimedOut:
		return "Denied: nobody approved it before the deadline."
	case a.Status == task.Withdrawn:
		result = "Withdrawn"
	case a.Status == task.Rejected:
		result = "Denied by " + a.DecidedBy
	case a.Review != nil && len(a.Review.Agreed) > 0:
		result = "Approved by " + strings.Join(a.Review.Agreed, ", ")
	case a.Kind == task.Plan && slices.ContainsFunc(a.Permissions, func(p grants.PermissionView) bool { return isDropped(a, p) }):
		result = "Approved in part by " + a.DecidedBy
	case a.Verdict != nil && a.Verdict.Scope != "":
		result = "Approved by " + a.DecidedBy + " with “" + wording.Scope(a.Verdict.Scope) + "”"
	default:
		result = "Approved by " + a.DecidedBy
	}
	if a.Reason != "" {
		result += ": " + a.Reason
	}
	return wording.Sentence(result)
}

func (q question) deny() slack.BlockElement {
	return slack.NewButtonBlockElement(denyAction, q.ID, plain("Deny")).WithStyle(slack.StyleDanger)
}

func (q question) approve(scope string) slack.BlockElement {
	return slack.NewButtonBlockElement(approveAction+scope, q.ID, plain(cmp.Or(wording.Scope(scope), "Approve")))
}
