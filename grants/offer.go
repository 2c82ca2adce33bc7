package grants

import (
	"maps"
	"path"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// ForPlanTools gives what else a person may grant along with a call's [Terms.Widened] permission, so that they are
// not asked about the same value again: each of the plan's other tools, on the call's unplanned values. A tool that destroys is
// left out unless the call destroys, and so is a way out unless the call is one.
func (t Terms) ForPlanTools(c *Call, unplanned Targets) (offered []Permission) {
	for _, held := range t.Held {
		tool := t.toolOf(&held)
		riskier := held.Effect == catalog.Destructive && c.Effect != catalog.Destructive || held.WayOut && !c.IsWayOut()
		if tool == nil || tool == c.Tool || held.Exact != "" || held.Explore || riskier {
			continue
		}
		p, changed := t.withValues(held, c, unplanned)
		if !changed {
			continue
		}
		t.complete(&p, tool)
		if !slices.ContainsFunc(offered, func(other Permission) bool { return other.AdmitsSameAs(&p) }) {
			offered = append(offered, p)
		}
	}
	return offered
}

// withValues gives a held permission with a call's unplanned values in place of its own of the same kind.
func (t Terms) withValues(held Permission, c *Call, unplanned Targets) (p Permission, changed bool) {
	p = Permission{Tool: held.Tool, MaxCalls: held.MaxCalls, Arguments: maps.Clone(held.Arguments), NeedsPerson: held.NeedsPerson}
	for _, a := range t.toolOf(&held).Args {
		own, mentioned := held.Arguments[a.Path]
		if !mentioned || own.Any || a.Role != catalog.Target || a.Kind == nil {
			continue
		}
		for _, asked := range c.Tool.Args {
			if len(unplanned[asked.Path]) == 0 || asked.Kind == nil || !asked.Kind.Is(a.Kind) {
				continue
			}
			pinned := t.pin(a, unplanned[asked.Path])
			pinned.Absent = own.Absent
			p.Arguments[a.Path], changed = pinned, true
		}
	}
	return p, changed
}

// ForPlace widens a call's [Terms.Widened] permission to the folder or the site of its unplanned values. It is
// false when they have none, and for a call that destroys or names a credential.
func (t Terms) ForPlace(c *Call, widened Permission, unplanned Targets) (Permission, bool) {
	p := Permission{Tool: widened.Tool, MaxCalls: widened.MaxCalls, Arguments: maps.Clone(widened.Arguments)}
	changed := false
	for path, values := range unplanned {
		a := c.Tool.Arguments[path]
		var places []string
		for _, v := range values {
			places = append(places, placeAround(a, v.Text))
		}
		if slices.Contains(places, "") {
			continue
		}
		listed := slices.DeleteFunc(c.Values(path), func(v canon.Scalar) bool { return slices.Contains(values, v) })
		p.Arguments[path], changed = Constraint{Bounds: Bounds{OneOf: listed, Under: outermost(a, places)}}, true
	}
	if !changed || c.Effect == catalog.Destructive {
		return Permission{}, false
	}
	t.complete(&p, c.Tool)
	return p, p.Allows(c, nil)
}

// placeAround gives the folder of a path or the site of a URL, or "". A folder at the top of the disk is too wide to offer.
func placeAround(a *catalog.Argument, text string) string {
	if !a.Read(text).Sound {
		return ""
	}
	if a.Format() == canon.URL {
		return canon.Site(text)
	}
	folder := path.Dir(text)
	if a.Format() != canon.Path || !path.IsAbs(text) || path.Dir(folder) == "/" {
		return ""
	}
	return folder
}
