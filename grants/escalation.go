package grants

import (
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Once is the permission for this very call, one time.
func (t Terms) Once(c *Call) Permission {
	p := t.pinned(c)
	p.MaxCalls, p.Exact = 1, c.Hash
	p.derive(c.Tool)
	p.Effect, p.WayOut = c.Effect, c.IsWayOut()
	t.word(&p, t.Held)
	p.Warnings = slices.Concat(t.warnings(p), pathWarnings(c))
	return p
}

// widenedSpends is how often "for the task" lets a call that spends an amount run.
// Without a bound, approving one payment would approve any total.
const widenedSpends = 5

// Widened is the permission for a call's tool and targets, with no larger total and
// free content, for the rest of a task. It is false when constraints cannot say that.
func (t Terms) Widened(c *Call) (Permission, bool) {
	p := t.pinned(c)
	for a, h := range c.held {
		if a.Role != catalog.Amount || len(h.values) == 0 {
			continue
		}
		sum, sound := total(h.values)
		if !sound {
			return p, false
		}
		p.Arguments[a.Path] = Constraint{Bounds: Bounds{Max: &canon.Scalar{Text: string(sum), Bare: true}}}
		if c.Effect != catalog.Read {
			p.MaxCalls = widenedSpends
		}
	}
	t.complete(&p, c.Tool)
	return p, p.Allows(c, nil)
}

// complete works out all that follows from the constraints of a permission that an answer would grant.
func (t Terms) complete(p *Permission, tool *catalog.Tool) {
	p.derive(tool)
	t.word(p, t.Held)
	p.Warnings = t.warnings(*p)
}

// maxNamed bounds the values of one argument whose names are looked up.
const maxNamed = 50

// pinned lists exactly the values that a call gives, under the names that they are known by.
func (t Terms) pinned(c *Call) Permission {
	p := Permission{Tool: c.Tool.Name, Arguments: map[string]Constraint{}}
	for path, values := range c.Targets() {
		p.Arguments[path] = t.pin(c.Tool.Arguments[path], values)
	}
	return p
}

func (t Terms) pin(a *catalog.Argument, values []canon.Scalar) (c Constraint) {
	c.list(a.Kind, values...)
	for _, id := range c.OneOf[:min(len(c.OneOf), maxNamed)] {
		for _, name := range t.namesOf(a.Kind, id.Text) {
			c.Resolved = append(c.Resolved, catalog.Entry{Name: name, ID: id})
		}
	}
	return c
}
