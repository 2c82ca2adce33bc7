package intent

import (
	"cmp"
	"path"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/prompts"
)

// addNeeds gives a step to each tool that a granted step needs, unless it has one.
// One that cannot be bound is left out in silence, since the request did not ask for it.
func (d *planning) addNeeds(s *step) {
	if s.state != granted {
		return
	}
	for _, name := range s.tool.Needs {
		t := d.tool(s.tool.File.Prefix + name)
		if t == nil || slices.ContainsFunc(d.steps, func(other *step) bool { return other.tool == t && other.covers(s) }) {
			continue
		}
		if t.ReadsPrivately(t.Effect) && s.effect() != catalog.Read && s.tool.ReachesOthers(s.effect()) {
			continue // The place that an action goes to is read only by looking around.
		}
		needed := beside(s, t)
		needed.neededBy = s
		d.fillNeeded(needed)
		d.steps = append(d.steps, needed)
		d.settle(needed)
		needed.reasons = nil
	}
}

// covers reports whether a step does for another what a needed step would: the draft gave it,
// or it comes earlier in the same chain of needs.
func (s *step) covers(other *step) bool {
	for link := other; link != nil; link = link.neededBy {
		if link == s {
			return true
		}
	}
	return s.state == granted && s.neededBy == nil
}

// beside makes a step for a tool that has another step's bounds on the targets that they share.
func beside(s *step, t *catalog.Tool) *step {
	added := newStep(t, s.Serves, s.Pasted)
	added.MaxCalls, added.sweeps = cmp.Or(s.MaxCalls, prompts.MaxTimes), s.sweeps
	for _, a := range t.Args {
		shared := counterpart(a, t, s.tool)
		if shared != nil && admitsAValue(s.Arguments[shared.Path]) && !slices.Contains(s.Arguments[shared.Path].From, t.Name) {
			added.Arguments[a.Path] = s.Arguments[shared.Path]
		}
	}
	return added
}

// counterpart finds the target of another tool that means the same as one of t's: by its name, or else as
// the one of its kind that t has no name for. Of several, that is the one that creates.
func counterpart(a *catalog.Argument, t, other *catalog.Tool) *catalog.Argument {
	if a.Role != catalog.Target {
		return nil
	}
	alike := slices.DeleteFunc(slices.Clone(other.Args), func(b *catalog.Argument) bool {
		return b.Role != catalog.Target || !isSameKind(a, b) || b.Path != a.Path && t.Arguments[b.Path] != nil
	})
	i := slices.IndexFunc(alike, func(b *catalog.Argument) bool { return b.Path == a.Path })
	if i < 0 {
		i = slices.IndexFunc(alike, func(b *catalog.Argument) bool { return len(alike) == 1 || b.Creates })
	}
	if i < 0 {
		return nil
	}
	return alike[i]
}

// fillNeeded bounds what a needed action does not share with the step that needs it. A tool that
// only makes a folder gets the folders above that step's paths.
func (d *planning) fillNeeded(s *step) {
	if s.tool.Effect == catalog.Read {
		return
	}
	for _, a := range s.tool.Args {
		c, shared := s.Arguments[a.Path]
		switch {
		case shared && a.Creates && a.Format() == canon.Path && a.Reach(s.tool.Effect) == catalog.ReachesNothing:
			folders := d.foldersAbove(c, a)
			c.OneOf, c.Matching = nil, nil // Those are files.
			list(&c, a, folders...)
			s.Arguments[a.Path] = c
		case shared || a.Role != catalog.Target || !source.Needed(a):
		case a.Creates && a.Format() != canon.Path:
			s.Arguments[a.Path] = grants.Bounds{New: true}
		case s.staysWithUser():
			s.Arguments[a.Path] = grants.Bounds{Any: true}
		}
	}
}

// foldersAbove gives the folders that may have to be made before the paths of some bounds can be written.
func (d *planning) foldersAbove(c grants.Bounds, a *catalog.Argument) []string {
	folders := slices.Clone(c.NewUnder)
	for _, file := range c.OneOf {
		folders = append(folders, path.Dir(file.Text))
	}
	isBelowBase := func(folder string) bool {
		return slices.ContainsFunc(d.src.Bases(a.Kind), func(base string) bool { return folder != base && canon.Path.Under(base, folder) })
	}
	for i := 0; i < len(folders); i++ {
		if isBelowBase(path.Dir(folders[i])) {
			folders = append(folders, path.Dir(folders[i]))
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "." })
}
