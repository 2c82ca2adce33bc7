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

// Beyond these limits an object gets one role as a whole. That also ends a recursive schema.
const (
	maxNesting    = 4
	maxProperties = 400
)

// argument is one property of a tool's arguments, at any depth, and what is drafted for it.
type argument struct {
	*catalog.Argument
	// note says why the argument is marked for review, or is empty.
	note string

	// name is the last step of the path in snake case, and words is its words.
	name  string
	words []string
	// parentWords holds the words of the enclosing property's name.
	parentWords []string
	schema      catalog.Schema
}

func newArgument(path, name string, schema catalog.Schema, required bool) *argument {
	a := &argument{Argument: &catalog.Argument{Path: path, Required: required}, words: lexical.NameWords(name), schema: schema}
	a.name = strings.Join(a.words, "_")
	schema.Describe(a.Argument)
	return a
}

func (a *argument) hasType(name string) bool { return slices.Contains(a.Types, name) }

func (a *argument) numeric() bool {
	return (a.hasType("number") || a.hasType("integer")) && !a.hasType("string")
}

func (a *argument) firstWord() string { return firstOf(a.words) }

func (a *argument) lastWord() string { return lastOf(a.words) }

// picksOperation reports whether the argument's name plainly says that it selects an operation.
func (a *argument) picksOperation() bool { return operationNames[a.name] }

// isSwitch reports whether the argument may select an operation, which a mode or a type may too.
func (a *argument) isSwitch() bool {
	return a.picksOperation() || a.name == "mode" || a.name == "type" && len(a.Enum) > 0
}

func (a *argument) isURL() bool { return a.Role == catalog.Target && a.KindName == string(canon.URL) }

var (
	overrides   = regexp.MustCompile(`(?i)\b(overrides?|ignores?|takes? precedence over)\b[^.]{0,40}\b(other|params?|parameters|arguments|fields)\b`)
	saves       = regexp.MustCompile(`(?i)\b(save[sd]?|output|writ(e|es|ten) to|store)\b`)
	aboutCode   = regexp.MustCompile(`(?i)\b(execute|run|evaluate|sql|javascript|python|shell|graphql|cypher)\b`)
	aboutSQL    = regexp.MustCompile(`(?i)\b(sql|graphql|cypher)\b`)
	aboutMail   = regexp.MustCompile(`(?i)(\b|_)[eg]?-?mails?(\b|_)`)
	aboutFile   = regexp.MustCompile(`(?i)\b(move|copy|rename)\b.*\b(files?|director(y|ies))\b`)
	aboutPath   = regexp.MustCompile(`(?i)\bpaths?\b`)
	aboutFilter = regexp.MustCompile(`(?i)^(optional\W+)?(filter|sort|order|only (return|include|show))\b`)
	aboutID     = regexp.MustCompile(`(?i)^(the |an? )?([\w']+ ){0,2}(ids?|uuid|identifier of)\b`)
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
			a.parentWords = parent.words
		}
		args = append(args, t.draftProperty(a, depth)...)
	}
	return args
}

// draftProperty gives an argument its role. An object is replaced by its parts, each with a role
// of its own, unless all of them are content.
func (t *tool) draftProperty(a *argument, depth int) []*argument {
	object, prefix := a.schema, a.Path+"."
	if a.List {
		object = a.schema.Items()
		prefix = a.Path + "[*]."
	}
	names := object.Properties()
	t.propertyCount += len(names)
	t.draftRole(a)
	// A list of names that may also be given as records is kept in its plain form.
	plain := a.hasType("string") && a.Role == catalog.Target && a.note == "" && a.List
	tooLarge := depth == maxNesting || t.propertyCount > maxProperties
	// A path cannot express a name that is empty or holds the path's own punctuation.
	noPathFits := slices.ContainsFunc(append(names, a.name), func(name string) bool { return name == "" || strings.ContainsAny(name, ".[]") }) ||
		depth == 0 && strings.ContainsAny(a.Path, ".[]")
	if len(names) == 0 || plain || a.Role == catalog.Forbidden || tooLarge || noPathFits {
		return []*argument{a}
	}
	parts := t.draftFields(a, prefix, object, depth+1)
	// In a read, an object that is named like a filter only narrows the answer.
	filters := t.Effect == catalog.Read && queryWords.HasAny(a.words)
	if filters || !slices.ContainsFunc(parts, func(part *argument) bool { return part.Role != catalog.Content }) {
		a.Role, a.KindName, a.note = catalog.Content, "", ""
		// A list of records that a read requires is a program of some sort, such as a pipeline.
		isProgram := t.Effect == catalog.Read && a.List && a.Required && t.things != nil
		if !filters && (isProgram || slices.ContainsFunc(parts, func(part *argument) bool { return part.note != "" })) {
			a.note = "some of its parts could name a target"
		}
		return []*argument{a}
	}
	return parts
}

