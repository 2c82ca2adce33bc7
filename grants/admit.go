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
	// Find gives the entries of a name.
	Find func(kind *catalog.Kind, name string) ([]catalog.Entry, error)
	// Attended is set when a person will see the plan. Otherwise whatever needs
	// one is refused.
	Attended bool
	// Held is what the task already has or waits for. New ids avoid its ids.
	Held []Permission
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
		p.NeedsPerson = cmp.Or(p.NeedsPerson, ad.steered(*p, all), ad.widens(*p))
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
		if len(c.Candidates) > 0 {
			p.NeedsPerson = fmt.Sprintf("a name for %s has several matches", a.Path)
		}
		if c.Any && a.Role.Constrainable() && p.Effect != catalog.Read && !ad.Ceiling.allowAny[p.Tool+"."+a.Path] {
			p.NeedsPerson = fmt.Sprintf("%s may be anything", a.Path)
		}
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
		roots, _ := a.Format().Normalize(root)
		c.Under = append(c.Under, roots...)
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
	if a.Role == catalog.Content {
		return []canon.Scalar{s}
	}
	var kept []canon.Scalar
	values, sound := normalize(a, s.Text)
	for _, text := range values {
		v := canon.Scalar{Text: text, Bare: s.Bare && text == s.Text}
		if len(a.Within) > 0 || ad.Ceiling.admits(a, value{v, text, sound}) {
			kept = append(kept, v)
		} else {
			ad.refuse(p, forbiddenValue(a, text))
		}
	}
	return kept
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

// steered says why a destructive permission is as wide as the agent likes.
func (ad *admission) steered(p Permission, plan []Permission) string {
	if p.Effect != catalog.Destructive {
		return ""
	}
	for _, source := range p.Sources() {
		if ad.steerable(source, plan, set{}) {
			return fmt.Sprintf("it destroys whatever the agent has %s return", source)
		}
	}
	return ""
}

// widens catches a later read that loosens a destructive permission already held.
func (ad *admission) widens(p Permission) string {
	for _, held := range ad.Held {
		if ad.steered(held, ad.Held) == "" && ad.steered(held, append(slices.Clone(ad.Held), p)) != "" {
			return fmt.Sprintf("it lets the agent choose what %s destroys", held.Tool)
		}
	}
	return ""
}

// steerable reports whether the agent chooses what a tool returns: by a free
// argument, or by a target that is open or itself comes from such a tool.
func (ad *admission) steerable(name string, plan []Permission, visited set) bool {
	tool := ad.Catalog.Tool(name)
	if visited[name] || tool == nil {
		return false
	}
	visited[name] = true
	if ad.Ceiling.Stands(name) && len(tool.Args) > 0 {
		return true
	}
	for _, p := range plan {
		if p.Tool != name || p.Exact != "" {
			continue
		}
		for _, c := range p.Arguments {
			if c.Any {
				return true
			}
		}
		if len(p.Free) > 0 || slices.ContainsFunc(p.Sources(), func(s string) bool { return ad.steerable(s, plan, visited) }) {
			return true
		}
	}
	return false
}
