package console

import (
	"maps"
	"net/url"
	"slices"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// card is an approval as a form.
type card struct {
	task.ApprovalView
	Groups []group
	// ForTask is the wider grant that an escalation offers, or nil.
	ForTask *line
	Call    []grants.Field
	// Mine is set when the request was the viewer's own, and Addition when the task already runs.
	Mine, Addition bool
	Proof, Next    string
	// TaskIsHidden is set for a reviewer, who sees the request alone.
	TaskIsHidden bool
}

// group is one line of a plan's outline. With several permissions it is folded, and Text stands for them.
type group struct {
	Text  string
	Lines []line
}

// groups lays a plan out, given the calls that each permission has spent.
func groups(plan []grants.PermissionView, spent map[string]int) (all []group) {
	for _, entry := range grants.Outline(plan) {
		g := group{Text: entry.Text}
		for _, p := range plan {
			if slices.Contains(entry.Permissions, p.ID) {
				l := newLine(p)
				l.Left = int(p.MaxCalls) - spent[p.ID]
				g.Lines = append(g.Lines, l)
			}
		}
		all = append(all, g)
	}
	return all
}

// line is a permission in words.
type line struct {
	grants.PermissionView
	Choices []choice
	// Left counts the calls that a budget still has.
	Left int
	// Obstacle is what the rules of now have against a granted permission.
	Obstacle broker.Obstacle
}

// choice is the question that an argument's ambiguous names raise.
type choice struct {
	Argument, Field string
	// Several is set when more than one name is ambiguous.
	Several bool
	// Needed is set when choosing none drops the line.
	Needed  bool
	Options []option
}

// option is a match for a name. Value is its id, encoded for a form.
type option struct{ Name, ID, Value string }

func newLine(p grants.PermissionView) line {
	l := line{PermissionView: p}
	for _, path := range slices.Sorted(maps.Keys(p.Arguments)) {
		c := p.Arguments[path]
		question := choice{Argument: path, Field: choiceField(p.ID, path), Several: len(c.Name)-len(c.Resolved) > 1, Needed: c.NeedsChoice()}
		for _, entry := range c.Candidates {
			question.Options = append(question.Options, option{entry.Name, entry.ID.Text, url.QueryEscape(entry.ID.Text)})
		}
		if len(question.Options) > 0 {
			l.Choices = append(l.Choices, question)
		}
	}
	return l
}

// cards gives the forms for pending approvals. A verdict returns to the page next.
func (c Console) cards(v *visit, approvals []task.ApprovalView, next string) (cards []card, err error) {
	for _, a := range approvals {
		t, err := c.Broker.Task(v.Context(), v.person, a.TaskID, 0)
		if err != nil && !onlyReviews(a, err) {
			return nil, err
		}
		form := card{ApprovalView: a, Call: a.Fields(), Mine: v.person.Is(a.User), Addition: t.Status == task.Active, Proof: v.proof(), Next: next}
		form.TaskIsHidden = err != nil
		form.Groups = groups(a.Permissions, nil)
		if a.Wider != nil {
			form.ForTask = new(newLine(*a.Wider))
		}
		cards = append(cards, form)
	}
	return cards, nil
}
