package grants

import (
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/pattern"
)

// Targets holds the values of a call's targets, amounts and options, by path.
type Targets = map[string][]canon.Scalar

// Denial is a call that a person refused, as far as a task remembers it.
type Denial struct {
	// Call has the denied call's targets, amounts and options, and no content.
	Call *Call
	// objected holds the targets that the person was asked about.
	objected []target
}

// target identifies a value whichever argument holds it, so that moving an address from `to` to `cc` changes nothing.
type target struct{ kind, likeness string }

// NewDenial recalls a denied call. Unplanned holds those of its targets that no permission
// admitted; when it is empty, the denial is about all of them together.
func NewDenial(tool *catalog.Tool, effect catalog.Effect, targets, unplanned Targets) Denial {
	c := &Call{Tool: tool, Effect: effect, held: map[*catalog.Argument]held{}}
	for _, a := range tool.Args {
		h := held{gap: len(targets[a.Path]) == 0}
		for _, s := range targets[a.Path] {
			h.values = append(h.values, value{Scalar: s, scoped: s.Text, sound: a.Read(s.Text).Sound})
		}
		c.held[a] = h
	}
	c.scope()
	d := Denial{Call: c}
	for _, a := range tool.Args {
		for _, v := range c.held[a].values {
			if a.Role == catalog.Target && (len(unplanned) == 0 || slices.Contains(unplanned[a.Path], v.Scalar)) {
				d.objected = append(d.objected, targetOf(a, v.scoped))
			}
		}
	}
	return d
}

func targetOf(a *catalog.Argument, text string) target {
	if a.Kind == nil {
		return target{a.Path, pattern.Likeness(canon.Exact, text)}
	}
	return target{a.KindName, pattern.Likeness(a.Format(), text)}
}

// Covers reports whether a call is the denied one over again: it has the same tool, no
// milder effect, and every target that was objected to, whatever else it adds.
func (d Denial) Covers(c *Call) bool {
	if c.Tool.Name != d.Call.Tool.Name || catalog.Riskier(c.Effect, d.Call.Effect) != c.Effect {
		return false
	}
	has := map[target]bool{}
	for a, h := range c.held {
		for _, v := range h.values {
			if a.Role != catalog.Target {
				continue
			}
			has[targetOf(a, v.scoped)] = true
			if v.realPath() != "" {
				has[targetOf(a, v.realPath())] = true
			}
		}
	}
	if len(d.objected) == 0 {
		// A search that named nothing was denied. One that names something is narrower.
		return len(has) == 0
	}
	return !slices.ContainsFunc(d.objected, func(t target) bool { return !has[t] })
}

// isNamedBy reports whether a permission lists a target that was objected to.
func (d Denial) isNamedBy(p *Permission) bool {
	if p.Tool != d.Call.Tool.Name {
		return false
	}
	for path, c := range p.Arguments {
		a := d.Call.Tool.Arguments[path]
		if slices.ContainsFunc(c.OneOf, func(s canon.Scalar) bool { return slices.Contains(d.objected, targetOf(a, s.Text)) }) {
			return true
		}
	}
	return false
}

// MayAllow reports whether a permission has room for a call's targets, now or once
// its sources have yielded them.
func (p *Permission) MayAllow(c *Call) bool {
	if p.Tool != c.Tool.Name {
		return false
	}
	for a, h := range c.held {
		constraint := p.Arguments[a.Path]
		if a.Role != catalog.Target || len(constraint.From) > 0 || constraint.In != nil {
			continue
		}
		if slices.ContainsFunc(h.values, func(v value) bool { return !p.admitsValue(a, v, nil) }) {
			return false
		}
	}
	return true
}

// Unplanned gives the call's targets that none of the permissions admits in that argument.
func (c *Call) Unplanned(plan []Permission, yields []Yielded) Targets {
	unplanned := Targets{}
	for a, h := range c.held {
		for _, v := range h.values {
			admits := func(p Permission) bool { return p.Tool == c.Tool.Name && p.admitsValue(a, v, yields) }
			if a.Role == catalog.Target && !slices.ContainsFunc(plan, admits) {
				unplanned[a.Path] = append(unplanned[a.Path], v.Scalar)
			}
		}
	}
	return unplanned
}
