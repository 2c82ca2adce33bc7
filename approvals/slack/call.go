package slack

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/approvals/wording"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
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
		origins = append(origins, origin.Value+" "+origin.Summary)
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

// arguments shows the exact call: text as it is, and all else as JSON.
func (q question) arguments(l *layout) {
	parsed, err := canon.Parse(q.Arguments)
	l.cut = l.cut || err != nil
	object, _ := parsed.(map[string]any)
	l.say("The exact call: " + q.Tool)
	if len(object) == 0 {
		l.say("It has no arguments.")
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		text, _ := object[name].(string)
		if text == "" {
			text = string(canon.Encode(object[name]))
		}
		l.quote(name+":", text)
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
