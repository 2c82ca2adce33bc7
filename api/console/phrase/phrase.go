// Package phrase words a permission for someone who knows nothing of tools or
// tuples. It knows English, and no particular tool. A sentence may sound wider
// than its permission, and never narrower.
package phrase

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// Setting is what a permission's width depends on, besides itself.
type Setting struct {
	Catalog *catalog.Catalog
	Ceiling *grants.Ceiling
	// Plan holds the permissions that are shown together, and Held those granted before them.
	Plan, Held []grants.Permission

	// exact is set while one call is worded, which uses all its values at once.
	exact bool
}

// Wording is a permission in words.
type Wording struct {
	// Sentence names every value that the permission admits.
	Sentence Text
	// Notes say what the sentence leaves open.
	Notes []string
}

// Word words one permission.
func (s Setting) Word(p grants.Permission) Wording {
	tool := s.Catalog.Tool(p.Tool)
	if tool == nil || slices.ContainsFunc(slices.Collect(maps.Keys(p.Arguments)), func(path string) bool { return tool.Arguments[path] == nil }) {
		return Wording{Sentence: say(p.Summary), Notes: []string{"The tool has changed since this was asked for."}}
	}
	s.exact = p.Exact != ""
	act := s.action(tool, p.Effect)
	sentence, main := s.opening(act, tool, p)
	var rest []Text
	for _, a := range tool.Args {
		if c, mentioned := p.Arguments[a.Path]; mentioned && a != main && !slices.Contains(p.Free, a.Path) {
			rest = append(rest, s.clause(a, c))
		}
	}
	if len(rest) > 0 {
		sentence = say(sentence, ", with ", join(rest, "and"))
	}
	return Wording{sentence, s.notes(act, tool, p)}
}

// opening says what is done, how often and, if that is plain, to which argument.
func (s Setting) opening(act action, tool *catalog.Tool, p grants.Permission) (Text, *catalog.Argument) {
	often := times(p)
	if act.verb == "" {
		return say("Use ", value(tool.Name), often), nil
	}
	targets := targetsOf(tool, p)
	if to := only(targets, receives); act.sends() && to != nil {
		whom := s.values(to, p.Arguments[to.Path], false)
		switch act.object {
		case "email", "mail":
			if act.verb == "send" {
				return say("Email ", counted(whom, often)), to
			}
		case "message":
			return say(capital(act.verb), often, " to ", whom), to
		}
		return say(act.String(), often, " to ", whom), to
	}
	if it := only(targets, func(a *catalog.Argument) bool { return act.upon(a) != "" }); it != nil {
		return say(act.upon(it), " ", counted(s.values(it, p.Arguments[it.Path], true), often)), it
	}
	if len(targets) == 1 && act.simple() && !act.sends() {
		place := targets[0]
		return say(act.String(), " ", preposition(place), " ", counted(s.values(place, p.Arguments[place.Path], true), often)), place
	}
	return say(act.String(), often), nil
}

// times is silent on unlimited reads, which a note covers.
func times(p grants.Permission) string {
	switch {
	case p.MaxCalls == 1:
		return " once"
	case p.MaxCalls > 1:
		return fmt.Sprintf(" up to %d times", p.MaxCalls)
	case p.Effect == catalog.Read:
		return ""
	default:
		return " any number of times"
	}
}

// counted sets a count apart from a clause that it could be read into.
func counted(target Text, often string) Text {
	if often != "" && slices.Contains(target, Part{Text: " that "}) {
		often = "," + often
	}
	return say(target, often)
}

// targetsOf lists the targets that a permission lets a call fill.
func targetsOf(tool *catalog.Tool, p grants.Permission) []*catalog.Argument {
	return slices.DeleteFunc(slices.Clone(tool.Args), func(a *catalog.Argument) bool {
		c, mentioned := p.Arguments[a.Path]
		return !mentioned || a.Role != catalog.Target || a.Optional || c.Absent
	})
}

// only gives the one argument that fits, or nil.
func only(arguments []*catalog.Argument, fits func(*catalog.Argument) bool) *catalog.Argument {
	if i := slices.IndexFunc(arguments, fits); i >= 0 && !slices.ContainsFunc(arguments[i+1:], fits) {
		return arguments[i]
	}
	return nil
}

func (s Setting) notes(act action, tool *catalog.Tool, p grants.Permission) (notes []string) {
	if act.verb == "" && tool.Description != "" {
		first, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
		notes = append(notes, first)
	}
	if p.MaxCalls == 0 && p.Effect == catalog.Read {
		notes = append(notes, "As often as it likes.")
	}
	if len(p.Free) > 0 && p.Exact == "" {
		var free []Text
		for _, path := range p.Free {
			free = append(free, say(Label(path)))
		}
		notes = append(notes, "The agent chooses the "+join(free, "and").String()+".")
	}
	for _, a := range tool.Args {
		if a.Role == catalog.Target && a.List && countless(p.Arguments[a.Path]) {
			notes = append(notes, "One call can name more than one "+noun(a)+".")
		}
	}
	for _, source := range p.Sources() {
		if _, fixed := s.subject(source); !fixed {
			notes = append(notes, "The agent may steer what "+named(source)+" returns.")
		}
	}
	notes = append(notes, p.Warnings...)
	if s.Ceiling.AlwaysAsks(p.Tool) && p.Exact == "" {
		notes = append(notes, "You will still be asked about each call.")
	}
	return notes
}
