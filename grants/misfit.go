package grants

import (
	"fmt"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

// Limits on what a refusal spells out, since it goes into the audit log.
const (
	maxMisfits = 3
	maxAllowed = 300
)

// Misfit says which arguments keep a call outside the held permission that it comes closest
// to, and what that permission allows there, so that an agent can correct itself.
func (t Terms) Misfit(c *Call, yields []Yielded) string {
	var closest *Permission
	var fewest []*catalog.Argument
	for i := range t.Held {
		p := &t.Held[i]
		if p.Tool != c.Tool.Name || p.Exact != "" {
			continue
		}
		outside := p.argumentsOutside(c, yields)
		if closest == nil || len(outside) < len(fewest) {
			closest, fewest = p, outside
		}
	}
	if closest == nil {
		return "the plan has no permission for this tool"
	}
	if len(fewest) == 0 {
		return "its permission for this tool does not hold now"
	}
	var clauses []phrase
	for _, a := range fewest[:min(len(fewest), maxMisfits)] {
		clauses = append(clauses, say(t.misfitOf(closest, a, c.held[a], yields)))
	}
	return join(clauses, "and").String()
}

// argumentsOutside lists the arguments that the permission does not admit by itself.
func (p *Permission) argumentsOutside(c *Call, yields []Yielded) (outside []*catalog.Argument) {
	for _, a := range c.Tool.Args {
		m := matching{permission: p, yields: yields}
		if !m.allows(a, c.held[a]) || len(m.inherited) > 0 {
			outside = append(outside, a)
		}
	}
	return outside
}

func (t Terms) misfitOf(p *Permission, a *catalog.Argument, h held, yields []Yielded) string {
	// With no plan to draw on, the wording names the tool that yields a value, which the agent can call.
	allowed := wording{Terms: &t}.values(a, new(p.Arguments[a.Path]), false).String()
	switch {
	case allowed != "":
		allowed = "the plan allows " + display.Clip(allowed, maxAllowed)
	case a.Role == catalog.Option && a.Default != nil:
		allowed = "the plan allows " + shown(canon.Text(a.Default))
	default:
		allowed = "the plan allows only leaving it out"
	}
	path := display.Visible(a.Path)
	stray := slices.IndexFunc(h.values, func(v value) bool { return !p.admitsValue(a, v, yields) })
	switch {
	case a.Role == catalog.Content && !h.gap:
		return fmt.Sprintf("%s differs (%s)", path, allowed) // Content stays out of the audit log.
	case stray >= 0 && h.values[stray].isCredential(a):
		return fmt.Sprintf("%s is %s, which holds credentials or is Remit's own, so the request must name it", path, shown(h.values[stray].Text))
	case stray >= 0 && h.values[stray].realPath() != "":
		return fmt.Sprintf("%s is %s, which passes through a link (%s)", path, shown(h.values[stray].Text), allowed)
	case stray >= 0:
		return fmt.Sprintf("%s is %s (%s)", path, shown(h.values[stray].Text), allowed)
	case h.gap:
		return fmt.Sprintf("%s is missing (%s)", path, allowed)
	case a.Role == catalog.Amount:
		return fmt.Sprintf("the total of %s is too large (%s)", path, allowed)
	default:
		return fmt.Sprintf("%s is not confirmed (%s)", path, allowed)
	}
}
