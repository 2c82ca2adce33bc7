package grants

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
	"github.com/remit/remit/internal/display"
)

// wording is what the words for a permission depend on, besides the permission itself.
type wording struct {
	*Terms
	// plan holds every permission of the task, since "the lead of Website" is true only
	// while the task can read no other project.
	plan []Permission
	// oneCall is set for an approved call, which uses all of its values at once.
	oneCall bool
}

// word writes a permission's summary, which names every value that it admits. This is the only
// place where a permission is put into English.
func (t Terms) word(p *Permission, plan []Permission) {
	w := wording{Terms: &t, plan: plan, oneCall: p.Exact != ""}
	tool := t.Catalog.Tool(p.Tool)
	action := english.ActionOf(tool, p.Effect)
	sentence, mainArgument := w.opening(action, tool, p)
	var clauses []phrase
	for _, a := range tool.Args {
		c, mentioned := p.Arguments[a.Path]
		if mentioned && a != mainArgument && !slices.Contains(p.Free, a.Path) {
			clauses = append(clauses, w.clause(a, &c))
		}
	}
	if len(clauses) > 0 {
		sentence = say(sentence, ", with ", join(clauses, "and"))
	}
	p.Summary, p.Layout = lay(sentence, w.notes(action, tool, p))
	p.Places = w.places(tool, p)
}

// Reword gives a held permission with a summary that is true of all that the task now holds.
// Only a permission that draws on other tools can need that.
func (t Terms) Reword(held *Permission) *Permission {
	if len(held.Sources()) == 0 || t.toolOf(held) == nil {
		return held
	}
	reworded := *held
	t.word(&reworded, t.Held)
	return &reworded
}

// opening says what is done and how often. When the action's name points at one argument,
// it words that too and gives it.
func (w wording) opening(action english.Action, tool *catalog.Tool, p *Permission) (phrase, *catalog.Argument) {
	often := howOften(p)
	if action.Verb == "" {
		return say("Use ", literal(tool.Name), often), nil
	}
	valuesOf := func(a *catalog.Argument, withNoun bool) phrase {
		return w.values(a, new(p.Arguments[a.Path]), withNoun)
	}
	targets := filledTargets(tool, p)
	recipient := onlyOne(targets, english.IsRecipient)
	named := onlyOne(targets, func(a *catalog.Argument) bool { return action.LeadTo(a) != "" })
	switch sends := action.Sends() && recipient != nil; {
	case sends && action.Verb == "send" && (action.Object == "email" || action.Object == "mail"):
		return say("Email ", counted(valuesOf(recipient, false), often)), recipient
	case sends && action.Object == "message":
		return say(english.Capital(action.Verb), often, " to ", valuesOf(recipient, false)), recipient
	case sends:
		return say(action.String(), often, " to ", valuesOf(recipient, false)), recipient
	case named != nil:
		return say(action.LeadTo(named), " ", counted(valuesOf(named, true), often)), named
	case len(targets) == 1 && action.HasPlainObject() && !action.Sends():
		place := targets[0]
		return say(action.String(), " ", english.Preposition(place), " ", counted(valuesOf(place, true), often)), place
	default:
		return say(action.String(), often), nil
	}
}

// howOften is silent on unlimited reads, which a note covers.
func howOften(p *Permission) string {
	switch {
	case p.MaxCalls == 1:
		return " once"
	case p.MaxCalls > 1:
		return fmt.Sprintf(" up to %d times", p.MaxCalls)
	case p.Effect == catalog.Read:
		return ""
	default:
		return " any number of times"
	}
}

// counted puts a count after a target, with a comma if the count could be read into the target's own clause.
func counted(target phrase, often string) phrase {
	if often != "" && slices.Contains(target, Part{Text: " that "}) {
		often = "," + often
	}
	return say(target, often)
}

// filledTargets lists the targets that every call under a permission gives.
func filledTargets(tool *catalog.Tool, p *Permission) []*catalog.Argument {
	return slices.DeleteFunc(slices.Clone(tool.Args), func(a *catalog.Argument) bool {
		c, mentioned := p.Arguments[a.Path]
		return !mentioned || a.Role != catalog.Target || a.Optional || c.Absent
	})
}

