package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// maxSamples bounds the results of one tool whose shape is studied.
const maxSamples = 20

// Learner finds yields and lookups for a catalog in real results. It keeps those results' values in
// memory only: all that it proposes is made of words that the catalog, or this package, already has.
type Learner struct {
	file *catalog.File
	// tools holds each tool of the catalog as drafting reads it.
	tools map[*catalog.Tool]*tool
	// kinds gives the catalog's kind for each name that a result may call a thing by.
	kinds map[string]*catalog.Kind
	// takers holds the targets of each kind.
	takers map[*catalog.Kind][]*argument
	// vocabulary holds the words that a proposed path may have.
	vocabulary lexical.Set

	sightings []*sighting
	// called holds the targets, by kind, of calls that succeeded.
	called  []map[*catalog.Kind]string
	samples map[*catalog.Tool]int
	// taken gives, for each value that a call took with success, that call's tool.
	taken map[kindValue]*catalog.Tool
	// refused holds the values for which a call gave nothing.
	refused map[kindValue]bool
	// shapeless holds the tools that answered in text which has no fields.
	shapeless lexical.Set
}

type kindValue struct {
	kind  *catalog.Kind
	value string
}

// NewLearner starts with no results.
func NewLearner(f *catalog.File) *Learner {
	l := &Learner{file: f, tools: map[*catalog.Tool]*tool{}, kinds: map[string]*catalog.Kind{}, takers: map[*catalog.Kind][]*argument{},
		vocabulary: lexical.Set{}, samples: map[*catalog.Tool]int{}, taken: map[kindValue]*catalog.Tool{}, refused: map[kindValue]bool{},
		shapeless: lexical.Set{}}
	listed := make([]catalog.Listed, len(f.Tools))
	for i, known := range f.Tools {
		listed[i] = catalog.Listed{Name: known.UpstreamName, Description: known.Description}
	}
	brand := sharedWord(listed)
	for i, known := range f.Tools {
		t, _ := newTool(&listed[i], brand) // It has no schema that could be faulty.
		t.Effect = known.Effect
		l.tools[known] = t
		l.learnWords(known.UpstreamName + " " + known.Description)
		for _, a := range known.Args {
			words := lexical.NameWords(a.Path[strings.LastIndex(a.Path, ".")+1:])
			t.args = append(t.args, &argument{Argument: a, words: words, name: strings.Join(words, "_")})
			l.learnWords(a.Path + " " + a.KindName)
		}
	}
	l.indexKinds()
	return l
}

func (l *Learner) learnWords(text string) {
	for _, word := range lexical.NameWords(text) {
		l.vocabulary.Add(singular(word))
	}
}

// indexKinds knows a kind by its own name, or else by those of its arguments. Paths and URLs are
// left out, since they are text that whoever makes a file or a page can choose.
func (l *Learner) indexKinds() {
	byArgument := map[string]*catalog.Kind{}
	for _, known := range l.file.Tools {
		for _, a := range l.tools[known].args {
			if a.Role != catalog.Target || a.Kind == nil || a.Kind.Format == canon.Path || a.Kind.Format == canon.URL {
				continue
			}
			l.takers[a.Kind] = append(l.takers[a.Kind], a)
			l.kinds[spelled(a.KindName)] = a.Kind
			if stem, _ := splitEnding(a.words); a.Kind.Format == canon.Exact && kindNamed(stem) != "" {
				byArgument[spelled(kindNamed(stem))] = a.Kind
			}
		}
	}
	for name, k := range byArgument {
		l.kinds[name] = cmp.Or(l.kinds[name], k)
	}
}

// thingOf gives the thing that a record's kind names: an issue for project_issue.
func (l *Learner) thingOf(recordKind string) string {
	thing := spelled(recordKind)
	for l.kinds[thing] == nil && l.kinds[thing+"_name"] == nil && !memberWords[thing] && strings.Contains(thing, "_") {
		_, thing, _ = strings.Cut(thing, "_")
	}
	return thing
}

// Add takes a call that ran, with its arguments and result as [canon.Parse] gives them.
// The result of a call that failed is nil. A tool of another catalog is passed over.
func (l *Learner) Add(known *catalog.Tool, arguments map[string]any, result any) {
	t := l.tools[known]
	if t == nil {
		return
	}
	given := map[*catalog.Kind]string{}
	succeeded := isAnswer(result)
	for _, a := range t.args {
		for _, value := range scalarsOf(arguments[a.Path]) {
			if a.Role != catalog.Target || a.Kind == nil {
				continue
			}
			given[a.Kind] = value
			if succeeded {
				l.taken[kindValue{a.Kind, value}] = cmp.Or(l.taken[kindValue{a.Kind, value}], known)
			} else if reportsFailure(result) {
				l.refused[kindValue{a.Kind, value}] = true
			}
		}
	}
	if !succeeded || l.samples[known] == maxSamples || t.returnsWhatOthersWrote() {
		return
	}
	l.samples[known]++
	l.called = append(l.called, given)
	for reading := range fieldReadings(result) {
		if found := l.sight(known, reading, given); found != nil {
			for _, s := range found {
				s.result, s.siblings = result, found
			}
			l.sightings = append(l.sightings, found...)
			return
		}
	}
	if isProse(result) {
		l.shapeless.Add(known.UpstreamName)
	}
}

// storedThings are read back as somebody wrote them, so their fields are not the service's.
var storedThings = lexical.SetOf(`content value file blob raw json body text data row cell`)

// returnsWhatOthersWrote reports whether even the keys of the tool's result may be a stranger's, as those of a file or a query are.
func (t *tool) returnsWhatOthersWrote() bool {
	readsStored := t.Effect == catalog.Read && t.verb != "list" && storedThings[lastOf(strings.Split(t.noun, "_"))]
	return t.Effect == catalog.Fetch || readsStored || t.find(func(a *argument) bool {
		opens := a.Required && a.Kind != nil && (a.Kind.Format == canon.URL || a.Kind.Format == canon.Path && t.verb != "list")
		return opens || t.mayBeCode(a)
	}) != nil
}

// Shapeless lists the tools that answered only in prose, in which no field can be told from a stranger's words.
func (l *Learner) Shapeless() (names []string) {
	for _, known := range l.file.Tools {
		if l.shapeless[known.UpstreamName] && !slices.ContainsFunc(l.sightings, func(s *sighting) bool { return s.tool == known }) {
			names = append(names, known.UpstreamName)
		}
	}
	return names
}
