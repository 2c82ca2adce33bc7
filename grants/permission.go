// Package grants decides whether a call lies within a permission and under the
// operator's ceiling. It does no I/O, and keeps these laws:
//
//   - The zero value of every type allows nothing.
//   - All of a call's arguments pass under one permission, so grants never
//     combine into a pair that nobody granted.
//   - What is matched is the canonical form that is shown and executed.
//   - Two different values never share an OpenFGA id.
package grants

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/grants/canon"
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

// Permission lets a task call one tool with some arguments.
type Permission struct {
	ID        string                `json:"id,omitempty"`
	Tool      string                `json:"tool"`
	MaxCalls  Budget                `json:"max_calls,omitzero"`
	Arguments map[string]Constraint `json:"arguments"`
	// Serves quotes the words of the prompt that need this permission.
	Serves string `json:"serves,omitempty"`

	// The rest is worked out by [Admit], whatever a saved plan says.

	Effect catalog.Effect `json:"effect,omitempty"`
	// Summary says in a sentence how wide the permission is.
	Summary string `json:"summary,omitempty"`
	// Free names the content arguments that the agent chooses.
	Free []string `json:"free,omitempty"`
	// NeedsPerson says why only a person may grant this, or is empty.
	NeedsPerson string `json:"needs_person,omitempty"`
	// Warnings say what else granting the permission does.
	Warnings []string `json:"warnings,omitempty"`
	// Form is how the permission stands in OpenFGA.
	Form Form `json:"form,omitempty"`
	// Exact is the hash of the only call that an approved escalation allows.
	Exact string `json:"exact,omitempty"`
}

// Budget is a number of calls. Zero, which cannot be written, is unlimited.
type Budget int

// UnmarshalJSON implements json.Unmarshaler.
func (b *Budget) UnmarshalJSON(data []byte) error {
	if n, err := canon.ParseNumber(string(data)); err == nil {
		data = []byte(n) // Some encoders write 1 as 1.0.
	}
	if err := json.Unmarshal(data, (*int)(b)); err != nil || *b < 1 {
		return errors.New("must be a whole number from 1 up; leave it out for no limit")
	}
	return nil
}

// Constraint says what one argument may hold. A value passes if any key admits it.
type Constraint struct {
	OneOf []canon.Scalar     `json:"one_of,omitempty"`
	Name  canon.List[string] `json:"name,omitempty"`
	From  canon.List[string] `json:"from,omitempty"`
	// Field picks one of the paths that From's tools yield.
	Field string `json:"field,omitempty"`
	// Where holds words that a yielded value's record must all contain.
	Where  canon.List[string] `json:"where,omitempty"`
	Under  canon.List[string] `json:"under,omitempty"`
	Max    *canon.Scalar      `json:"max,omitzero"`
	In     *Container         `json:"in,omitzero"`
	Absent bool               `json:"absent,omitzero"`
	Any    bool               `json:"any,omitzero"`

	// Resolved gives each Name that has one id, which [Admit] adds to OneOf.
	Resolved []catalog.Entry `json:"resolved,omitempty"`
	// Candidates gives the matches of an ambiguous Name. None is admitted until
	// the approver chooses it.
	Candidates []catalog.Entry `json:"candidates,omitempty"`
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
			if n += len(c.OneOf); c.In != nil {
				n += len(c.In.OneOf)
			}
		}
	}
	return n
}

// open reports whether the constraint admits values that it does not list.
func (c Constraint) open() bool {
	return c.Any || len(c.From) > 0 || len(c.Under) > 0 || c.Max != nil || c.In != nil
}

// closed reports whether the constraint admits no value.
func (c Constraint) closed() bool { return !c.open() && len(c.OneOf) == 0 }

// Validate checks that a permission makes sense for the catalog. Its error is a
// [*canon.Error].
func (p Permission) Validate(cat *catalog.Catalog) error {
	tool := cat.Tool(p.Tool)
	if tool == nil {
		return canon.At([]any{"tool"}, "%.80q is not in the catalog", p.Tool)
	}
	if p.Exact != "" {
		return canon.At([]any{"exact"}, "the approval of one call cannot be saved in a plan")
	}
	for _, path := range slices.Sorted(maps.Keys(p.Arguments)) {
		if err := p.Arguments[path].validate(tool.Arguments[path], cat); err != nil {
			return canon.Within(err, "arguments", path)
		}
	}
	return nil
}

func (c Constraint) validate(a *catalog.Argument, cat *catalog.Catalog) error {
	switch {
	case a == nil:
		return errors.New("the tool has no such argument")
	case c.closed() && len(c.Name) == 0 && !c.Absent:
		return errors.New("the constraint is empty; use one_of, name, from, under, max, in, absent or any")
	case a.Role == catalog.Forbidden && (!c.closed() || len(c.Name) > 0):
		return errors.New("the catalog forbids this argument")
	case len(c.OneOf)+len(c.Name)+len(c.Under)+len(c.From)+len(c.Where) > MaxValues:
		return fmt.Errorf("the constraint has more than %d values", MaxValues)
	case len(c.Name) > 0 && a.Kind == nil:
		return errors.New("name needs an argument with a kind")
	case len(c.From) == 0 && (c.Field != "" || len(c.Where) > 0):
		return errors.New("field and where need from")
	case slices.ContainsFunc(c.Where, func(w string) bool { return len(canon.Words(w)) == 0 }):
		return errors.New("where needs words")
	case c.Max != nil && a.Role != catalog.Amount:
		return errors.New("max needs an argument with the role amount")
	case c.Max != nil && !isAmount(c.Max.Text):
		return errors.New("max must be a number from 0 up")
	}
	if c.In != nil {
		if err := c.In.validate(a, cat); err != nil {
			return canon.Within(err, "in")
		}
	}
	for _, root := range c.Under {
		if read := a.Read(root); !read.Sound || !a.Format().Under(read.Values[0], read.Values[0]) {
			return fmt.Errorf("under needs a kind with the format path or url, and an absolute path or a URL without a query; got %.80q", root)
		}
	}
	for _, source := range c.From {
		if tool := cat.Tool(source); tool == nil || !tool.Supplies(a.Kind) {
			return fmt.Errorf("from: %.80q is not a tool that yields this argument's kind", source)
		}
	}
	if c.Field != "" && c.field(a, cat) == "" {
		return fmt.Errorf("field: %.80q is not a path that those tools yield", c.Field)
	}
	return nil
}

// field gives Field as the catalog writes it, or "" when there is no such yield.
func (c Constraint) field(a *catalog.Argument, cat *catalog.Catalog) string {
	for _, source := range c.From {
		for _, y := range cat.Tool(source).Yields[a.Kind.Name] {
			if slices.Contains([]string{c.Field, "$." + c.Field, "$" + c.Field}, y.Field()) {
				return y.Field()
			}
		}
	}
	return ""
}
