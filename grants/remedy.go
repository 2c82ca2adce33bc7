package grants

import (
	"maps"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Remedy is a change of the policy or the catalog under which one call or plan would not have been stopped.
// It holds only the catalog's own words, and never an agent's.
type Remedy struct {
	// Key is the setting to change.
	Key string `json:"key"`
	// Argument is the one whose usual values are to change.
	Argument string `json:"argument,omitempty"`
	// Values are to be added to the setting.
	Values []string `json:"values"`
}

// The settings that a remedy can change.
const (
	KeyAutoApprove   = "auto_approve"
	KeyStandingTools = "standing_tools"
	KeyUsual         = "usual"
)

// RemedyForPlan gives what would grant a plan unasked. It is nil for one that deletes, or that needs a person whatever the policy says.
func RemedyForPlan(plan []Permission) *Remedy {
	var effects []string
	for _, p := range plan {
		if p.NeedsPerson != "" || p.Effect == catalog.Destructive {
			return nil
		}
		effects = append(effects, string(p.Effect))
	}
	slices.Sort(effects)
	return &Remedy{Key: KeyAutoApprove, Values: slices.Compact(effects)}
}

// RemedyByStanding gives what would let a read pass with no plan. It is nil for a tool that can do more than read.
func (c *Call) RemedyByStanding() *Remedy {
	if !onlyReads(c.Tool) || c.NamesCredential() {
		return nil
	}
	return &Remedy{Key: KeyStandingTools, Values: []string{c.Tool.Name}}
}

func onlyReads(tool *catalog.Tool) bool {
	effect := tool.Effect
	for _, byValue := range tool.EffectBy {
		for _, other := range byValue {
			effect = catalog.Riskier(effect, other)
		}
	}
	return effect == catalog.Read
}

// RemedyByUsual gives the value of an option that alone keeps a call outside a plan which does not mention the option, or nil.
// A target is never offered, since a hijacked agent could make its own the most frequent.
func (c *Call) RemedyByUsual(plan []Permission, yields []Yielded) *Remedy {
	for _, a := range c.Tool.Args {
		values := c.held[a].values
		if a.Role != catalog.Option || len(values) != 1 || !values[0].sound || c.Tool.EffectBy[a.Path] != nil || !isListedChoice(a, values[0].Text) {
			continue
		}
		without := *c
		without.held = maps.Clone(c.held)
		without.held[a] = held{gap: true}
		fits := func(p Permission) bool {
			_, mentioned := p.Arguments[a.Path]
			return !mentioned && p.Exact == "" && p.Allows(&without, yields)
		}
		if slices.ContainsFunc(plan, fits) {
			return &Remedy{Key: KeyUsual, Argument: a.Path, Values: []string{values[0].Text}}
		}
	}
	return nil
}

func isListedChoice(a *catalog.Argument, text string) bool {
	return text == "true" || text == "false" || slices.ContainsFunc(a.Enum, func(choice canon.Scalar) bool { return choice.Text == text })
}
