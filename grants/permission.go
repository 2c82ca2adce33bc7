// Package grants says what a permission means: whether a call lies within it and under
// the operator's ceiling, how wide it is, and how that is put into words. It reaches
// the outside only through the [Environment] that it is given.
//
// A permission has one type for each stage of its life. A planner or a caller sends a
// [Proposed] one. [Admit] turns that into a [Permission], which is all that can be
// matched or written to OpenFGA. A [PermissionView] is what goes on the wire, and
// the store has a form of its own.
//
// The package keeps these laws:
//
//   - The zero value of a permission, a constraint or a ceiling allows nothing.
//   - All of a call's arguments pass under one permission, so grants never
//     combine into a pair that nobody granted.
//   - What is executed means the same as what was shown and matched.
//   - A sentence may sound wider than its permission, and never narrower.
//   - Two different values never share an OpenFGA id.
package grants

import (
	"maps"
	"reflect"
	"slices"

	"github.com/remit/remit/grants/catalog"
)

// Limits on the size of a plan.
const (
	MaxPermissions = 200
	// MaxValues bounds the values of one constraint, and of one argument of a call.
	MaxValues = 1000
	// MaxListed bounds the values that all of a task's permissions list, each of which may be a tuple.
	MaxListed = 10_000
)

// Permission lets a task call one tool with some arguments. Only [Admit] and an
// escalation make one.
type Permission struct {
	ID        string
	Tool      string
	MaxCalls  Budget
	Arguments map[string]Constraint
	// Serves quotes the words of the prompt that need this permission.
	Serves string
	// Explore is set for a read that the request did not ask for. It yields nothing, and marks the task.
	Explore bool
	// Effect is that of the riskiest call that the permission allows.
	Effect catalog.Effect
	// Summary says how wide the permission is. Every channel shows these same words.
	Summary string
	// Layout marks the parts of Summary for a channel that can set them apart.
	Layout Layout
	// Service names the tool's catalog, and Places says in words where a read may look. An [Outline] is made of them.
	Service string
	Places  []string
	// WayOut is set when a call can hand something of the agent's choice to anyone but the user.
	WayOut bool
	// Free names the content arguments that the agent chooses.
	Free []string
	// NeedsPerson says why only a person may grant this, or is empty.
	NeedsPerson string
	Warnings    []Warning
	// Form is how the permission stands in OpenFGA.
	Form Form
	// Exact is the hash of the only call that an approved escalation allows.
	Exact string
}

// PermissionView is a [Permission] as the API and events show it.
type PermissionView struct {
	ID          string                `json:"id,omitempty"`
	Tool        string                `json:"tool"`
	MaxCalls    Budget                `json:"max_calls,omitzero"`
	Arguments   map[string]Constraint `json:"arguments"`
	Serves      string                `json:"serves,omitempty"`
	Explore     bool                  `json:"explore,omitzero"`
	Effect      catalog.Effect        `json:"effect,omitempty"`
	Summary     string                `json:"summary,omitempty"`
	Layout      Layout                `json:"-"`
	Service     string                `json:"service,omitempty"`
	Places      []string              `json:"places,omitempty"`
	WayOut      bool                  `json:"way_out,omitzero"`
	Free        []string              `json:"free,omitempty"`
	NeedsPerson string                `json:"needs_person,omitempty"`
	Warnings    []Warning             `json:"warnings,omitempty"`
	Form        Form                  `json:"form,omitempty"`
	Exact       string                `json:"exact,omitempty"`
}

// Views gives a plan as it goes on the wire.
func Views(plan []Permission) []PermissionView {
	views := make([]PermissionView, len(plan))
	for i, p := range plan {
		views[i] = PermissionView(p)
	}
	return views
}

// Proposed gives the permission as a saved plan holds it, without all that [Admit] works out.
func (v PermissionView) Proposed() Proposed {
	saved := Proposed{Tool: v.Tool, MaxCalls: v.MaxCalls, Arguments: map[string]Bounds{}, Serves: v.Serves, Explore: v.Explore}
	for path, c := range v.Arguments {
		saved.Arguments[path] = c.Bounds
	}
	return saved
}

// SavedPlan gives the permissions of a reply as a plan that can be sent with another task.
func SavedPlan(views []PermissionView) []Proposed {
	saved := make([]Proposed, len(views))
	for i, v := range views {
		saved[i] = v.Proposed()
	}
	return saved
}

// Refusal is something that was asked for and dropped.
type Refusal struct {
	Tool   string `json:"tool"`
	Reason string `json:"reason"`
	Serves string `json:"serves,omitempty"`
}

// Listed counts the values that a plan lists.
func Listed(plan []Permission) (n int) {
	for _, p := range plan {
		for _, c := range p.Arguments {
			n += len(c.OneOf)
			if c.In != nil {
				n += len(c.In.OneOf)
			}
		}
	}
	return n
}

// Sources lists the tools whose results the permission draws on.
func (p *Permission) Sources() []string {
	var sources []string
	for _, c := range p.Arguments {
		sources = append(sources, c.From...)
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

// AdmitsSameAs reports whether two permissions admit the same calls, however their values were named.
func (p *Permission) AdmitsSameAs(other *Permission) bool {
	same := func(a, b Constraint) bool {
		a.Name, a.Resolved, b.Name, b.Resolved = nil, nil, nil, nil
		return reflect.DeepEqual(a, b)
	}
	return p.Tool == other.Tool && p.Effect == other.Effect && p.Exact == other.Exact && p.Explore == other.Explore &&
		maps.EqualFunc(p.Arguments, other.Arguments, same)
}
