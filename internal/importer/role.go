package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

// Past these an object is taken as a whole, which also ends a recursive schema.
const (
	maxNesting = 4
	maxPlaces  = 400
)

// argument is a place in a tool's arguments, and what is drafted for it.
type argument struct {
	*catalog.Argument
	doubt string

	// name is the last step of the path in snake case, and words is its words.
	name   string
	words  []string
	outer  []string // The words of the step before.
	schema catalog.Schema
}

func newArgument(path, name string, schema catalog.Schema, required bool) *argument {
	a := &argument{Argument: &catalog.Argument{Path: path, Required: required}, words: lexical.NameWords(name), schema: schema}
	a.name = strings.Join(a.words, "_")
	schema.Describe(a.Argument)
	return a
}

func (a *argument) is(kind string) bool { return slices.Contains(a.Types, kind) }

func (a *argument) numeric() bool { return (a.is("number") || a.is("integer")) && !a.is("string") }

func (a *argument) last() string { return lastOf(a.words) }

// picksOperation is surer than isSwitch, which a mere mode or type satisfies too.
func (a *argument) picksOperation() bool { return operationNames[a.name] }

func (a *argument) isSwitch() bool {
	return a.picksOperation() || a.name == "mode" || a.name == "type" && len(a.Enum) > 0
}

func (a *argument) isURL() bool { return a.Role == catalog.Target && a.KindName == string(canon.URL) }

var (
	overrides = regexp.MustCompile(`(?i)\b(overrides?|ignores?|takes? precedence over)\b[^.]{0,40}\b(other|params?|parameters|arguments|fields)\b`)
	saves     = regexp.MustCompile(`(?i)\b(save[sd]?|output|writ(e|es|ten) to|store)\b`)
	aboutCode = regexp.MustCompile(`(?i)\b(execute|run|evaluate|sql|javascript|python|shell|graphql|cypher)\b`)
	aboutSQL  = regexp.MustCompile(`(?i)\b(sql|graphql|cypher)\b`)
	aboutMail = regexp.MustCompile(`(?i)(\b|_)[eg]?-?mails?(\b|_)`)
	aboutFile = regexp.MustCompile(`(?i)\b(move|copy|rename)\b.*\b(files?|director(y|ies))\b`)
	aboutPath = regexp.MustCompile(`(?i)\bpaths?\b`)
	aboutID   = regexp.MustCompile(`(?i)^(the |an? )?([\w']+ ){0,2}(ids?|uuid|identifier of)\b`)
)

func (a *argument) savesFile() bool {
	return a.KindName == string(canon.Path) && saves.MatchString(strings.Join(a.words, " ")+" "+a.Description)
}

func (a *argument) isCode(t *tool) bool {
	about := strings.Join(t.words, " ") + " " + display.Clip(t.listed.Description, 200) + " " + a.Description
	return len(a.Enum) == 0 && !a.numeric() &&
		(a.name == "sql" || codeNames[a.name] && aboutCode.MatchString(about) || a.name == "query" && aboutSQL.MatchString(about))
}

// draftFields gives a role to every property of an object.
func (t *tool) draftFields(parent *argument, prefix string, schema catalog.Schema, depth int) []*argument {
	var args []*argument
	for _, name := range schema.Properties() {
		a := newArgument(prefix+name, name, schema.Property(name), schema.Requires(name) && (parent == nil || parent.Required))
		if parent != nil {
			a.outer = parent.words
		}
		args = append(args, t.draftPlace(a, depth)...)
	}
	return args
}

// draftPlace gives an object's parts their own roles, unless all are content.
func (t *tool) draftPlace(a *argument, depth int) []*argument {
	object, prefix := a.schema, a.Path+"."
	if a.List {
		object, prefix = a.schema.Items(), a.Path+"[*]."
	}
	names := object.Properties()
	t.places += len(names)
	t.draftRole(a)
	// A list of names that may also be given as records is kept in its plain form.
	plain := a.is("string") && a.Role == catalog.Target && a.doubt == "" && a.List
	if len(names) == 0 || plain || a.Role == catalog.Forbidden || depth == maxNesting || t.places > maxPlaces ||
		slices.ContainsFunc(append(names, a.name), func(name string) bool { return name == "" || strings.ContainsAny(name, ".[]") }) ||
		depth == 0 && strings.ContainsAny(a.Path, ".[]") {
		return []*argument{a}
	}
	parts := t.draftFields(a, prefix, object, depth+1)
	// In a read, an object that is named like a filter only narrows the answer.
	filters := t.Effect == catalog.Read && queryWords.HasAny(a.words)
	if filters || !slices.ContainsFunc(parts, func(part *argument) bool { return part.Role != catalog.Content }) {
		a.Role, a.KindName, a.doubt = catalog.Content, "", ""
		if !filters && slices.ContainsFunc(parts, func(part *argument) bool { return part.doubt != "" }) {
			a.doubt = "some of its parts could name a target"
		}
		return []*argument{a}
	}
	return parts
}

