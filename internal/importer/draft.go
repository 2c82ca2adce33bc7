// Package importer writes a catalog from a server's listing, for an operator to
// review. When it is unsure it picks the safer effect or role, and marks the line
// with a note that says why.
//
// It reads names, schemas and hints, all of which the server wrote. So it protects
// against a careless server, and only the review protects against a lying one.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/internal/located"
)

// maxDescription bounds what is shown to an agent about one tool.
const maxDescription = 4000

const audienceAdvice = "here or on a tool: user if what it writes stays with the user; public if it returns nothing private, " +
	"with sends_text: false if its text reaches no outsider"

// Draft is a catalog before its review.
type Draft struct {
	Upstream *catalog.Upstream
	Prefix   string
	// LeftOut lists the tools that the catalog ignores.
	LeftOut []Omission

	// audience is a pack's. Nothing in a listing makes one certain, so a draft leaves it to the review.
	audience     catalog.Audience
	audienceNote string

	tools     []*tool
	kinds     map[string]*catalog.Kind
	kindNotes map[string]string
}

// Omission is a listed tool that is not in the catalog, and why.
type Omission struct {
	Tool, Why string
	// Faulty is set when the tool cannot be used. It is false when a pack merely does not cover the tool.
	Faulty bool
}

// tool is a listed tool and what is drafted for it.
type tool struct {
	catalog.Tool
	args []*argument
	// Each note says why a line of the tool's entry is marked for review, or is empty.
	effectNote, nameNote, yieldNote, descriptionNote, audienceNote string

	listed *catalog.Listed
	schema catalog.Schema
	// properties holds the schema's top-level properties, without roles.
	properties []*argument
	// words holds the words of the tool's name, without a namespace or a product's name.
	words      []string
	verb, noun string
	// propertyCount counts the nested properties that have been drafted.
	propertyCount int
	// things is nil for a tool that a pack vouches for, whose draft is not doubted.
	things *things
	// namesAThing remembers the answer of [tool.hasRequiredTarget].
	namesAThing *bool
}

// New drafts every tool of a listing, or with a pack those that the pack knows.
// A tool that cannot be used, as when its schema does not compile, is left out.
// An error about the listing is a [*located.Error].
func New(listing *catalog.Listing, pack *Pack) (*Draft, error) {
	d := &Draft{kinds: map[string]*catalog.Kind{}, kindNotes: map[string]string{}}
	pack = pack.editionFor(listing)
	brand := sharedWord(listing.Tools)
	for i := range listing.Tools {
		listed := &listing.Tools[i]
		if why := pack.whyLeftOut(listed.Name); why != "" {
			d.LeftOut = append(d.LeftOut, Omission{Tool: listed.Name, Why: why})
			continue
		}
		t, err := newTool(listed, brand)
		if err != nil {
			d.LeftOut = append(d.LeftOut, Omission{Tool: listed.Name, Why: err.Error(), Faulty: true})
			continue
		}
		d.tools = append(d.tools, t)
	}
	if pack != nil {
		for _, t := range d.tools {
			pack.apply(t)
		}
		d.kinds = pack.kindsFor(d.tools)
		d.audience, d.audienceNote = pack.Audience, pack.audienceNote
	} else {
		things := thingsOf(d.tools)
		for _, t := range d.tools {
			t.things = things
			t.guess()
		}
		d.connect()
		d.audience, d.audienceNote = catalog.Others, audienceAdvice
	}
	d.tools = slices.DeleteFunc(d.tools, d.leaveOutUnloadable)
	d.dropAbsentNeeds()
	if len(d.tools) > 0 {
		return d, nil
	}
	if i := slices.IndexFunc(d.LeftOut, func(o Omission) bool { return o.Faulty }); i >= 0 {
		return nil, fmt.Errorf("no tool can be used: %s", d.LeftOut[i].Why)
	}
	if len(listing.Tools) > 0 {
		return nil, errors.New("the pack knows none of these tools")
	}
	return nil, located.At([]any{"tools"}, "no tools are listed")
}

// sharedWord gives the word, such as a product's name, that every tool's name starts with.
func sharedWord(tools []catalog.Listed) (word string) {
	for _, t := range tools {
		words := lexical.NameWords(t.Name)
		if len(words) < 2 || word != "" && words[0] != word || isVerb(words[0]) || nounVerbs[words[0]] || len(tools) < 2 {
			return ""
		}
		word = words[0]
	}
	return word
}

func newTool(listed *catalog.Listed, brand string) (*tool, error) {
	if listed.Fault != nil {
		return nil, listed.Fault
	}
	schema, err := catalog.CompileSchema(listed.InputSchema)
	if err != nil {
		return nil, located.Within(err, append(slices.Clone(listed.Place), "inputSchema")...)
	}
	t := &tool{Tool: catalog.Tool{Name: listed.Name, InputSchema: listed.InputSchema, Pin: listed.Pin()},
		listed: listed, schema: schema, words: lexical.NameWords(listed.Name)}
	if t.InputSchema.Kind() != '{' {
		t.InputSchema = nil
	}
	for _, name := range schema.Properties() {
		t.properties = append(t.properties, newArgument(name, name, schema.Property(name), schema.Requires(name)))
	}
	// In a name such as calendar.create_event, the part before the dot is a namespace.
	if dot := strings.LastIndex(listed.Name, "."); dot >= 0 && slices.ContainsFunc(lexical.NameWords(listed.Name[dot:]), isVerb) {
		t.words = lexical.NameWords(listed.Name[dot:])
	} else if brand != "" {
		t.words = t.words[1:]
	}
	t.verb, t.noun = verbAndNoun(t.words)
	t.noun = strings.TrimPrefix(t.noun, brand+"_")
	t.draftDescription()
	return t, nil
}

