package grants

import (
	"maps"
	"slices"

	"github.com/remit/remit/grants/catalog"
)

// Obstacles says what the catalog and the ceiling now have against a permission that was granted earlier.
// Void is set when they leave it no call at all.
func (t Terms) Obstacles(p *Permission) (reasons []string, void bool) {
	tool := t.toolOf(p)
	switch {
	case tool == nil:
		return []string{"the catalog no longer has " + p.Tool + " as it was granted"}, true
	case !t.Ceiling.Offers(tool):
		return []string{ForbiddenTool(p.Tool)}, true
	case t.Ceiling.Withdraws(p, tool):
		return []string{"the operator's policy no longer lets " + t.Ceiling.unbounded(p, tool) + " be anything"}, true
	case t.Ceiling.AlwaysAsks(p.Tool) && p.Exact == "":
		reasons = append(reasons, "the operator's policy asks about every call of "+p.Tool)
	}
	for _, path := range slices.Sorted(maps.Keys(p.Arguments)) {
		c := p.Arguments[path]
		kept, forbidden := t.stillUnderCeiling(tool.Arguments[path], c)
		reasons = append(reasons, forbidden...)
		void = void || len(forbidden) > 0 && kept.admitsNoValue() && !kept.Absent
	}
	return reasons, void
}

// stillUnderCeiling gives a constraint without the listed values that the ceiling forbids, and why it does.
// A value that cannot be judged now, or not without a call, stays.
func (t Terms) stillUnderCeiling(a *catalog.Argument, c Constraint) (kept Constraint, reasons []string) {
	if len(t.Ceiling.values[a.Kind]) == 0 || len(a.Within) > 0 || a.Role == catalog.Content {
		return c, nil
	}
	kept = c
	kept.OneOf = nil
	for _, listed := range c.OneOf {
		v := value{Scalar: listed, scoped: listed.Text, sound: a.Read(listed.Text).Sound}
		v.followLinks(t.Disk, a)
		if why, _ := t.Ceiling.forbidsValue(a, v, t.Environment); why != "" {
			reasons = append(reasons, why)
		} else {
			kept.OneOf = append(kept.OneOf, listed)
		}
	}
	return kept, reasons
}
