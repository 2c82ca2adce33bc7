package intent

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/prompts"
)

// retries is the factor by which a budget grows where another call can do no further harm.
const retries = 3

// settleAction refuses a step unless each of its arguments is bound, or safely left out.
func settleAction(s *step) state {
	if !s.quoted {
		return refused
	}
	for _, a := range s.tool.Args {
		if !a.Role.Constrainable() {
			delete(s.Arguments, a.Path)
		} else if !s.settleArgument(a) {
			return refused
		}
	}
	if s.effect() == catalog.Destructive && s.leavesEveryTargetOut() {
		s.refuse("the prompt does not say what it may destroy, so the agent will have to ask")
		return refused
	}
	s.MaxCalls, s.narrow = s.budget(), true
	return granted
}

// narrowOpenDetails spares a step the person that `any` needs. Files are kept to the folder that they are
// relative to. With nobody to ask, an optional detail is left out, so that the action can go ahead without it.
func (s *step) narrowOpenDetails(unattended bool) {
	for _, a := range s.tool.Args {
		c := s.Arguments[a.Path]
		inFolder := allWithin(s.Arguments[a.RelativeTo])
		switch {
		case !c.Any:
		case admitsAValue(inFolder):
			inFolder.Except = c.Except
			s.Arguments[a.Path] = inFolder
		case unattended && a.Optional:
			c.Any = false
			s.Arguments[a.Path] = c
		}
	}
}

// allWithin gives bounds for all that lies in the folders which some bounds admit.
func allWithin(folders grants.Bounds) grants.Bounds {
	within := grants.Bounds{Under: folders.Under, Matching: folders.Matching}
	for _, listed := range folders.OneOf {
		if canon.IsPlaced(listed.Text) {
			within.Under = union(within.Under, []string{listed.Text})
		}
	}
	return within
}

func (s *step) settleArgument(a *catalog.Argument) bool {
	c := s.Arguments[a.Path]
	if c.Any && !s.mayLeaveOpen(a) {
		c.Any, s.failed[a.Path] = false, true
		s.refuse("%s may not be left to the agent", a.Path)
	}
	if !admitsAValue(c) && s.failed[a.Path] && (a.Required || !a.Optional) {
		s.refuse("%s is not bound, so the agent will have to ask", a.Path)
		return false
	}
	if !admitsAValue(c) {
		c = s.unmentioned(a)
	}
	if !admitsAValue(c) && source.Needed(a) {
		s.refuse("the prompt does not give %s, and no look-up finds it, so the agent will have to ask", a.Path)
		return false
	}
	// Leaving out a filter of what is destroyed would widen the call.
	mayOmit := c.Absent && (a.Role == catalog.Option || s.tool.Effect != catalog.Destructive)
	c.Absent = !a.Required && a.Default == nil && (mayOmit || listsIdleValue(c, a))
	delete(s.Arguments, a.Path)
	if admitsAValue(c) {
		s.Arguments[a.Path] = c
	}
	return true
}

// unmentioned bounds an argument that the draft says nothing of, to the values that make no difference.
// In work that stays with the user, that is every option that leaves the effect as it is.
func (s *step) unmentioned(a *catalog.Argument) (c grants.Bounds) {
	isOption := a.Role == catalog.Option
	switch {
	case s.tool.EffectBy[a.Path] != nil && !a.Required:
		// Matching admits the default, and any value that makes the call a dry run.
	case isOption && s.staysWithUser():
		list(&c, a, choicesUpTo(s.tool.Effect, s.tool, a)...)
		c.Absent = true
	case isOption && (a.Default != nil || len(a.Usual) > 0 && !a.Required):
		// Matching admits the default and the usual values.
	default:
		list(&c, a, idleValues(a)...)
	}
	return c
}

// idleValues gives the values that mean the same as leaving an argument out.
func idleValues(a *catalog.Argument) []string {
	values := ordinaryValues(a)
	if len(values) == 0 && !a.Required && slices.Contains(a.Types, "boolean") {
		return []string{"false"}
	}
	return values
}

