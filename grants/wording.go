package grants

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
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
	chosen := w.phraseFor(tool, p)
	sentence, placed := w.opening(chosen, tool, p), chosen.Paths()
	var clauses []phrase
	for _, a := range tool.Args {
		c, mentioned := p.Arguments[a.Path]
		if mentioned && !slices.Contains(placed, a.Path) && !slices.Contains(p.Free, a.Path) {
			clauses = append(clauses, w.clause(a, &c))
		}
	}
	if len(clauses) > 0 {
		sentence = say(sentence, ", with ", join(clauses, "and"))
	}
	p.Summary, p.Layout = lay(sentence, w.notes(chosen, tool, p))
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

// filledTargets lists the targets that every call under a permission gives.
func filledTargets(tool *catalog.Tool, p *Permission) []*catalog.Argument {
	return slices.DeleteFunc(slices.Clone(tool.Args), func(a *catalog.Argument) bool {
		c, mentioned := p.Arguments[a.Path]
		return !mentioned || a.Role != catalog.Target || a.Optional || c.Absent
	})
}

// clause words an argument that the opening has not.
func (w wording) clause(a *catalog.Argument, c *Constraint) phrase {
	label, admitted := english.Label(a.Path), w.values(a, c, false)
	switch {
	case len(admitted) == 0:
		return say("no ", label)
	case c.Any:
		return say("anything as ", label, w.exceptions(a, c))
	case w.mayOmit(a, c):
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
	if w.oneCall {
		return join(ways, "and")
	}
	return say(join(ways, either(a)), w.exceptions(a, c))
}

// either joins the values that an argument may hold. It is "or" only where a call must pick one.
func either(a *catalog.Argument) string {
	if a.TakesSeveral() {
		return "and/or"
	}
	return "or"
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
func (w wording) notes(chosen catalog.Phrase, tool *catalog.Tool, p *Permission) (notes []string) {
	if chosen == "" && tool.Description != "" {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
		// A server may have written it, so it must not pass for Remit's own words.
		notes = append(notes, "It is described as "+shown(firstLine)+".")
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
		unnumbered := c.Width() > YieldedValues || c.Width() == YieldedValues && !w.yieldsNamedValues(&c, a)
		if a.Role == catalog.Target && a.TakesSeveral() && unnumbered {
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
