package grants

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Ceiling is what the operator lets one agent's tasks be granted, whatever a
// planner or an approver says.
type Ceiling struct {
	MaxTTL          time.Duration
	ApprovalTimeout time.Duration
	// CancelOffPlan ends an autonomous task that tries a write outside its plan.
	CancelOffPlan bool
	// Shadow lets through what only the plan would stop.
	Shadow bool

	autoApprove                      []catalog.Effect
	offered, standing, ask, allowAny set
	layers                           []Limits // A value must pass them all.
}

// Offers reports whether a tool can be granted at all.
func (c *Ceiling) Offers(tool *catalog.Tool) bool { return c.offered[tool.Name] }

// Stands reports whether every task may call a tool without a plan.
func (c *Ceiling) Stands(tool string) bool {
	return c.standing[tool] && c.offered[tool] && !c.ask[tool]
}

// AlwaysAsks reports whether each call of a tool needs a person.
func (c *Ceiling) AlwaysAsks(tool string) bool { return c.ask[tool] }

// AutoApproves reports whether an interactive plan can be granted unasked.
func (c *Ceiling) AutoApproves(plan []Permission) bool {
	return !slices.ContainsFunc(plan, func(p Permission) bool {
		return p.NeedsPerson != "" || !slices.Contains(c.autoApprove, p.Effect)
	})
}

// Forbids gives the reason that a call's actual values are over the ceiling, or "".
func (c *Ceiling) Forbids(call *Call) string {
	if !c.Offers(call.Tool) {
		return ForbiddenTool(call.Tool.Name)
	}
	for _, a := range call.Tool.Args {
		for _, v := range call.held[a].values {
			if a.Role.Constrainable() && !c.admits(a, v) {
				return forbiddenValue(a, v.scoped)
			}
		}
	}
	return ""
}

// ForbiddenTool is the reason given for a tool that the ceiling does not offer.
func ForbiddenTool(name string) string { return "the operator's policy forbids " + name }

func forbiddenValue(a *catalog.Argument, text string) string {
	return fmt.Sprintf("the operator's policy forbids %s as %s", quote(text), a.Path)
}

func (c *Ceiling) admits(a *catalog.Argument, v value) bool {
	if a.Kind == nil {
		return true
	}
	for _, l := range c.layers {
		if most, bounded := l.MaxAmounts[a.Kind.Name]; bounded && a.Role == catalog.Amount && !atMost(v.Text, most.Text) {
			return false
		}
		for _, key := range []string{a.Kind.Name, string(a.Kind.Format)} {
			allow, listed := l.AllowValues[key]
			if listed && (!v.sound || !allowed(allow, a, v)) || denied(l.DenyValues[key], a, v) {
				return false
			}
		}
	}
	return true
}

func allowed(patterns []string, a *catalog.Argument, v value) bool {
	fold := func(text string) string { return text }
	if a.Format() == canon.Email {
		patterns = mapped(patterns, strings.ToLower)
	}
	// A cleaned path keeps ".." only at its start, where it leaves every folder.
	escapes := a.Format() == canon.Path && strings.HasPrefix(v.Text+"/", "../")
	return !escapes && matchesAny(patterns, spellings(a, v.scoped), fold)
}

// denied errs toward yes: it ignores case, as many services do, and refuses a
// value that it cannot read.
func denied(patterns []string, a *catalog.Argument, v value) bool {
	return len(patterns) > 0 && (!v.sound ||
		matchesAny(patterns, append(spellings(a, v.scoped), spellings(a, v.Text)...), strings.ToLower))
}

// spellings adds a directory's names for an id, so a pattern may give either.
func spellings(a *catalog.Argument, text string) []string {
	return append(a.Format().Spellings(text), Context{}.NamesOf(a.Kind, text)...)
}

func matchesAny(patterns, values []string, fold func(string) string) bool {
	for _, pattern := range mapped(patterns, fold) {
		for _, v := range mapped(values, fold) {
			if doublestar.MatchUnvalidated(pattern, v) {
				return true
			}
		}
	}
	return false
}

func mapped(texts []string, change func(string) string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = change(text)
	}
	return out
}
