package grants

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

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

	record                           bool
	autoApprove                      []catalog.Effect
	offered, standing, ask, allowAny set
	// values holds the limits that a kind's values must all pass.
	values     map[*catalog.Kind][]*valueLimit
	maxAmounts map[string]canon.Number
	reviews    []reviewRule
}

// Records reports whether the audit log keeps content, from which a task can be replayed.
func (c *Ceiling) Records() bool { return c.record && c.Shadow }

// Offers reports whether a tool can be granted at all.
func (c *Ceiling) Offers(tool *catalog.Tool) bool { return c.offered[tool.Name] }

// IsStanding reports whether every task may call a tool without a plan.
func (c *Ceiling) IsStanding(tool string) bool {
	return c.standing[tool] && c.offered[tool] && !c.ask[tool]
}

// Stands reports whether a call needs no plan. A standing tool does not sweep in a credential.
func (c *Ceiling) Stands(call *Call) bool {
	return c.IsStanding(call.Tool.Name) && !call.NamesCredential()
}

// LetsLookAround reports whether a tool's reads need no permission.
func (c *Ceiling) LetsLookAround(tool string) bool {
	return slices.Contains(c.autoApprove, catalog.Read) && !c.ask[tool]
}

// AlwaysAsks reports whether each call of a tool needs a person.
func (c *Ceiling) AlwaysAsks(tool string) bool { return c.ask[tool] }

// AutoApproves reports whether an interactive plan can be granted unasked.
func (c *Ceiling) AutoApproves(plan []Permission) bool {
	return !slices.ContainsFunc(plan, func(p Permission) bool {
		return p.NeedsPerson != "" || !slices.Contains(c.autoApprove, p.Effect)
	})
}

// Forbids gives the reason that a call is over the ceiling, or "". An error says
// that a look-up or the disk could not be read, so that the call cannot be judged.
func (c *Ceiling) Forbids(call *Call, env Environment) (string, error) {
	if !c.Offers(call.Tool) {
		return ForbiddenTool(call.Tool.Name), nil
	}
	for _, a := range call.Tool.Args {
		if why, err := c.forbidsArgument(call, a, env); why != "" || err != nil {
			return why, err
		}
	}
	return c.forbidsTotals(call), nil
}

func (c *Ceiling) forbidsArgument(call *Call, a *catalog.Argument, env Environment) (string, error) {
	if call.held[a].gap && c.requires(a) {
		return forbiddenGap(a), nil
	}
	for _, v := range call.held[a].values {
		if a.Role == catalog.Content {
			v = contentValue(a, v, env)
		}
		for _, reading := range pathReadings(call, a, v, env) {
			if why, err := c.forbidsValue(a, reading, env); why != "" || err != nil {
				return why, err
			}
			if why, err := c.forbidsContents(call, a, reading, env.Disk); why != "" || err != nil {
				return why, err
			}
		}
	}
	return "", nil
}

// pathReadings gives what a server may take a value for. Some join an absolute file name to its folder, and some take it as it is.
func pathReadings(call *Call, a *catalog.Argument, v value, env Environment) []value {
	switch {
	case !isFileName(call.Tool, a):
		return []value{v}
	case path.IsAbs(v.Text):
		return []value{wholePath(call, a, v, env), v}
	default:
		return []value{wholePath(call, a, v, env)}
	}
}

// isFileName reports whether an argument is a path within another, which is then its folder.
func isFileName(tool *catalog.Tool, a *catalog.Argument) bool {
	return a.Format() == canon.Path && len(a.Within) == 1 && tool.Arguments[a.Within[0]].Format() == canon.Path
}

// wholePath joins a file's name to its folder, as the server will.
func wholePath(call *Call, a *catalog.Argument, name value, env Environment) value {
	folder := call.Scope(a.Within)[a.Within[0]]
	whole := valuesOf(a.Read(folder + "/" + name.Text))[0]
	whole.sound = whole.sound && name.sound
	whole.followLinks(env.Disk, a)
	return whole
}