// draftDescription keeps the server's description, and writes its invisible characters as
// escapes so that the reviewer sees them.
func (t *tool) draftDescription() {
	var lines []string
	for line := range strings.Lines(display.Clip(t.listed.Description, maxDescription)) {
		line = strings.Join(strings.Fields(line), " ")
		if display.Visible(line) != line {
			t.descriptionNote = "it holds invisible characters"
		}
		lines = append(lines, display.Visible(line))
	}
	t.Description = strings.TrimSpace(strings.Join(lines, "\n"))
}

// guess drafts the effect and the arguments of a tool that no pack covers.
func (t *tool) guess() {
	t.Effect, t.effectNote = t.guessEffect()
	if a := t.hiddenWrite(); a != nil && t.Effect == catalog.Read {
		t.Effect, t.effectNote = catalog.Write, "it looks like a read, but "+a.Path+" can make it do more"
	}
	t.draftArguments()
	t.doubtEffect()
	t.draftAudience()
	if len(t.args) == 0 && t.Effect != catalog.Read {
		t.nameNote = "it declares no arguments, so a grant bounds nothing and a call can send none"
	}
}

// doubtEffect leaves a read or a plain write unmarked only when nothing speaks against it.
func (t *tool) doubtEffect() {
	doubt := t.doubtRead
	switch t.Effect {
	case catalog.Write:
		doubt = t.doubtWrite
	case catalog.Destructive:
		return
	}
	effect, note := doubt()
	if effect != t.Effect {
		t.changeEffect(effect, note)
	}
	t.effectNote = cmp.Or(t.effectNote, note)
}

// changeEffect gives the tool at least this effect, and drafts its arguments again to suit.
func (t *tool) changeEffect(effect catalog.Effect, note string) {
	t.Effect = effect
	if effect == catalog.Fetch {
		t.Effect = catalog.Read // The arguments of a fetch are those of a read.
	}
	t.draftArguments()
	t.Effect, t.effectNote = catalog.Riskier(effect, t.Effect), note
}

// draftArguments gives each argument a role that suits the tool's effect. It raises the effect
// when an argument shows that the tool can do more.
func (t *tool) draftArguments() {
	t.propertyCount = 0
	t.EffectBy, t.namesAThing = nil, nil
	t.args = t.draftFields(nil, "", t.schema, 0)
	t.bindSubject()
	t.refineEffect()
	t.draftDryRun()
	t.freeFilters()
	t.draftSearch()
	t.markOptional()
	t.draftBranches()
	t.draftWithin()
	t.confineSavedFile()
	t.guardHeaders()
	t.draftReach()
	if t.things != nil {
		t.draftDrasticOptions()
		t.doubtOptional()
	}
}

// connect drafts all that follows from the tools together, in place of what it drafted before.
func (d *Draft) connect() {
	d.kinds, d.kindNotes = map[string]*catalog.Kind{}, map[string]string{}
	for _, t := range d.tools {
		t.Yields, t.yieldNote = nil, ""
	}
	d.draftYieldsAndLookups()
	d.draftRepositoryPaths()
	d.draftCase()
}

// draftYieldsAndLookups connects the tools to each other. It drafts a yield or a lookup only
// for a kind that some target has.
func (d *Draft) draftYieldsAndLookups() {
	used := map[string]bool{}
	for _, t := range d.tools {
		for _, a := range t.args {
			used[a.KindName] = a.KindName != ""
		}
	}
	idFields := d.idFields()
	for _, t := range d.tools {
		records := t.records()
		t.draftYields(records, used, idFields)
		if kind, lookup := t.lookup(records); used[kind] && d.kinds[kind] == nil {
			d.kinds[kind] = &catalog.Kind{Lookup: lookup}
			d.kindNotes[kind] = "names resolve through " + t.Name + ", which must list them all"
		}
	}
}

// leaveOutUnloadable loads the tool in a catalog of its own, and records it as left out if that
// fails. One odd name or schema then cannot stop the service from starting with the other tools.
func (d *Draft) leaveOutUnloadable(t *tool) bool {
	alone := t.node()
	remove(alone, "needs")
	_, err := catalog.FromText("the draft", encode(mapping(text("tools"), sequence(alone))))
	if fault, ok := errors.AsType[*located.Error](err); ok {
		err = errors.New(fault.Cause)
	}
	if err != nil {
		d.LeftOut = append(d.LeftOut, Omission{t.Name, located.Within(err, t.listed.Place...).Error(), true})
	}
	return err != nil
}

// dropAbsentNeeds keeps a tool from needing one that this version of its server does not have.
func (d *Draft) dropAbsentNeeds() {
	isAbsent := func(name string) bool {
		return !slices.ContainsFunc(d.tools, func(t *tool) bool { return t.Name == name })
	}
	for _, t := range d.tools {
		t.Needs = slices.DeleteFunc(slices.Clone(t.Needs), isAbsent)
	}
}

// Count gives the number of tools, and of the lines that are marked for review.
func (d *Draft) Count() (tools, marked int) {
	notes := []string{d.audienceNote}
	for _, t := range d.tools {
		_, phraseNote := t.phrases()
		notes = append(notes, phraseNote, t.effectNote, t.nameNote, t.yieldNote, t.descriptionNote, t.audienceNote)
		for _, a := range t.args {
			notes = append(notes, a.note)
		}
	}
	return len(d.tools), len(d.kindNotes) + len(slices.DeleteFunc(notes, func(note string) bool { return note == "" }))
}
