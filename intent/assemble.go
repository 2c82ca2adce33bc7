package intent

import (
	"errors"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/prompts"
)

// maxSteps bounds the work that one answer can cause.
const maxSteps = 60

// planning is one plan in the making.
type planning struct {
	src *source.Source
	// ranked are the tools that the ceiling offers, with the best match first.
	ranked []*catalog.Tool
	held   []grants.Permission
	steps  []*step
	// unattended is set when nothing can be granted that needs a person.
	unattended bool
}

func newPlanning(src *source.Source, ranked []*catalog.Tool, held []grants.Permission) *planning {
	return &planning{src: src, ranked: ranked, held: held}
}

// tool gives nil for a name that is not offered.
func (d *planning) tool(name string) *catalog.Tool {
	i := slices.IndexFunc(d.ranked, func(t *catalog.Tool) bool { return t.Name == name })
	if i < 0 {
		return nil
	}
	return d.ranked[i]
}

// review says how a draft breaks the rules that the model was given. A value that is not grounded
// is no such fault, since asking again would only invite another guess.
func (d *planning) review(draft prompts.Plan) error {
	var faults []string
	for _, drafted := range stepsOf(draft) {
		for _, fault := range d.ground(drafted).faults {
			faults = append(faults, drafted.Tool+": "+fault)
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return errors.New(strings.Join(faults, "; "))
}

// assemble turns a draft into permissions: the reads that were asked for, the actions, and
// then as much of what comes with them as there is room for.
func (d *planning) assemble(draft prompts.Plan) (proposal Proposal) {
	for _, drafted := range stepsOf(draft) {
		d.steps = append(d.steps, d.ground(drafted))
	}
	for _, s := range d.steps {
		if s.state == grounded {
			d.findOwners(s)
		}
	}
	// Settling a step can add the steps that it draws on or needs.
	for i := 0; i < len(d.steps); i++ {
		d.settle(d.steps[i])
	}
	for i := 0; i < len(d.steps); i++ {
		d.addNeeds(d.steps[i])
	}
	var reads, actions permissions
	for _, s := range d.steps {
		switch {
		case s.state != granted:
		case s.effect() == catalog.Read:
			reads.addRead(s.Proposed)
		default:
			actions.addAction(s.Proposed)
		}
		for _, reason := range s.reasons {
			proposal.Refused = append(proposal.Refused, grants.Refusal{Tool: s.Tool, Reason: reason, Serves: s.Serves})
		}
	}
	asked := len(reads)
	d.addPlaces(&reads)
	d.addSurroundings(&reads, draft.Explore)
	extras := slices.DeleteFunc(slices.Clone(reads[asked:]), d.holds)
	// A quarter of the room that is left is kept for later messages and for answers to questions.
	room := max(0, (grants.MaxPermissions-len(d.held))*3/4-asked-len(actions))
	proposal.Permissions = slices.Concat(reads[:asked], actions, extras[:min(len(extras), room)])
	return proposal
}

// holds reports whether the task has a read already.
func (d *planning) holds(p grants.Proposed) bool {
	return slices.ContainsFunc(d.held, func(held grants.Permission) bool {
		return held.Exact == "" && held.MaxCalls == 0 && isSame(grants.PermissionView(held).Proposed(), p)
	})
}

// settle decides what a step is granted, after the steps that it draws on.
func (d *planning) settle(s *step) {
	if s.state != grounded {
		return
	}
	s.state = settling
	d.keepSources(s)
	if s.effect() == catalog.Read {
		s.state = d.settleRead(s)
	} else {
		s.narrowOpenDetails(d.unattended)
		s.state = settleAction(s)
	}
}
