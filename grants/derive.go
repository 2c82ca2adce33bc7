package grants

import (
	"maps"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// finish works out all that follows from a permission's constraints.
func (p *Permission) finish(tool *catalog.Tool) {
	p.Effect, p.Free = p.effect(tool), nil
	for _, a := range tool.Args {
		if c, mentioned := p.Arguments[a.Path]; a.Role == catalog.Content && (!mentioned || c.Any) {
			p.Free = append(p.Free, a.Path)
		}
	}
	p.Form, p.Summary = p.form(tool), p.describe(tool)
}

// effect is that of the riskiest call that the permission allows.
func (p *Permission) effect(tool *catalog.Tool) catalog.Effect {
	mayOmit := false
	effect := tool.EffectWith(func(path string) []string {
		a := tool.Arguments[path]
		c, mentioned := p.Arguments[path]
		mayOmit = mayOmit || a.Default == nil && (!mentioned || a.Optional || c.Absent) || c.open()
		switch {
		case c.open():
			return slices.Collect(maps.Keys(tool.EffectBy[path]))
		case !mentioned && a.Default != nil:
			return []string{canon.Text(a.Default)}
		default:
			return texts(c.OneOf)
		}
	})
	if mayOmit {
		return catalog.Riskier(effect, tool.Effect)
	}
	return effect
}

// Sources lists the tools whose results the permission draws on.
func (p *Permission) Sources() []string {
	var sources []string
	for _, c := range p.Arguments {
		sources = append(sources, c.From...)
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

// Once is the permission for this very call, one time.
func (c *Call) Once(known Context) Permission {
	p := c.pinned(known)
	p.MaxCalls, p.Exact = 1, c.Hash
	p.finish(c.Tool)
	p.Effect = c.Effect
	return p
}

// widenedSpends is how often "for the task" lets a call that spends an amount run.
// Without a bound, approving one payment would approve any total.
const widenedSpends = 5

// Widened is the permission for this tool and these targets, with no larger
// total and free content, for the rest of a task. It is false when constraints
// cannot say that.
func (c *Call) Widened(known Context) (Permission, bool) {
	p := c.pinned(known)
	for a, h := range c.held {
		if a.Role != catalog.Amount || len(h.values) == 0 {
			continue
		}
		sum, sound := total(h.values)
		if !sound {
			return p, false
		}
		p.Arguments[a.Path] = Constraint{Max: &canon.Scalar{Text: string(sum), Bare: true}}
		if c.Effect != catalog.Read {
			p.MaxCalls = widenedSpends
		}
	}
	p.finish(c.Tool)
	return p, p.Allows(c, nil)
}

func (c *Call) pinned(known Context) Permission {
	p := Permission{Tool: c.Tool.Name, Arguments: map[string]Constraint{}}
	for path, values := range c.Targets() {
		var pin Constraint
		pin.list(values...)
		for _, id := range pin.OneOf {
			for _, name := range known.NamesOf(c.Tool.Arguments[path].Kind, id.Text) {
				pin.Resolved = append(pin.Resolved, catalog.Entry{Name: name, ID: id})
			}
		}
		p.Arguments[path] = pin
	}
	return p
}

// Choose settles ambiguous names with the ids that an approver chose, by
// argument. Unchosen candidates are dropped, and ok is false when that leaves
// an argument with no value.
func (p Permission) Choose(cat *catalog.Catalog, chosen map[string]canon.List[canon.Scalar]) (settled Permission, ok bool, err error) {
	p.Arguments = maps.Clone(p.Arguments)
	for path, ids := range chosen {
		c := p.Arguments[path]
		c.OneOf, c.Resolved = slices.Clone(c.OneOf), slices.Clone(c.Resolved)
		for _, id := range ids {
			i := slices.IndexFunc(c.Candidates, func(e catalog.Entry) bool { return e.ID.Text == id.Text })
			if i < 0 {
				return p, false, canon.At([]any{path}, "%s was not offered", quote(id.Text))
			}
			c.adopt(c.Candidates[i])
			p.Arguments[path] = c
		}
	}
	changed := false
	for path, c := range p.Arguments {
		if len(c.Candidates) > 0 && c.closed() && !c.Absent {
			return p, false, nil
		}
		changed, c.Candidates = changed || len(c.Candidates) > 0, nil
		p.Arguments[path] = c
	}
	if tool := cat.Tool(p.Tool); changed && tool != nil {
		// The effect and the free arguments stay as they were shown, whatever the catalog says by now.
		p.Form, p.Summary = p.form(tool), p.describe(tool)
	}
	return p, true, nil
}
