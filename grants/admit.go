package grants

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

// Terms are what a plan is admitted under.
type Terms struct {
	Catalog *catalog.Catalog
	Ceiling *Ceiling
	Environment
	// Attended is set when a person will see the plan. Otherwise whatever needs
	// one is refused.
	Attended bool
	// Held is what the task already has or waits for. New ids avoid its ids.
	Held []Permission
	// Denials are the calls that the user has denied, and Declined the tools of the
	// permissions that they did not approve.
	Denials  []Denial
	Declined []string
}

// Admit turns a proposed or saved plan into one that can be shown and granted:
// its values are canonical, its names are resolved, and all of it is under the ceiling.
func Admit(proposals []Proposed, terms Terms) (plan []Permission, refused []Refusal) {
	for _, proposed := range proposals {
		ad := admission{Terms: &terms, proposed: &proposed, refused: &refused}
		if p, ok := ad.permission(); ok {
			plan = append(plan, p)
		}
	}
	all := slices.Concat(terms.Held, plan)
	for i := range plan {
		p := &plan[i]
		p.NeedsPerson = cmp.Or(p.NeedsPerson, terms.steered(*p, all), terms.widens(*p), terms.reopens(*p))
	}
	plan = slices.DeleteFunc(plan, func(p Permission) bool {
		unapprovable := p.NeedsPerson != "" && !terms.Attended
		if unapprovable {
			refused = append(refused, Refusal{p.Tool, "it needs a person, because " + p.NeedsPerson, p.Serves})
		}
		return unapprovable
	})
	number(plan, terms.Held)
	all = slices.Concat(terms.Held, plan)
	for i := range plan {
		terms.word(&plan[i], all)
		plan[i].Warnings = slices.Concat(terms.warnings(plan[i]), terms.wideReadWarning(plan[i], all))
	}
	return plan, refused
}

// number keeps the ids that a saved plan gives, and makes the others.
func number(plan, held []Permission) {
	taken := set{"": true}
	for _, p := range held {
		taken[p.ID] = true
	}
	for i, p := range plan {
		if taken[p.ID] || len(p.ID) > 64 || canon.Escape(p.ID, "_-") != p.ID {
			plan[i].ID = ""
		}
		taken[plan[i].ID] = true
	}
	n := len(held)
	for i := range plan {
		for plan[i].ID == "" {
			n++
			id := fmt.Sprint("p", n)
			if !taken[id] {
				plan[i].ID = id
			}
		}
	}
}

// admission is one proposed permission while it is being admitted.
type admission struct {
	*Terms
	proposed *Proposed
	refused  *[]Refusal
}

// argumentAdmission is one argument of it.
type argumentAdmission struct {
	admission
	argument *catalog.Argument
}

func (ad admission) refuse(reason string) {
	*ad.refused = append(*ad.refused, Refusal{display.Clip(ad.proposed.Tool, 128), reason, ad.proposed.Serves})
}

// permission is false when the proposal is refused whole.
func (ad admission) permission() (Permission, bool) {
	proposed := ad.proposed
	p := Permission{ID: proposed.ID, Tool: proposed.Tool, MaxCalls: proposed.MaxCalls, Serves: proposed.Serves, Explore: proposed.Explore,
		Arguments: map[string]Constraint{}}
	if err := proposed.Validate(ad.Catalog); err != nil {
		ad.refuse(err.Error())
		return p, false
	}
	tool := ad.Catalog.Tool(p.Tool)
	if !ad.Ceiling.Offers(tool) {
		ad.refuse(ForbiddenTool(p.Tool))
		return p, false
	}
	if ad.Ceiling.AlwaysAsks(p.Tool) && !ad.Attended {
		p.NeedsPerson = "the operator's policy asks about every call of " + p.Tool
	}
	if proposed.Pasted {
		p.NeedsPerson = "a message that was pasted into the request asks for it"
	}
	for _, a := range tool.Args {
		if !ad.constrain(&p, a) {
			return p, false
		}
	}
	p.derive(tool)
	if p.Explore && p.Effect != catalog.Read {
		ad.refuse("explore is only for a read")
		return p, false
	}
	if path := ad.Ceiling.unbounded(&p, tool); path != "" {
		p.NeedsPerson = path + " may be anything"
	}
	return p, true
}

// constrain gives a permission the admitted constraint of one argument. It is false when
// no call could then pass.
func (ad admission) constrain(p *Permission, a *catalog.Argument) bool {
	var c Constraint
	bounds, mentioned := ad.proposed.Arguments[a.Path]
	if mentioned {
		c = argumentAdmission{ad, a}.constraint(bounds)
		p.Arguments[a.Path] = c
	}
	switch {
	case len(c.Candidates) > 0:
		p.NeedsPerson = fmt.Sprintf("a name for %s has several matches", a.Path)
	case !c.admitsNoValue():
	case mentioned && !c.Absent:
		return false // Whatever emptied the constraint has given its reason.
	case a.Default == nil && ad.Ceiling.requires(a):
		ad.refuse(forbiddenGap(a))
		return false
	}
	return true
}

func (ad argumentAdmission) constraint(proposed Bounds) (granted Constraint) {
	for _, key := range constraintKeys {
		key.grant(&proposed, &granted, ad)
	}
	return granted
}

// toolOf gives a permission's tool, or nil when the catalog no longer has it or one of its arguments.
func (t Terms) toolOf(p *Permission) *catalog.Tool {
	tool := t.Catalog.Tool(p.Tool)
	for path := range p.Arguments {
		if tool != nil && tool.Arguments[path] == nil {
			return nil
		}
	}
	return tool
}