// onlyOne gives the argument that fits, or nil when none does or several do.
func onlyOne(arguments []*catalog.Argument, fits func(*catalog.Argument) bool) *catalog.Argument {
	first := slices.IndexFunc(arguments, fits)
	if first < 0 || slices.ContainsFunc(arguments[first+1:], fits) {
		return nil
	}
	return arguments[first]
}

// clause words an argument that the opening has not.
func (w wording) clause(a *catalog.Argument, c *Constraint) phrase {
	label, admitted := english.Label(a.Path), w.values(a, c, false)
	switch {
	case len(admitted) == 0:
		return say("no ", label)
	case c.Any:
		return say("anything as ", label, w.exceptions(a, c))
	case (c.Absent || a.Optional) && !w.oneCall:
		return say(label, " ", admitted, " (or none)")
	default:
		return say(label, " ", admitted)
	}
}

// values lists every way in which a value can pass. WithNoun says what listed values are, as in "the project Website".
func (w wording) values(a *catalog.Argument, c *Constraint, withNoun bool) phrase {
	ways := w.ways(a, c)
	if withNoun && !c.Any && len(c.OneOf) > 0 && a.Format() == canon.Exact {
		ways[0] = say("the ", english.Noun(a), " ", ways[0])
	}
	switch {
	case w.oneCall:
		return join(ways, "and")
	case a.List:
		return say(join(ways, "and/or"), w.exceptions(a, c))
	default:
		return say(join(ways, "or"), w.exceptions(a, c))
	}
}

// ways gives a phrase for each way in which a value can pass.
func (w wording) ways(a *catalog.Argument, c *Constraint) (ways []phrase) {
	if c.Any {
		return anyKey{}.words(c, a, w)
	}
	for _, key := range constraintKeys {
		if key.width(&c.Bounds) != unused {
			ways = append(ways, key.words(c, a, w)...)
		}
	}
	return ways
}

func (w wording) exceptions(a *catalog.Argument, c *Constraint) phrase {
	if len(c.Except) == 0 {
		return nil
	}
	return say(" (but not ", join(exceptKey{}.words(c, a, w), "or"), ")")
}

// notes say what the sentence leaves open.
func (w wording) notes(action english.Action, tool *catalog.Tool, p *Permission) (notes []string) {
	if action.Verb == "" && tool.Description != "" {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
		notes = append(notes, display.Visible(display.Clip(firstLine, maxShown)))
	}
	if w.oneCall {
		return append(notes, "Only with exactly the arguments shown.")
	}
	if p.Explore {
		notes = append(notes, exploreNote)
	}
	if p.MaxCalls == 0 && p.Effect == catalog.Read {
		notes = append(notes, "As often as it likes.")
	}
	if len(p.Free) > 0 {
		var free []phrase
		for _, path := range p.Free {
			free = append(free, say(english.Label(path)))
		}
		notes = append(notes, "The agent chooses the "+join(free, "and").String()+".")
	}
	for _, a := range tool.Args {
		c := p.Arguments[a.Path]
		if p.Effect != catalog.Read && len(a.Usual) > 0 && (c.Width() == unused || c.Absent) {
			notes = append(notes, say("The ", english.Label(a.Path), " may be ", join(listedValues(a.Usual, nil), "or"), ".").String())
		}
		unnumbered := c.Width() > YieldedValues || c.Width() == YieldedValues && !c.yieldsOneValue()
		if a.Role == catalog.Target && a.List && unnumbered {
			notes = append(notes, "One call can name more than one "+english.Noun(a)+".")
		}
	}
	for _, source := range p.Sources() {
		if w.Steerable(source, w.plan) {
			notes = append(notes, "The agent may steer what "+source+" returns.")
		}
	}
	if w.Ceiling.AlwaysAsks(p.Tool) {
		notes = append(notes, "You will still be asked about each call.")
	}
	return notes
}
