package slack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/approvals/wording"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/internal/display"
)

const warningSign = "⚠ "

func warnings(p grants.PermissionView) (lines []string) {
	for _, warning := range p.Warnings {
		lines = append(lines, warningSign+warning.Text)
	}
	return lines
}

// call lays out a question about one call, with the wider answers that it offers.
func (q question) call(l *layout) {
	for _, p := range q.Permissions {
		l.say(append([]string{"Now it wants to", p.Summary, wording.Effect(p.Effect), wording.Sentence(q.Why)}, warnings(p)...)...)
	}
	if len(q.Read) > 0 {
		l.say(append([]string{warningSign + "Without being asked to, it has read"}, q.Read...)...)
	}
	var origins []string
	for _, origin := range q.Origins {
		origins = append(origins, display.Visible(origin.Value)+" "+origin.Summary)
	}
	l.say(origins...)
	q.arguments(l)
	if q.Child != nil && q.Child.WidensRoot() {
		l.say("A yes also holds for the main task, since a child can do only what that can.")
	}
	if q.Review != nil {
		l.say(needs(q.Review)...)
	}
	if !q.isOpen() {
		return
	}
	l.controls("", q.deny(), q.approve(task.ScopeOnce))
	if q.Wider != nil {
		q.offer(l, task.ScopeTask, *q.Wider)
	}
	for _, offer := range q.Offers {
		q.offer(l, offer.Scope, offer.Permissions...)
	}
}

// arguments shows the exact call.
func (q question) arguments(l *layout) {
	fields := q.Fields()
	l.say("The exact call: " + q.Tool)
	if len(fields) == 0 {
		l.say("It has no arguments.")
	}
	for _, field := range fields {
		l.quote(field.Name+":", field.Text)
	}
}

func (q question) offer(l *layout, scope string, permissions ...grants.PermissionView) {
	lines := []string{"Or, until the task ends:"}
	for _, p := range permissions {
		lines = append(append(lines, p.Summary), warnings(p)...)
	}
	l.say(lines...)
	l.controls("", q.approve(scope))
}

func needs(review *task.ReviewView) (lines []string) {
	for _, need := range review.Needs {
		reviewers := slices.Clone(need.People)
		for _, group := range need.Groups {
			reviewers = append(reviewers, "the group "+group)
		}
		lines = append(lines, fmt.Sprintf("It needs a yes from %d of: %s.", need.Count, strings.Join(reviewers, ", ")))
	}
	return lines
}
