package grants

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// describe says how wide a permission is. It hides no value: a person approves
// what this sentence says.
func (p *Permission) describe(tool *catalog.Tool) string {
	var parts []string
	for _, a := range tool.Args {
		c, mentioned := p.Arguments[a.Path]
		if mentioned && !slices.Contains(p.Free, a.Path) {
			parts = append(parts, canon.Visible(a.Path)+" "+c.describe(a))
		} else if a.Role.Constrainable() && a.Role != catalog.Option && a.Required {
			parts = append(parts, canon.Visible(a.Path)+" is empty")
		}
	}
	sentence := "Call " + p.Tool + times(p.MaxCalls)
	if len(parts) > 0 {
		sentence += ", where " + strings.Join(parts, "; ")
	}
	switch {
	case p.Exact != "":
		return sentence + ", with exactly the arguments shown."
	case len(p.Free) > 0:
		return sentence + ". The agent chooses " + canon.Visible(strings.Join(p.Free, ", ")) + "."
	default:
		return sentence + "."
	}
}

func times(n Budget) string {
	switch n {
	case 0:
		return " any number of times"
	case 1:
		return " once"
	default:
		return fmt.Sprintf(" up to %d times", n)
	}
}

func (c Constraint) describe(a *catalog.Argument) string {
	if c.Any {
		return "is anything"
	}
	var ways []string
	for _, s := range c.OneOf {
		entry := catalog.Entry{Name: s.Text, ID: s}
		if i := slices.IndexFunc(c.Resolved, func(e catalog.Entry) bool { return e.ID.Text == s.Text }); i >= 0 {
			entry = c.Resolved[i]
		}
		ways = append(ways, describeEntry(entry))
	}
	if len(c.Candidates) > 0 {
		var offered []string
		for _, entry := range c.Candidates {
			offered = append(offered, describeEntry(entry))
		}
		ways = append(ways, "your choice among "+strings.Join(offered, ", "))
	}
	for _, root := range c.Under {
		ways = append(ways, "anything under "+quote(root))
	}
	if c.Max != nil {
		ways = append(ways, "at most "+c.Max.Text+" a call"+inAll(a))
	}
	if len(c.From) > 0 {
		ways = append(ways, c.describeFrom(a))
	}
	if c.In != nil {
		outer := strings.TrimPrefix(c.In.constraint().describe(&catalog.Argument{}), "is ")
		ways = append(ways, fmt.Sprintf("any %s in the %s %s", canon.Visible(a.KindName), canon.Visible(c.In.Kind), outer))
	}
	if c.Absent || a.Optional {
		ways = append(ways, "left out")
	}
	return "is " + strings.Join(ways, " or ")
}

// inAll says of an argument that can hold several amounts that its bound is on their total.
func inAll(a *catalog.Argument) string {
	if a.List {
		return " in all"
	}
	return ""
}

func (c Constraint) describeFrom(a *catalog.Argument) string {
	what := "any " + canon.Visible(a.KindName)
	if a.Role == catalog.Amount {
		what = "at most the largest amount"
	}
	what += " that " + strings.Join(c.From, " or ") + " returns"
	if c.Field != "" {
		what += " in " + canon.Visible(strings.TrimPrefix(c.Field, "$."))
	}
	if len(c.Where) > 0 {
		what += " for a record that mentions " + quote(strings.Join(c.Where, " "))
	}
	return what
}

func describeEntry(e catalog.Entry) string {
	if e.Name == e.ID.Text {
		return quote(e.Name)
	}
	return quote(e.Name) + " (" + quote(e.ID.Text) + ")"
}

var oneWord = regexp.MustCompile(`^[\w#@/][\w#@/.:+=~-]*$`)

// quote keeps a value from passing for part of the sentence around it.
func quote(text string) string {
	if oneWord.MatchString(text) {
		return text
	}
	return canon.Visible(strconv.Quote(text))
}
