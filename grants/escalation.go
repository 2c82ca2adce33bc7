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
	p.Effect = c.Effect
	t.word(&p, t.Held)
	p.Warnings = slices.Concat(t.warnings(p), linkWarnings(c))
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
	p.derive(c.Tool)
	t.word(&p, t.Held)
	p.Warnings = t.warnings(p)
	return p, p.Allows(c, nil)
}

// pinned lists exactly the values that a call gives, under the names that they are known by.
func (t Terms) pinned(c *Call) Permission {
	p := Permission{Tool: c.Tool.Name, Arguments: map[string]Constraint{}}
	for path, values := range c.Targets() {
		var pin Constraint
		pin.list(values...)
		for _, id := range pin.OneOf {
			for _, name := range t.Context.NamesOf(c.Tool.Arguments[path].Kind, id.Text) {
				pin.Resolved = append(pin.Resolved, catalog.Entry{Name: name, ID: id})
			}
		}
		p.Arguments[path] = pin
	}
	return p
}