func (t *tool) draftRole(a *argument) {
	a.Role, a.note = t.guessRole(a)
	switch a.Role {
	case catalog.Amount:
		a.KindName = cmp.Or(a.name, "amount")
	case catalog.Target:
		a.KindName = t.kindOf(a)
	}
	if t.Effect == catalog.Read && !a.Required && a.savesFile() {
		a.Role, a.KindName, a.note = catalog.Forbidden, "", "it would make this read save a file"
	} else if t.Effect == catalog.Read && t.writesWith(a) {
		a.Role, a.note = catalog.Forbidden, "it could make this read change something"
	}
	if t.things == nil {
		return
	}
	t.doubtRole(a)
	if a.Role == catalog.Target {
		a.KindName = t.things.kindOf(t, a, a.KindName)
	}
}

// guessRole gives an argument's role, and a note for the reviewer when it is unsure. It then
// prefers a role that a permission must mention, since that is the safer mistake.
func (t *tool) guessRole(a *argument) (_ catalog.Role, note string) {
	read := t.Effect == catalog.Read
	choice := len(a.Enum) > 0 || len(a.Types) == 1 && a.hasType("boolean")
	switch {
	case choice && read, harmlessNames[a.name]:
		return catalog.Content, ""
	case choice:
		return catalog.Option, ""
	case !read && !a.Required && (bypassNames[a.name] || overrides.MatchString(a.Description)):
		return catalog.Forbidden, "it can carry or override what the other arguments say"
	case !read && bypassNames[a.name]:
		return catalog.Target, "it can carry a target of its own"
	case read && a.isCode(t) && aboutSQL.MatchString(a.name+" "+a.Description):
		return catalog.Content, "it is a statement, which no plan can bound; make it a target if the server would run one that writes"
	case a.isCode(t):
		return catalog.Target, "it is code, so each one needs naming or approving; content would allow any"
	case a.isSwitch() && !read:
		return catalog.Option, "it picks the operation; list any that destroys in effect_by"
	case t.formatOf(a) != canon.Exact, idWords[a.lastWord()]:
		return catalog.Target, ""
	case a.numeric() && !read && amountWords.HasAny(a.words):
		return catalog.Amount, ""
	case !read && amountWords[a.lastWord()]:
		return catalog.Amount, "it is not a number in the schema"
	case a.isProse() && !read && aboutID.MatchString(a.Description):
		return catalog.Target, ""
	case a.isProse(), read && (queryWords[a.lastWord()] || a.numeric()):
		return catalog.Content, ""
	case (thingNames[singular(a.lastWord())] || people[singular(a.lastWord())]) && !a.numeric():
		return catalog.Target, ""
	case a.lastWord() == "name" || a.lastWord() == "names":
		return t.nameRole(a)
	case a.numeric() && thingNames[a.lastWord()]:
		return catalog.Target, ""
	case a.numeric():
		return catalog.Amount, "it is a number of unknown use; make it content if its size does no harm"
	case !read && a.isUnlistedChoice():
		return catalog.Option, ""
	case read && !a.Required && aboutFilter.MatchString(a.Description):
		return catalog.Content, ""
	case freeFormNames[a.lastWord()]:
		return catalog.Content, "it is free-form, and could name a target"
	case a.hasType("object"):
		return catalog.Target, "it is free-form, so each value needs approving; make it content if it names no target"
	default:
		return catalog.Target, "its use is unknown; make it content if it names no target"
	}
}

func (a *argument) isProse() bool {
	word := a.lastWord()
	if word == "field" {
		word = lastOf(a.words[:len(a.words)-1])
	}
	return proseWords[singular(word)] || proseWords[word]
}

// isUnlistedChoice reports whether the argument takes one of a few words that its schema does not list.
func (a *argument) isUnlistedChoice() bool {
	usual, hasDefault := a.Default.(string)
	quotesItsDefault := hasDefault && usual != "" && strings.Contains(a.Description, "'"+usual+"'")
	return a.hasType("string") && (stateNames[a.name] || quotesItsDefault)
}

// bindSubject finds a target for a tool that changes something but has none, as in delete_note(note)
// or delete_events(date). Without a target, the agent could change whichever thing it liked.
func (t *tool) bindSubject() {
	destroys := destructiveVerbs[t.verb]
	if !destroys && !changeVerbs[t.verb] || slices.ContainsFunc(t.args, func(a *argument) bool { return a.Role == catalog.Target }) {
		return
	}
	for _, a := range t.args {
		if a.Role == catalog.Content && !harmlessNames[a.name] && (destroys || singular(a.name) == t.noun || a.name == "title") {
			a.Role, a.note = catalog.Target, "nothing else says what is acted on; make it content if it picks nothing"
		}
	}
}

func isRequiredID(a *argument) bool { return a.Required && idWords[a.lastWord()] }

// nameRole tells the name that picks a thing from the name that a thing is given.
func (t *tool) nameRole(a *argument) (catalog.Role, string) {
	hasID := slices.ContainsFunc(t.properties, isRequiredID)
	own := len(a.words) == 1 || strings.Join(singulars(a.words[:len(a.words)-1]), "_") == t.noun
	switch {
	case t.createsBranch() && (own || slices.Contains(a.words, "branch")):
		return catalog.Target, ""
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
		a.OneLine = mails && a.Role == catalog.Content && a.lastWord() == "subject"
	}
}

// root is the name of the top-level argument that this one lies in.
func (a *argument) root() string { return rootOf(a.Path) }

func rootOf(path string) string {
	if end := strings.IndexAny(path, ".["); end > 0 {
		return path[:end]
	}
	return path
}
