package grants

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Suggestion is a [Remedy] as lines for the operator's files.
type Suggestion struct {
	// Where says where the lines go. Each replaces the key of its name, and other keys stay.
	Where string
	Lines string
	// Loosens says all that the lines allow.
	Loosens string
}

// Suggest writes a remedy for an agent's calls of a tool, under the rules that hold now. It
// reports false when they have the remedy already, or when it no longer fits them.
func (all *Ceilings) Suggest(cat *catalog.Catalog, agent, tool string, r Remedy) (Suggestion, bool) {
	ceiling, listed := all.For(agent)
	t := cat.Tool(tool)
	switch {
	case !listed:
		return Suggestion{}, false
	case r.Key == KeyAutoApprove:
		return all.suggestAutoApproval(agent, r.Values)
	case t == nil || !ceiling.Offers(t) || ceiling.AlwaysAsks(tool):
		return Suggestion{}, false
	case r.Key == KeyUsual:
		return suggestUsual(t, r)
	case ceiling.IsStanding(tool) || !onlyReads(t):
		return Suggestion{}, false
	}
	loosens := fmt.Sprintf("Every task of %s may call %s with no plan, with any arguments that the policy allows.", all.whom(agent), tool)
	if t.ReadsPrivately(catalog.Read) {
		loosens += " Its data may be private, so a task that reads it unasked must ask before it sends anything out."
	}
	return all.suggestInPolicy(agent, KeyStandingTools, r.Values, loosens, func(l Limits) []string { return l.StandingTools }), true
}

func (all *Ceilings) whom(agent string) string {
	if len(all.agents) == 0 {
		return "any agent"
	}
	return "the agent " + agent
}

var effectVerbs = map[catalog.Effect]string{catalog.Read: "read", catalog.Fetch: "reach the web", catalog.Write: "send or change", catalog.Destructive: "delete"}

func (all *Ceilings) suggestAutoApproval(agent string, effects []string) (Suggestion, bool) {
	ceiling, _ := all.For(agent)
	approved := effectNames(ceiling.autoApprove)
	added := slices.DeleteFunc(slices.Clone(effects), func(effect string) bool { return slices.Contains(approved, effect) })
	if len(added) == 0 {
		return Suggestion{}, false
	}
	var verbs []string
	for _, effect := range slices.Concat(approved, added) {
		verbs = append(verbs, effectVerbs[catalog.Effect(effect)])
	}
	loosens := fmt.Sprintf("Nobody sees a plan of %s before it is granted, if all that it does is to %s.", all.whom(agent), strings.Join(verbs, ", or "))
	if slices.Contains(added, string(catalog.Read)) {
		loosens += " Its tasks may also read outside their plans, and must then ask before they send anything out."
	}
	return all.suggestInPolicy(agent, KeyAutoApprove, added, loosens, func(l Limits) []string { return effectNames(l.AutoApprove) }), true
}

// effectNames keeps a list that is not given apart from an empty one.
func effectNames(effects []catalog.Effect) []string {
	if effects == nil {
		return nil
	}
	names := make([]string, len(effects))
	for i, effect := range effects {
		names[i] = string(effect)
	}
	return names
}

// suggestInPolicy adds values to a list for one agent. An agent's list can only narrow the policy's, so the
// values go there too. Each other agent that would gain by that is then held to what it has.
func (all *Ceilings) suggestInPolicy(agent, key string, added []string, loosens string, written func(Limits) []string) Suggestion {
	shared := written(all.written.Limits)
	lines := []string{"policy:", "  " + listLine(key, shared, added)}
	var agents []string
	for _, name := range slices.Sorted(maps.Keys(all.agents)) {
		own := written(all.written.Agents[name])
		switch {
		case name == agent && own != nil:
			agents = append(agents, agentLines(name, listLine(key, own, added))...)
		case name != agent && own == nil:
			agents = append(agents, agentLines(name, listLine(key, shared, nil))...)
		case name != agent && all.agents[name].wouldGain(key, own, added):
			agents = append(agents, agentLines(name, listLine(key, all.agents[name].list(key), nil))...)
		}
	}
	if len(agents) > 0 {
		lines = slices.Concat(lines, []string{"  agents:"}, agents)
	}
	return Suggestion{Where: "In remit.yaml", Lines: strings.Join(lines, "\n"), Loosens: loosens}
}

// list gives the values that a key has in effect.
func (c *Ceiling) list(key string) []string {
	if key == KeyAutoApprove {
		return effectNames(c.autoApprove)
	}
	return slices.Sorted(maps.Keys(c.standing))
}

// wouldGain reports whether an agent's own list names a value that only the policy's list keeps from it.
func (c *Ceiling) wouldGain(key string, own, added []string) bool {
	return slices.ContainsFunc(added, func(value string) bool {
		isNamed := func(pattern string) bool {
			_, err := namesMatching([]string{pattern}, []string{value})
			return err == nil
		}
		return slices.ContainsFunc(own, isNamed) && !slices.Contains(c.list(key), value)
	})
}

func agentLines(name, line string) []string {
	return []string{"    " + string(canon.Encode(name)) + ":", "      " + line}
}

// listLine quotes each value as JSON does, which YAML reads as text whatever it holds.
func listLine(key string, had, added []string) string {
	var quoted []string
	for _, value := range slices.Concat(had, added) {
		if text := string(canon.Encode(value)); !slices.Contains(quoted, text) {
			quoted = append(quoted, text)
		}
	}
	return key + ": [" + strings.Join(quoted, ", ") + "]"
}

func suggestUsual(tool *catalog.Tool, r Remedy) (Suggestion, bool) {
	a := tool.Arguments[r.Argument]
	if a == nil || a.Role != catalog.Option || slices.Contains(texts(a.Usual), r.Values[0]) {
		return Suggestion{}, false
	}
	return Suggestion{
		Where:   fmt.Sprintf("In the catalog of %s, under its argument %s", tool.Name, a.Path),
		Lines:   listLine(KeyUsual, texts(a.Usual), r.Values),
		Loosens: fmt.Sprintf("A plan of any agent that allows %s, and says nothing of %s, also allows the value %s.", tool.Name, a.Path, r.Values[0]),
	}, true
}