func listsIdleValue(c grants.Bounds, a *catalog.Argument) bool {
	return slices.ContainsFunc(c.OneOf, func(v canon.Scalar) bool { return slices.Contains(idleValues(a), v.Text) })
}

// choicesUpTo gives the values of an option that make a call no riskier than an effect.
func choicesUpTo(most catalog.Effect, t *catalog.Tool, a *catalog.Argument) []string {
	known := union(source.Choices(a), slices.Sorted(maps.Keys(t.EffectBy[a.Path])))
	return slices.DeleteFunc(known, func(value string) bool {
		return catalog.Riskier(most, cmp.Or(t.EffectBy[a.Path][value], t.Effect)) != most
	})
}

func (s *step) staysWithUser() bool {
	return s.tool.SeenBy() == catalog.User && s.effect() == catalog.Write
}

// mayLeaveOpen allows `any` for a detail inside a place that is bound. It never does for an amount, an address or
// a place, nor for what is destroyed, unless that lies in something which the task creates, such as a branch. Admission puts such a permission to a person.
func (s *step) mayLeaveOpen(a *catalog.Argument) bool {
	inOwnWork := slices.ContainsFunc(s.tool.Args, func(other *catalog.Argument) bool {
		return other.Required && len(other.Within) > 0 && reflect.DeepEqual(s.Arguments[other.Path], grants.Bounds{New: true})
	})
	// An optional label or assignee is what an update sets, and not what it destroys.
	isSetting := a.Optional && !a.Required && slices.ContainsFunc(s.tool.Args, isSubject)
	destroys := s.effect() == catalog.Destructive && !inOwnWork && !isSetting
	if a.Role != catalog.Target || destroys || a.Format() == canon.Email || a.Format() == canon.URL {
		return false
	}
	outer := slices.DeleteFunc(enclosing(s.tool), func(place *catalog.Argument) bool {
		// Beside a folder, a list of paths says which of its files are meant.
		return place.List && s.staysWithUser()
	})
	if len(outer) == 0 {
		return false
	}
	isOpen := func(place *catalog.Argument) bool { return s.Arguments[place.Path].Any }
	return !slices.ContainsFunc(outer, isOpen) && (s.staysWithUser() || !a.Kind.OnLocalDisk())
}

// isSubject reports whether an argument names the one thing inside a place that a call must act on, such as an issue.
func isSubject(a *catalog.Argument) bool { return a.Required && len(a.Within) > 1 }

// leavesEveryTargetOut reports whether a tool can be told what to act on, and the step does not tell it.
func (s *step) leavesEveryTargetOut() (leftOut bool) {
	for _, a := range s.tool.Args {
		_, given := s.Arguments[a.Path]
		if a.Role == catalog.Target && given {
			return false
		}
		leftOut = leftOut || a.Role == catalog.Target && !a.Optional
	}
	return leftOut
}

// budget is exact for what reaches others or destroys at large, and has no limit for work that stays with the user.
// A fetch of listed pages, and a change to the user's own listed or new files, may be tried again.
func (s *step) budget() grants.Budget {
	hasAmount := slices.ContainsFunc(s.tool.Args, func(a *catalog.Argument) bool { return a.Role == catalog.Amount })
	switch {
	case hasAmount:
		return s.MaxCalls
	case s.staysWithUser():
		return 0
	case (s.effect() == catalog.Fetch || s.tool.SeenBy() == catalog.User) && s.actsOnKnownPlaces():
		return min(s.MaxCalls*retries, prompts.MaxTimes)
	default:
		return s.MaxCalls
	}
}

// actsOnKnownPlaces reports whether the step's targets are all paths or URLs that it lists or that the task creates.
func (s *step) actsOnKnownPlaces() (known bool) {
	for path, c := range s.Arguments {
		a := s.tool.Arguments[path]
		if a.Role != catalog.Target {
			continue
		}
		c.New, c.NewUnder = false, nil
		if c.Width() > grants.ListedValues || a.Format() != canon.Path && a.Format() != canon.URL {
			return false
		}
		known = true
	}
	return known
}
