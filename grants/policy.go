package grants

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/pattern"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/internal/located"
)

// Policy is the ceiling as the operator writes it.
type Policy struct {
	Limits
	// Agents narrows the limits for each agent. Once it is set, every task names one.
	Agents map[string]Limits `json:"agents,omitempty"`
	// Record keeps the context, arguments and results of tasks in shadow mode in the audit log.
	Record bool `json:"record,omitzero"`
}

// Limits bound what any task may be granted. Tool names may be patterns.
type Limits struct {
	MaxTTL          canon.Duration   `json:"max_ttl,omitzero"`
	ApprovalTimeout canon.Duration   `json:"approval_timeout,omitzero"`
	StandingTools   []string         `json:"standing_tools,omitzero"`
	AutoApprove     []catalog.Effect `json:"auto_approve,omitzero"`
	// AllowTools, when set, forbids every other tool.
	AllowTools []string `json:"allow_tools,omitzero"`
	DenyTools  []string `json:"deny_tools,omitzero"`
	AlwaysAsk  []string `json:"always_ask,omitzero"`
	// AllowAny lists, as tool.argument, where `any` needs no person.
	AllowAny []string `json:"allow_any,omitzero"`
	// AllowValues and DenyValues hold patterns by kind or by format.
	AllowValues map[string]canon.List[canon.Scalar] `json:"allow_values,omitempty"`
	DenyValues  map[string]canon.List[canon.Scalar] `json:"deny_values,omitempty"`
	// MaxAmounts bounds the total of one call, by kind.
	MaxAmounts map[string]canon.Scalar `json:"max_amounts,omitempty"`
	// Reviews put calls to other people than the task's user. An agent's add to the policy's own.
	Reviews []Review `json:"reviews,omitempty"`
	// OffPlan is what an autonomous task's off-plan write does: cancel or deny.
	OffPlan string `json:"off_plan,omitempty"`
	// Shadow reports what the plans would stop, and stops only what the ceiling
	// forbids. An agent that does not say has the policy's own.
	Shadow *bool `json:"shadow,omitzero"`
}

// Ceilings holds the ceiling of each agent.
type Ceilings struct {
	base   *Ceiling
	agents map[string]*Ceiling
	// written is the policy that they were compiled from.
	written Policy
}

// Compile checks a policy against the catalog. Its error is a [*located.Error].
func (p Policy) Compile(cat *catalog.Catalog) (*Ceilings, error) {
	if p.Agents != nil && len(p.Agents) == 0 {
		return nil, located.At([]any{"agents"}, "it lists no agent; list those that may run, or remove the line to let any")
	}
	base, err := p.compile(cat, nil)
	if err != nil {
		return nil, err
	}
	base.record = p.Record
	all := &Ceilings{base: base, agents: map[string]*Ceiling{}, written: p}
	for _, name := range slices.Sorted(maps.Keys(p.Agents)) {
		all.agents[name], err = p.Agents[name].compile(cat, base)
		if err != nil {
			return nil, located.Within(err, "agents", name)
		}
	}
	every, some := all.Shadowed()
	if p.Record && !every && len(some) == 0 {
		return nil, located.At([]any{"record"}, "only tasks in shadow mode are recorded; add shadow: true, or remove this line")
	}
	return all, nil
}

// For gives an agent's ceiling. One that the policy does not list gets a
// ceiling that forbids everything, and false.
func (all *Ceilings) For(agent string) (*Ceiling, bool) {
	if len(all.agents) == 0 {
		return all.base, true
	}
	if c := all.agents[agent]; c != nil {
		return c, true
	}
	return &Ceiling{}, false
}

// Shadowed reports whether every agent is in shadow mode, and else names those that are.
func (all *Ceilings) Shadowed() (every bool, agents []string) {
	agents = slices.DeleteFunc(slices.Sorted(maps.Keys(all.agents)), func(name string) bool { return !all.agents[name].Shadow })
	if all.base.Shadow && len(agents) == len(all.agents) {
		return true, nil
	}
	return false, agents
}

// StandingTools lists the tools that stand for any agent.
func (all *Ceilings) StandingTools() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all.base.standing)), func(tool string) bool { return !all.base.IsStanding(tool) })
}

type set = lexical.Set