func (t *tool) draftRole(a *argument) {
	a.Role, a.doubt = t.role(a)
	switch a.Role {
	case catalog.Amount:
		a.KindName = cmp.Or(a.name, "amount")
	case catalog.Target:
		a.KindName = t.kindOf(a)
	}
	if t.Effect == catalog.Read && !a.Required && a.savesFile() {
		a.Role, a.KindName, a.doubt = catalog.Forbidden, "", "it would make this read save a file"
	} else if t.Effect == catalog.Read && t.writesWith(a) {
		a.Role, a.doubt = catalog.Forbidden, "it could make this read change something"
	}
}

// role errs toward a role that a permission must mention.
func (t *tool) role(a *argument) (catalog.Role, string) {
	read := t.Effect == catalog.Read
	choice := len(a.Enum) > 0 || len(a.Types) == 1 && a.is("boolean")
	switch {
	case choice && read, harmlessNames[a.name]:
		return catalog.Content, ""
	case choice:
		return catalog.Option, ""
	case !read && !a.Required && (bypassNames[a.name] || overrides.MatchString(a.Description)):
		return catalog.Forbidden, "it can carry or override what the other arguments say"
	case !read && bypassNames[a.name]:
		return catalog.Target, "it can carry a target of its own"
	case a.isCode(t):
		return catalog.Target, "it is code, so each one needs naming or approving; content would allow any"
	case a.isSwitch() && !read:
		return catalog.Option, "it picks the operation; list any that destroys in effect_by"
	case t.formatOf(a) != canon.Exact, idWords[a.last()]:
		return catalog.Target, ""
	case a.numeric() && !read && amountWords.HasAny(a.words):
		return catalog.Amount, ""
	case !read && amountWords[a.last()]:
		return catalog.Amount, "it is not a number in the schema"
	case a.isProse() && !read && aboutID.MatchString(a.Description):
		return catalog.Target, ""
	case a.isProse(), read && (queryWords[a.last()] || a.numeric()):
		return catalog.Content, ""
	case (thingNames[singular(a.last())] || people[singular(a.last())]) && !a.numeric():
		return catalog.Target, ""
	case a.last() == "name" || a.last() == "names":
		return t.nameRole(a)
	case a.numeric() && thingNames[a.last()]:
		return catalog.Target, ""
	case a.numeric():
		return catalog.Amount, "it is a number of unknown use; make it content if its size does no harm"
	case bagNames[a.last()]:
		return catalog.Content, "it is free-form, and could name a target"
	case a.is("object"):
		return catalog.Target, "it is free-form, so each value needs approving; make it content if it names no target"
	default:
		return catalog.Target, "its use is unknown; make it content if it names no target"
	}
}

func (a *argument) isProse() bool { return proseWords[singular(a.last())] || proseWords[a.last()] }

// bindSubject keeps a tool from changing whichever thing the agent likes, when
// what picks the thing is named like content: delete_note(note), delete_events(date).
func (t *tool) bindSubject() {
	destroys := destructiveVerbs[t.verb]
	if !destroys && !changeVerbs[t.verb] || slices.ContainsFunc(t.args, func(a *argument) bool { return a.Role == catalog.Target }) {
		return
	}
	for _, a := range t.args {
		if a.Role == catalog.Content && !harmlessNames[a.name] && (destroys || singular(a.name) == t.noun || a.name == "title") {
			a.Role, a.doubt = catalog.Target, "nothing else says what is acted on; make it content if it picks nothing"
		}
	}
}

// nameRole tells the name that picks a thing from the name that a thing is given.
func (t *tool) nameRole(a *argument) (catalog.Role, string) {
	hasID := slices.ContainsFunc(t.properties, func(b *argument) bool { return b.Required && idWords[b.last()] })
	own := len(a.words) == 1 || strings.Join(singulars(a.words[:len(a.words)-1]), "_") == t.noun
	switch {
	case slices.ContainsFunc(a.words, func(word string) bool { return word == "new" || word == "display" || word == "first" || word == "last" }),
		own && (t.verb == "create" || hasID && t.Effect == catalog.Write):
		return catalog.Content, ""
	case own && t.Effect == catalog.Write:
		return catalog.Target, "it may pick what is changed; make it content if it is only a new name"
	default:
		return catalog.Target, ""
	}
}

// guardHeaders keeps a line break in a mail's subject from adding a header.
func (t *tool) guardHeaders() {
	mails := t.Effect != catalog.Read && slices.ContainsFunc(t.args, func(a *argument) bool { return a.KindName == string(canon.Email) })
	for _, a := range t.args {
		a.OneLine = mails && a.Role == catalog.Content && a.last() == "subject"
	}
}

// root is the top-level argument that the place lies in.
func (a *argument) root() string { return rootOf(a.Path) }

func rootOf(path string) string {
	if end := strings.IndexAny(path, ".["); end > 0 {
		return path[:end]
	}
	return path
}
