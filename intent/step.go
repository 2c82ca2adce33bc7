package intent

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/prompts"
)

// maxServes bounds the quote that an approver reads.
const maxServes = 160

// state is how far a step has come.
type state int

const (
	grounded state = iota
	settling
	granted
	// exploring is for a read that the request did not ask for, which is left to looking around.
	exploring
	refused
)

// step is a step of the draft, with those of its bounds that are grounded.
type step struct {
	grants.Proposed
	tool  *catalog.Tool
	state state
	// quoted is set when Serves stands in the prompt, and sweeps when the sweeping words do.
	quoted, sweeps bool
	// failed holds the arguments for which something was given that could not be used.
	failed lexical.Set
	// place holds what a granted read is bound to, and narrow says that a place or a search binds it.
	place  place
	narrow bool
	// neededBy is nil unless the step comes from the catalog's `needs`.
	neededBy *step
	// reasons say why a part of the step is refused. Faults are those of them that the model can repair.
	reasons, faults []string
}

func newStep(t *catalog.Tool, serves string, pasted bool) *step {
	return &step{tool: t, quoted: true, failed: lexical.Set{},
		Proposed: grants.Proposed{Tool: t.Name, Serves: serves, Pasted: pasted, Arguments: map[string]grants.Bounds{}}}
}

func (s *step) refuse(format string, args ...any) {
	s.reasons = source.Collect(s.reasons, fmt.Sprintf(format, args...))
}

func (s *step) fault(format string, args ...any) {
	s.refuse(format, args...)
	s.faults = source.Collect(s.faults, fmt.Sprintf(format, args...))
}

// effect is that of the riskiest call that the step's options allow.
func (s *step) effect() catalog.Effect {
	return s.tool.EffectWith(func(path string) (values []string) {
		c := s.Arguments[path]
		for _, v := range c.OneOf {
			values = append(values, v.Text)
		}
		if c.Absent {
			values = append(values, "")
		}
		return values
	})
}

// ground keeps what the source bears out of a drafted step.
func (d *planning) ground(drafted prompts.Step) *step {
	t := d.tool(drafted.Tool)
	if t == nil {
		s := &step{Proposed: grants.Proposed{Tool: display.Clip(drafted.Tool, 128)}, state: refused}
		s.fault("there is no such tool")
		return s
	}
	s := newStep(t, "", drafted.Pasted)
	s.MaxCalls = grants.Budget(min(max(drafted.Times, 1), prompts.MaxTimes))
	_, s.sweeps = d.src.Quote(drafted.Sweeps)
	serves, quoted := d.src.LooseQuote(drafted.Serves)
	s.quoted = quoted
	if quoted {
		letters := []rune(serves)
		s.Serves = string(letters[:min(len(letters), maxServes)])
	} else {
		s.fault("what it serves is not copied from the request")
	}
	entries := map[*catalog.Argument][]prompts.Entry{}
	for _, e := range drafted.Arguments {
		a := argumentNamed(t, e.Name)
		if a == nil && t.Effect != catalog.Read {
			s.fault("it has no argument %.80q", e.Name)
			s.state = refused
		}
		entries[a] = append(entries[a], e)
	}
	for _, a := range t.Args {
		if len(entries[a]) > 0 {
			b := binding{planning: d, step: s, arg: a}
			b.bind(entries[a])
		}
	}
	return s
}

// argumentNamed also takes a name with the marks that follow it in a signature.
func argumentNamed(t *catalog.Tool, name string) *catalog.Argument {
	bare, _, _ := strings.Cut(strings.ReplaceAll(name, "?", ":"), ":")
	return cmp.Or(t.Arguments[name], t.Arguments[bare])
}
