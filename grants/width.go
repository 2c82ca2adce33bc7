package grants

import (
	"fmt"
	"slices"

	"github.com/remit/remit/grants/catalog"
)

// unbounded names an argument that a permission leaves wholly open although only a person may do so, or is "".
func (c *Ceiling) unbounded(p *Permission, tool *catalog.Tool) string {
	if p.Effect == catalog.Read {
		return ""
	}
	for _, a := range tool.Args {
		if p.Arguments[a.Path].Any && a.Role.Constrainable() && !c.allowAny[p.Tool+"."+a.Path] {
			return a.Path
		}
	}
	return ""
}

// Withdraws reports whether a permission was granted under an allow_any that the policy no longer has.
func (c *Ceiling) Withdraws(p *Permission, tool *catalog.Tool) bool {
	return p.NeedsPerson == "" && c.unbounded(p, tool) != ""
}

// steered says why a destructive permission is as wide as the agent likes, or is "".
func (t Terms) steered(p Permission, plan []Permission) string {
	if p.Effect != catalog.Destructive {
		return ""
	}
	for _, source := range p.Sources() {
		if t.Steerable(source, plan) {
			return fmt.Sprintf("it destroys whatever the agent has %s return", source)
		}
	}
	return ""
}

// widens says why a later permission loosens a destructive one that is already held, or is "".
func (t Terms) widens(p Permission) string {
	for _, held := range t.fedBy(p) {
		if held.Effect == catalog.Destructive {
			return fmt.Sprintf("it lets the agent choose what %s destroys", held.Tool)
		}
	}
	return ""
}

// reopens says why a permission asks again for something that the user has refused, or is "".
func (t Terms) reopens(p Permission) string {
	if slices.Contains(t.Declined, p.Tool) {
		return fmt.Sprintf("a permission for %s was not approved earlier in this task", p.Tool)
	}
	for _, denial := range t.Denials {
		if denial.isNamedBy(&p) {
			return fmt.Sprintf("such a call of %s was denied earlier in this task", p.Tool)
		}
	}
	return ""
}

// fedBy gives the held permissions that draw on a permission's results, directly or through others.
func (t Terms) fedBy(source Permission) (fed []Permission) {
	if source.Explore {
		return nil
	}
	sources, taken := []string{source.Tool}, map[int]bool{}
	for next := 0; next < len(sources); next++ {
		for i, held := range t.Held {
			if !taken[i] && slices.Contains(held.Sources(), sources[next]) {
				taken[i] = true
				fed = append(fed, held)
				sources = append(sources, held.Tool)
			}
		}
	}
	return fed
}

// Steerable reports whether the agent has a say in what a tool returns: through a free
// argument, a target that the plan does not list, or one that comes from such a tool.
func (t Terms) Steerable(tool string, plan []Permission) bool { return t.steerable(tool, plan, set{}) }

func (t Terms) steerable(name string, plan []Permission, visited set) bool {
	tool := t.Catalog.Tool(name)
	if visited[name] || tool == nil {
		return false
	}
	visited[name] = true
	if t.Ceiling.IsStanding(name) && len(tool.Args) > 0 {
		return true
	}
	for _, p := range plan {
		if p.Tool != name || p.Exact != "" || p.Explore {
			continue
		}
		if len(p.Free) > 0 {
			return true
		}
		for _, c := range p.Arguments {
			if c.Width() >= RangeOfValues {
				return true
			}
		}
		if slices.ContainsFunc(p.Sources(), func(source string) bool { return t.steerable(source, plan, visited) }) {
			return true
		}
	}
	return false
}
