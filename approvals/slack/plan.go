package slack

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/slack-go/slack"

	"github.com/remit/remit/approvals/wording"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/english"
)

// Each control of a plan has a block to itself, and this action. The option noMatch is "None of these".
const (
	pickAction = "pick"
	noMatch    = "none"
)

func keepBlock(p grants.PermissionView) string { return "keep/" + p.ID }

func choiceBlock(p grants.PermissionView, n int) string { return fmt.Sprintf("choice/%s/%d", p.ID, n) }

// plan lays out a plan in the console's order. Each line is a section with a checkbox
// of its own, since a checkbox's label is too short for a sentence.
func (q question) plan(l *layout) {
	switch {
	case len(q.Permissions) == 0:
		l.say("Do nothing yet: the plan is empty. You will be asked about each call.")
	case q.addition:
		l.say("Until the task ends, it may also")
	case q.Status == task.Pending:
		l.say("For " + wording.Span(time.Duration(q.TTL)) + ", it may")
	}
	for _, line := range q.Outline {
		for _, p := range q.Permissions {
			if slices.Contains(line.Permissions, p.ID) {
				q.permission(l, p)
			}
		}
	}
	if len(q.Refused) > 0 {
		lines := []string{"Left out"}
		for _, r := range q.Refused {
			if r.Serves != "" {
				r.Tool += ", for “" + r.Serves + "”"
			}
			lines = append(lines, r.Tool+": "+r.Reason+".")
		}
		l.say(lines...)
	}
	if q.isOpen() {
		l.controls("", q.deny(), q.approve(""))
	}
}

func (q question) permission(l *layout, p grants.PermissionView) {
	choices := wording.Choices(p)
	lines := []string{p.Summary, wording.Effect(p.Effect)}
	if p.Serves != "" {
		lines = append(lines, "For “"+p.Serves+"”")
	}
	lines = append(lines, warnings(p)...)
	if p.NeedsPerson != "" && len(choices) == 0 {
		lines = append(lines, warningSign+"Take care: "+p.NeedsPerson+".")
	}
	if !q.isOpen() {
		l.say(append(lines, q.fate(p)...)...)
		return
	}
	allow := l.option(p.ID, "Allow")
	box := slack.NewCheckboxGroupsBlockElement(pickAction, allow)
	box.InitialOptions = box.Options
	l.sayBeside(box, keepBlock(p), lines...)
	for n, choice := range choices {
		l.say(whichIsMeant(choice))
		l.controls(choiceBlock(p, n), picker(l, choice))
	}
}

// fate says what an approving verdict made of a permission, if it did not simply keep it.
func (q question) fate(p grants.PermissionView) (lines []string) {
	if q.Status != task.Approved || q.Verdict == nil {
		return nil
	}
	if isDropped(q.ApprovalView, p) {
		return []string{"✗ Not approved"}
	}
	for _, choice := range wording.Choices(p) {
		for _, match := range choice.Matches {
			if slices.ContainsFunc(q.Verdict.Choices[p.ID][choice.Argument], func(id canon.Scalar) bool { return id.Text == match.ID.Text }) {
				lines = append(lines, "Chosen: "+match.Name+" "+match.ID.Text)
			}
		}
	}
	return lines
}

// isDropped reports whether a verdict left a permission out, or chose no match for one of its names.
func isDropped(a task.ApprovalView, p grants.PermissionView) bool {
	if a.Verdict == nil {
		return false
	}
	unchosen := func(c wording.Choice) bool { return c.Needed && len(a.Verdict.Choices[p.ID][c.Argument]) == 0 }
	return !slices.Contains(a.Verdict.Permissions, p.ID) || slices.ContainsFunc(wording.Choices(p), unchosen)
}

func whichIsMeant(c wording.Choice) string {
	return "Which " + english.Label(c.Argument) + " is meant?"
}

// picker offers a name's matches. An option's value is the match's number, since an id can be too long for one.
func picker(l *layout, c wording.Choice) slack.BlockElement {
	var options []*slack.OptionBlockObject
	for i, match := range c.Matches {
		options = append(options, l.option(strconv.Itoa(i), match.Name+" "+match.ID.Text))
	}
	if !c.Several {
		options = append(options, l.option(noMatch, "None of these"))
	}
	l.cut = l.cut || len(options) > maxOptions
	if c.Several {
		return slack.NewCheckboxGroupsBlockElement(pickAction, options...)
	}
	return slack.NewRadioButtonsBlockElement(pickAction, options...)
}

// planVerdict approves what is ticked and chosen. It guesses at nothing that the click does not say.
func planVerdict(a task.ApprovalView, state *slack.BlockActionStates) (task.Verdict, error) {
	verdict := task.Verdict{Decision: task.Approve, Permissions: []string{}}
	for _, p := range a.Permissions {
		ticks, reported := picked(state, keepBlock(p))
		if !reported {
			return verdict, fault.New(fault.Malformed, "Slack did not say which lines are ticked; answer in the console")
		}
		if len(ticks) == 0 {
			continue
		}
		verdict.Permissions = append(verdict.Permissions, p.ID)
		for n, choice := range wording.Choices(p) {
			values, _ := picked(state, choiceBlock(p, n))
			if len(values) == 0 && !choice.Several {
				return verdict, fault.New(fault.Invalid, "first answer “%s”", whichIsMeant(choice))
			}
			for i, match := range choice.Matches {
				if slices.Contains(values, strconv.Itoa(i)) {
					verdict.Choose(p.ID, choice.Argument, canon.Scalar{Text: match.ID.Text})
				}
			}
		}
	}
	return verdict, nil
}

// picked gives the values that are selected in a block's control.
func picked(state *slack.BlockActionStates, blockID string) (values []string, reported bool) {
	if state == nil {
		return nil, false
	}
	control, reported := state.Values[blockID][pickAction]
	for _, option := range append(control.SelectedOptions, control.SelectedOption) {
		if option.Value != "" {
			values = append(values, option.Value)
		}
	}
	return values, reported
}
