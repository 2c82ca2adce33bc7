package grants

import (
	"maps"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// derive works out what follows from a permission's constraints alone.
func (p *Permission) derive(tool *catalog.Tool) {
	p.Effect = p.effect(tool)
	for _, a := range tool.Args {
		c, mentioned := p.Arguments[a.Path]
		if a.Role == catalog.Content && (!mentioned || c.Any) {
			p.Free = append(p.Free, a.Path)
		}
	}
	p.Form = p.form(tool)
	p.Service, p.WayOut = tool.File.Service(), p.IsWayOut(tool)
}

// effect is that of the riskiest call that the permission allows.
func (p *Permission) effect(tool *catalog.Tool) catalog.Effect {
	mayOmit := false
	effect := tool.EffectWith(func(path string) []string {
		a := tool.Arguments[path]
		c, mentioned := p.Arguments[path]
		mayOmit = mayOmit || a.Default == nil && (!mentioned || a.Optional || c.Absent) || c.admitsUnlisted()
		switch {
		case c.admitsUnlisted():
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