// contentValue reads content that has a kind as a value of that kind. Content is sent
// as it is, so it is sound only when it needs no rewriting.
func contentValue(a *catalog.Argument, v value, env Environment) value {
	reading := a.Read(v.Text)
	read := valuesOf(reading)[0]
	read.sound = reading.Sound && !v.twoWays && len(reading.Values) == 1 && strings.EqualFold(reading.Sent, v.Text)
	read.followLinks(env.Disk, a)
	return read
}

// requires reports whether a call must give an argument for the ceiling to judge it:
// a search that names no channel may search them all, and a refund with no amount may refund everything.
func (c *Ceiling) requires(a *catalog.Argument) bool {
	if a.Optional || !a.Role.Constrainable() || a.Kind == nil {
		return false
	}
	_, capped := c.maxAmounts[a.Kind.Name]
	return len(c.values[a.Kind]) > 0 || capped && a.Role == catalog.Amount
}

// forbidsValue judges one value by itself.
func (c *Ceiling) forbidsValue(a *catalog.Argument, v value, env Environment) (string, error) {
	if a.Kind == nil {
		return "", nil
	}
	most, capped := c.maxAmounts[a.Kind.Name]
	if capped && a.Role == catalog.Amount && (!v.sound || !atMost(v.Text, string(most))) {
		return forbiddenValue(a, v), nil
	}
	for _, limit := range c.values[a.Kind] {
		passes, err := limit.passes(a, v, env)
		if err != nil {
			return "", fmt.Errorf("the operator's policy cannot be checked for %s: %w", shown(v.Text), err)
		}
		if !passes {
			return forbiddenValue(a, v), nil
		}
	}
	return "", nil
}

// forbidsContents judges what a call reaches below a folder that is not itself denied.
func (c *Ceiling) forbidsContents(call *Call, a *catalog.Argument, v value, root fs.FS) (string, error) {
	if a.Format() != canon.Path || a.Reach(call.Effect) == catalog.ReachesNothing {
		return "", nil
	}
	for _, limit := range c.values[a.Kind] {
		holds, err := limit.deniesBelow(call, a, v, root)
		if err != nil {
			return "", fmt.Errorf("the operator's policy cannot be checked below %s: %w", shown(v.Text), err)
		}
		if holds {
			return forbiddenValue(a, v) + ", since the call would reach a denied path below it", nil
		}
	}
	return "", nil
}

// forbidsTotals adds up all the amounts of a kind, in every argument of the call.
func (c *Ceiling) forbidsTotals(call *Call) string {
	for _, kind := range slices.Sorted(maps.Keys(c.maxAmounts)) {
		var amounts []value
		for _, a := range call.Tool.Args {
			if a.Role == catalog.Amount && a.KindName == kind {
				amounts = append(amounts, call.held[a].values...)
			}
		}
		if sum, _ := total(amounts); canon.Compare(sum, c.maxAmounts[kind]) > 0 {
			return fmt.Sprintf("the operator's policy forbids a total of %s in one call; the most is %s", sum, c.maxAmounts[kind])
		}
	}
	return ""
}

// ForbiddenTool is the reason given for a tool that the ceiling does not offer.
func ForbiddenTool(name string) string { return "the operator's policy forbids " + name }

func forbiddenGap(a *catalog.Argument) string {
	return fmt.Sprintf("the operator's policy forbids leaving out %s, since it limits that argument", a.Path)
}

func forbiddenValue(a *catalog.Argument, v value) string {
	reason := fmt.Sprintf("the operator's policy forbids %s as %s", shown(v.scoped), a.Path)
	switch {
	case !v.sound:
		return reason + ", since it could be read in more than one way"
	case a.Format() == canon.Path && !canon.IsPlaced(v.Text):
		return reason + "; an absolute path may pass"
	default:
		return reason
	}
}
