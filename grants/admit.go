package grants

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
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
// values canonical, names resolved, and all of it under the ceiling.
func Admit(drafts []Permission, terms Terms) (plan []Permission, refused []Refusal) {
	ad := admission{Terms: terms}
	for _, draft := range drafts {
		if p, ok := ad.permission(draft); ok {
			plan = append(plan, p)
		}
	}
	all := slices.Concat(terms.Held, plan)
	for i := range plan {
		p := &plan[i]
		p.NeedsPerson = cmp.Or(p.NeedsPerson, terms.steered(*p, all), terms.widens(*p), terms.reopens(*p))
		p.Warnings = terms.Warnings(*p)
	}
	plan = slices.DeleteFunc(plan, func(p Permission) bool {
		if p.NeedsPerson != "" && !terms.Attended {
			ad.refuse(p, "it needs a person: "+p.NeedsPerson)
			return true
		}
		return false
	})
	number(plan, terms.Held)
	return plan, ad.refused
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
	for i, n := 0, len(held); i < len(plan); i++ {
		for plan[i].ID == "" {
			if n++; !taken[fmt.Sprint("p", n)] {
				plan[i].ID = fmt.Sprint("p", n)
			}
		}
	}
}

type admission struct {
	Terms
	refused []Refusal
}

func (ad *admission) refuse(p Permission, reason string) {
	ad.refused = append(ad.refused, Refusal{canon.Clip(p.Tool, 128), reason, p.Serves})
}

func (ad *admission) permission(draft Permission) (Permission, bool) {
	p := Permission{ID: draft.ID, Tool: draft.Tool, MaxCalls: draft.MaxCalls, Serves: draft.Serves,
		Arguments: map[string]Constraint{}}
	if err := draft.Validate(ad.Catalog); err != nil {
		ad.refuse(p, err.Error())
		return p, false
	}
	tool := ad.Catalog.Tool(p.Tool)
	if !ad.Ceiling.Offers(tool) {
		ad.refuse(p, ForbiddenTool(p.Tool))
		return p, false
	}
	if ad.Ceiling.AlwaysAsks(p.Tool) && !ad.Attended {
		p.NeedsPerson = "the operator's policy asks about every call of " + p.Tool
	}
	for _, a := range tool.Args {
		c, mentioned := draft.Arguments[a.Path]
		if !mentioned {
			continue
		}
		// Whatever emptied the constraint has left its reason.
		if c = ad.constraint(p, a, c); c.closed() && !c.Absent && len(c.Candidates) == 0 {
			return p, false
		}
		p.Arguments[a.Path] = c
	}
	p.finish(tool)
	for _, a := range tool.Args {
		c := p.Arguments[a.Path]
		if c.closed() && len(c.Candidates) == 0 && a.Default == nil && ad.Ceiling.requires(a) {
			ad.refuse(p, forbiddenGap(a))
			return p, false
		}
		if len(c.Candidates) > 0 {
			p.NeedsPerson = fmt.Sprintf("a name for %s has several matches", a.Path)
		}
	}
	if path := ad.Ceiling.unbounded(&p, tool); path != "" {
		p.NeedsPerson = path + " may be anything"
	}
	return p, true
}

func (ad *admission) constraint(p Permission, a *catalog.Argument, draft Constraint) Constraint {
	c := Constraint{Name: draft.Name, From: draft.From, Where: draft.Where, Absent: draft.Absent, Any: draft.Any}
	if draft.Field != "" {
		c.Field = draft.field(a, ad.Catalog)
	}
	if draft.Max != nil {
		most, _ := canon.ParseNumber(draft.Max.Text)
		c.Max = &canon.Scalar{Text: string(most), Bare: true}
	}
	for _, root := range draft.Under {
		c.Under = append(c.Under, a.Read(root).Values...)
	}
	for _, s := range draft.OneOf {
		c.list(ad.underCeiling(p, a, s)...)
	}
	if draft.In != nil {
		c.In = ad.container(p, a, draft.In)
	}
	for _, name := range draft.Name {
		ad.resolve(p, a, name, &c)
	}
	return c
}

func (c *Constraint) list(values ...canon.Scalar) {
	for _, v := range values {
		if !slices.ContainsFunc(c.OneOf, func(listed canon.Scalar) bool { return listed.Text == v.Text }) {
			c.OneOf = append(c.OneOf, v)
		}
	}
}

// underCeiling gives the canonical values of a scalar that the ceiling admits.
// A scoped value is judged on the call, which gives its scope.
func (ad *admission) underCeiling(p Permission, a *catalog.Argument, s canon.Scalar) []canon.Scalar {
	s = asArgumentTakes(a, s)
	if a.Role == catalog.Content {
		return []canon.Scalar{s}
	}
	var kept []canon.Scalar
	for _, v := range valuesOf(a.Read(s.Text)) {
		v.Bare = s.Bare && v.Text == s.Text
		why, err := "", error(nil)
		if len(a.Within) == 0 {
			v.followLinks(ad.Disk, a)
			why, err = ad.Ceiling.forbidsValue(a, v, ad.Environment)
		}
		switch {
		case err != nil:
			ad.refuse(p, err.Error())
		case why != "":
			ad.refuse(p, why)
		default:
			kept = append(kept, v.Scalar)
		}
	}
	return kept
}

// asArgumentTakes settles what a number such as 1.10 stands for: the number 1.1 where
// the argument takes numbers, and that very text where it takes only text.
func asArgumentTakes(a *catalog.Argument, s canon.Scalar) canon.Scalar {
	takesText := slices.Contains(a.Types, "string")
	switch {
	case s.AsNumber() == s:
		return s
	case a.Role == catalog.Amount || len(a.Types) > 0 && !takesText:
		return s.AsNumber()
	case len(a.Types) == 1:
		return canon.Scalar{Text: s.Text}
	default:
		return s
	}
}

// resolve never guesses: several matches go to a person, and none is refused.
func (ad *admission) resolve(p Permission, a *catalog.Argument, name string, c *Constraint) {
	found, err := ad.Find(a.Kind, name)
	if err != nil {
		ad.refuse(p, fmt.Sprintf("%s could not be looked up: %v", quote(name), err))
		return
	}
	var entries []catalog.Entry
	ids := set{}
	for _, entry := range found {
		if ids[entry.ID.Text] {
			continue
		}
		ids[entry.ID.Text] = true
		for _, id := range ad.underCeiling(p, a, entry.ID) {
			entries = append(entries, catalog.Entry{Name: entry.Name, ID: id})
		}
	}
	switch {
	case len(ids) == 0:
		ad.refuse(p, fmt.Sprintf("no %s is named %s", a.Kind.Name, quote(name)))
	case len(ids) == 1:
		c.adopt(entries...)
	case ad.Attended:
		c.Candidates = append(c.Candidates, entries...)
	default:
		ad.refuse(p, fmt.Sprintf("it needs a person: the name %s has %d matches", quote(name), len(ids)))
	}
}

func (c *Constraint) adopt(entries ...catalog.Entry) {
	for _, entry := range entries {
		c.list(entry.ID)
		c.Resolved = append(c.Resolved, entry)
	}
}
