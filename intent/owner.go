package intent

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// findOwners binds what a named place lies within when the request leaves that out, as it does a repository's owner.
// A read may look under any owner. An action may not, since a stranger can make a repository of the
// same name: it takes the owner from the service's own list of the user's places, if there is one.
func (d *planning) findOwners(s *step) {
	for _, inner := range enclosing(s.tool) {
		named := s.Arguments[inner.Path]
		if len(inner.Within) != 1 || !onlyLists(named) {
			continue
		}
		owner := s.tool.Arguments[inner.Within[0]]
		c := s.Arguments[owner.Path]
		isTyped := func(v canon.Scalar) bool {
			return strings.Contains(strings.ToLower(d.src.Prompt), strings.ToLower(v.Text))
		}
		if slices.ContainsFunc(c.OneOf, isTyped) || len(c.Name)+len(c.From)+len(c.Except) > 0 {
			continue
		}
		list := d.listOf(owner)
		switch {
		case s.effect() == catalog.Read:
			c = grants.Bounds{}
		case list != nil && len(named.OneOf) == 1:
			c.Any, c.From, c.Where = false, []string{list.Name}, lexical.Words(named.OneOf[0].Text)
		default:
			continue
		}
		s.Arguments[owner.Path], s.failed[owner.Path] = c, false
	}
}

// listOf gives a public read that needs no argument and yields an argument's kind by some name, or nil.
func (d *planning) listOf(a *catalog.Argument) *catalog.Tool {
	for _, t := range d.ranked {
		needsNothing := !slices.ContainsFunc(t.Args, func(own *catalog.Argument) bool { return own.Required || own.Query() != catalog.NoQuery })
		isList := t.Effect == catalog.Read && t.SeenBy() == catalog.Public && needsNothing
		if isList && t.Supplies(a.Kind) && len(t.Yields[a.KindName][0].By) > 0 {
			return t
		}
	}
	return nil
}