// compile makes the ceiling of these limits, never wider than outer.
func (l Limits) compile(cat *catalog.Catalog, outer *Ceiling) (*Ceiling, error) {
	if err := l.validate(cat); err != nil {
		return nil, err
	}
	var tools, arguments []string
	for _, t := range cat.Tools {
		tools = append(tools, t.Name)
		for _, a := range t.Args {
			arguments = append(arguments, t.Name+"."+a.Path)
		}
	}
	var fault error
	expand := func(key string, patterns, names []string) set {
		found, err := namesMatching(patterns, names)
		fault = cmp.Or(fault, located.Within(err, key))
		return found
	}
	c := &Ceiling{
		MaxTTL:          l.MaxTTL.Or(time.Hour),
		ApprovalTimeout: l.ApprovalTimeout.Or(15 * time.Minute),
		CancelOffPlan:   l.OffPlan != "deny",
		Shadow:          l.Shadow != nil && *l.Shadow,
		autoApprove:     l.AutoApprove,
		offered:         expand("allow_tools", l.AllowTools, tools),
		standing:        expand("standing_tools", l.StandingTools, tools),
		ask:             expand("always_ask", l.AlwaysAsk, tools),
		allowAny:        expand("allow_any", l.AllowAny, arguments),
		values:          map[*catalog.Kind][]*valueLimit{},
		maxAmounts:      map[string]canon.Number{},
	}
	for kind, most := range l.MaxAmounts {
		c.maxAmounts[kind], _ = canon.ParseAmount(most.Text) // It has been validated.
	}
	if err := c.addValueLimits(l.AllowValues, pattern.Allow, cat); err != nil {
		return nil, located.Within(err, "allow_values")
	}
	if err := c.addValueLimits(l.DenyValues, pattern.Deny, cat); err != nil {
		return nil, located.Within(err, "deny_values")
	}
	reviews, err := compileReviews(l.Reviews, cat)
	if err != nil {
		return nil, located.Within(err, "reviews")
	}
	c.reviews = reviews
	if l.AllowTools == nil {
		for _, tool := range tools {
			c.offered[tool] = true
		}
	}
	for tool := range expand("deny_tools", l.DenyTools, tools) {
		delete(c.offered, tool)
	}
	if outer != nil {
		c.narrowTo(outer, l)
	}
	return c, fault
}

func (c *Ceiling) narrowTo(outer *Ceiling, l Limits) {
	c.MaxTTL = min(l.MaxTTL.Or(outer.MaxTTL), outer.MaxTTL)
	c.ApprovalTimeout = min(l.ApprovalTimeout.Or(outer.ApprovalTimeout), outer.ApprovalTimeout)
	c.record = outer.record
	c.CancelOffPlan = outer.CancelOffPlan || l.OffPlan == "cancel"
	c.Shadow = c.Shadow || l.Shadow == nil && outer.Shadow
	for kind, limits := range outer.values {
		c.values[kind] = append(c.values[kind], limits...)
	}
	for kind, most := range outer.maxAmounts {
		if own, capped := c.maxAmounts[kind]; !capped || canon.Compare(most, own) < 0 {
			c.maxAmounts[kind] = most
		}
	}
	c.offered = intersect(outer.offered, c.offered, true)
	c.standing = intersect(outer.standing, c.standing, l.StandingTools != nil)
	c.allowAny = intersect(outer.allowAny, c.allowAny, l.AllowAny != nil)
	maps.Copy(c.ask, outer.ask)
	c.reviews = slices.Concat(outer.reviews, c.reviews)
	c.autoApprove = slices.DeleteFunc(slices.Clone(outer.autoApprove), func(e catalog.Effect) bool {
		return l.AutoApprove != nil && !slices.Contains(l.AutoApprove, e)
	})
}

func intersect(outer, inner set, innerGiven bool) set {
	both := maps.Clone(outer)
	maps.DeleteFunc(both, func(name string, _ bool) bool { return innerGiven && !inner[name] })
	return both
}

// namesMatching refuses a pattern that matches nothing: a misspelt name would
// otherwise leave a tool open.
func namesMatching(patterns, names []string) (set, error) {
	found := set{}
	for i, glob := range patterns {
		matched := false
		for _, name := range names {
			if name == glob || doublestar.MatchUnvalidated(glob, name) {
				found[name], matched = true, true
			}
		}
		if !matched {
			return found, located.At([]any{i}, "%.80q matches nothing in the catalog", glob)
		}
	}
	return found, nil
}

func (l Limits) validate(cat *catalog.Catalog) error {
	if !slices.Contains([]string{"", "cancel", "deny"}, l.OffPlan) {
		return located.At([]any{"off_plan"}, "must be cancel or deny")
	}
	for kind, most := range l.MaxAmounts {
		if !isAmount(most.Text) || !hasAmount(cat, kind) {
			return located.At([]any{"max_amounts", kind}, "needs the kind of an argument with the role amount, and a number from 0 up")
		}
	}
	return nil
}

func hasAmount(cat *catalog.Catalog, kind string) bool {
	return slices.ContainsFunc(cat.Tools, func(t *catalog.Tool) bool {
		return slices.ContainsFunc(t.Args, func(a *catalog.Argument) bool { return a.Role == catalog.Amount && a.KindName == kind })
	})
}

// addValueLimits compiles each list for every kind that its key names, by name or by format.
func (c *Ceiling) addValueLimits(byKey map[string]canon.List[canon.Scalar], sense pattern.Sense, cat *catalog.Catalog) error {
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		kinds := cat.KindsCalled(key)
		if len(kinds) == 0 && !canon.Format(key).IsNamed() {
			return located.At([]any{key}, "this is neither a kind of the catalog nor a format (email, url, path)")
		}
		if len(kinds) == 0 {
			// No tool takes the format yet, but a wrong pattern must not wait for the first that does.
			kinds = []*catalog.Kind{{Name: key, Format: canon.Format(key)}}
		}
		if sense == pattern.Deny && len(byKey[key]) == 0 {
			continue
		}
		for _, kind := range kinds {
			limit, err := compileLimit(byKey[key], kind, sense)
			if err != nil {
				return located.Within(err, key)
			}
			c.values[kind] = append(c.values[kind], limit)
		}
	}
	return nil
}
