package phrase

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// clause words an argument that is not the sentence's main one.
func (s Setting) clause(a *catalog.Argument, c grants.Constraint) Text {
	admitted := s.values(a, c, false)
	switch {
	case len(admitted) == 0:
		return say("no ", Label(a.Path))
	case c.Any:
		return say("anything as ", Label(a.Path))
	case (c.Absent || a.Optional) && !s.exact:
		return say(Label(a.Path), " ", admitted, " (or none)")
	default:
		return say(Label(a.Path), " ", admitted)
	}
}

// values lists every way that a value can pass. Introduced puts the kind before listed ones.
func (s Setting) values(a *catalog.Argument, c grants.Constraint, introduced bool) Text {
	if c.Any {
		return value("any " + noun(a))
	}
	ways := listed(c.OneOf, c.Resolved)
	if introduced && len(ways) > 0 && a.Format() == canon.Exact {
		ways[0] = say("the ", noun(a), " ", ways[0])
	}
	if len(c.Candidates) > 0 {
		ways = append(ways, say("the ", noun(a), " that you choose"))
	}
	for _, root := range c.Under {
		ways = append(ways, say("any ", noun(a), " under ", value(root)))
	}
	if c.Max != nil {
		ways = append(ways, say("up to ", value(c.Max.Text), " each time"))
	}
	if c.In != nil {
		ways = append(ways, say("any ", noun(a), " in the ", Label(c.In.Kind), " ", join(listed(c.In.OneOf, c.In.Resolved), "or")))
	}
	for _, source := range c.From {
		ways = append(ways, s.yielded(a, c, source))
	}
	switch {
	case s.exact:
		return join(ways, "and")
	case a.List:
		return join(ways, "and/or")
	default:
		return join(ways, "or")
	}
}

// countless reports whether a constraint may admit any number of values.
func countless(c grants.Constraint) bool {
	return c.Any || c.In != nil || len(c.Under) > 0 || len(c.From) > 0 && (!rolePath.MatchString(c.Field) || strings.Contains(c.Field, "*"))
}

// listed gives each id by its name, if it has one.
func listed(ids []canon.Scalar, names []catalog.Entry) (texts []Text) {
	for _, id := range ids {
		if i := slices.IndexFunc(names, func(e catalog.Entry) bool { return e.ID.Text == id.Text }); i >= 0 {
			id.Text = names[i].Name
		}
		texts = append(texts, value(id.Text))
	}
	return texts
}

// yielded words the values that come out of another tool's results.
func (s Setting) yielded(a *catalog.Argument, c grants.Constraint, source string) (t Text) {
	subject, _ := s.subject(source)
	roles := s.roles(a, c, source)
	switch {
	case len(subject) > 0 && len(roles) > 0:
		t = say(join(roles, "or"), " of ", subject)
	case a.Role == catalog.Amount:
		t = say("the largest amount that ", named(source), " returns")
	default:
		t = say(value("any "+noun(a)), " that ", named(source), " returns")
	}
	if len(subject) > 0 && len(roles) == 0 {
		t = say(t, " for ", subject)
	}
	if len(c.Where) > 0 {
		t = say(t, " in a record that mentions ", value(strings.Join(c.Where, " ")))
	}
	if a.Role == catalog.Amount {
		return say("up to ", t, " each time")
	}
	return t
}

// subject lists all that a source may be asked about, when that is one listed
// target. Fixed is false unless the plan leaves the agent no other say in it.
func (s Setting) subject(source string) (subject Text, fixed bool) {
	tool := s.Catalog.Tool(source)
	if tool == nil || len(tool.Args) == 0 {
		return nil, tool != nil
	}
	var subjects []Text
	nameable := true
	for _, p := range slices.Concat(s.Held, s.Plan) {
		if p.Tool != source {
			continue
		}
		fixed = true
		for _, c := range p.Arguments {
			if c.Any || c.In != nil || c.Max != nil || len(c.From)+len(c.Under) > 0 {
				return nil, false
			}
		}
		if len(p.Free) > 0 {
			return nil, false
		}
		targets := targetsOf(tool, p)
		if nameable = nameable && len(targets) == 1 && len(p.Arguments) == 1; nameable {
			if t := s.values(targets[0], p.Arguments[targets[0].Path], false); !slices.ContainsFunc(subjects, func(seen Text) bool { return slices.Equal(seen, t) }) {
				subjects = append(subjects, t)
			}
		}
	}
	if fixed = fixed && !s.Ceiling.Stands(source); !fixed || !nameable {
		return nil, fixed
	}
	return join(subjects, "or"), true
}

// rolePath matches a field of the result, or the identity of one: $.budget, $.members[*].email.
var rolePath = regexp.MustCompile(`^\$\.(\w+)(\[\*\])?(\.(?:id|name|email|address|login|url|path))?$`)

// roles names each field that a constraint draws on, as in "the lead". It gives
// none unless it can name them all.
func (s Setting) roles(a *catalog.Argument, c grants.Constraint, source string) (roles []Text) {
	tool := s.Catalog.Tool(source)
	if tool == nil || a.Kind == nil {
		return nil
	}
	for _, y := range tool.Yields[a.Kind.Name] {
		if c.Field != "" && c.Field != y.Field() {
			continue
		}
		switch m := rolePath.FindStringSubmatch(y.Field()); {
		case m == nil || y.Pattern != nil:
			return nil
		case m[2] != "":
			roles = append(roles, say("any of the ", Label(m[1])))
		default:
			roles = append(roles, say("the ", Label(m[1])))
		}
	}
	return roles
}
