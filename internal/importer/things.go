package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// things is what a whole listing shows of the things that its tools act on. It gives one thing one kind.
type things struct {
	// nouns holds what the tools' names say that they act on.
	nouns lexical.Set
	// named holds the things that some argument is named after, and bare those for which that is its whole name.
	named, bare lexical.Set
	// idWord gives, for a thing, the word that ends the name of its id: "number" for issue_number.
	idWord map[string]string
	// pickedByName and pickedByTitle hold the things that some tool reads or deletes in that way.
	pickedByName, pickedByTitle lexical.Set
}

// maxToolsOfAThing is how many tools' names can start with one word before it is taken for a product's name.
const maxToolsOfAThing = 12

// synonyms gives one spelling for the words that have several.
var synonyms = map[string]string{"repository": "repo", "org": "organization", "organisation": "organization", "db": "database",
	"doc": "document", "msg": "message", "mr": "merge_request", "worksheet": "sheet", "indice": "index", "username": "user"}

// idAdjectives stand between a thing and its id, as in story_public_id.
var idAdjectives = lexical.SetOf(`public unique numeric`)

func spelled(kind string) string {
	words := strings.Split(kind, "_")
	for i, word := range words {
		words[i] = cmp.Or(synonyms[word], word)
	}
	return strings.Join(words, "_")
}

func thingsOf(tools []*tool) *things {
	s := &things{nouns: lexical.Set{}, named: lexical.Set{}, bare: lexical.Set{}, idWord: map[string]string{},
		pickedByName: lexical.Set{}, pickedByTitle: lexical.Set{}}
	starts := map[string]int{}
	for _, t := range tools {
		starts[firstOf(t.words)]++
	}
	for _, t := range tools {
		noun := spelled(t.ownKind())
		isProduct := starts[noun] > maxToolsOfAThing
		if !isProduct && (!strings.Contains(noun, "_") && t.verb != "" || t.verb == "create" || t.verb == "delete") {
			s.nouns.Add(noun, t.noun)
		}
		picks := !slices.ContainsFunc(t.properties, isRequiredID) && (destructiveVerbs[t.verb] || readVerbs[t.verb] && !searchVerbs[t.verb])
		for _, a := range t.properties {
			s.note(a)
			if picks && a.Required && a.lastWord() == "title" {
				s.pickedByTitle.Add(noun)
			}
			if picks && a.Required && a.lastWord() == "name" {
				s.pickedByName.Add(noun)
			}
		}
	}
	return s
}

func (s *things) note(a *argument) {
	stem, ending := splitEnding(a.words)
	thing := spelled(kindNamed(stem))
	switch {
	case thing == "" || a.hasType("boolean"):
	case ending == "":
		s.bare.Add(thing)
	case ending == "name":
		s.named.Add(thing)
	default:
		s.named.Add(thing)
		s.idWord[thing] = cmp.Or(s.idWord[thing], ending)
	}
}

// splitEnding parts a name into its thing and the word that says how the thing is given: "id", "name" or the like.
// The first counts in table_id_or_name.
func splitEnding(words []string) (stem []string, ending string) {
	if or := slices.Index(words, "or"); or > 0 {
		words = words[:or]
	}
	last := lastOf(words)
	switch {
	case last == "name" || last == "names" || idWords[last] && last != "sha":
		stem = words[:len(words)-1]
		if idAdjectives[lastOf(stem)] {
			stem = stem[:len(stem)-1]
		}
		return stem, strings.TrimSuffix(singular(last), "s")
	case len(words) > 1 && words[0] == "id":
		return words[1:], "id"
	default:
		return words, ""
	}
}

func (s *things) knows(thing string) bool {
	return s.named[thing] || s.nouns[thing] || s.bare[thing] && thingNames[thing]
}

// kindOf gives a target's kind, which is drafted when the argument is taken alone.
func (s *things) kindOf(t *tool, a *argument, drafted string) string {
	if drafted == "" || t.formatOf(a) != canon.Exact || drafted == string(canon.Path) || drafted == "branch" || drafted == "user" {
		return drafted
	}
	stem, ending := splitEnding(a.words)
	thing := spelled(kindNamed(stem))
	switch {
	case drafted == "base":
		return drafted
	case thing == "" && a.parentWords != nil && kindNamed(a.parentWords) != "":
		thing = spelled(kindNamed(a.parentWords))
	case thing == "" || a.name == "title":
		thing = s.subjectOf(t, a)
	default:
		thing = s.withoutRole(thing, ending)
	}
	// A name is not an id, so the two share a kind only where some argument could be either.
	if ending == "name" && s.idWord[thing] != "" && !s.bare[thing] {
		return thing + "_name"
	}
	if thing == "owner" && ending == "id" {
		return "user"
	}
	return cmp.Or(idKind(thing), drafted)
}

// withoutRole drops the words that say what part a thing plays, as "inward" does in inward_issue_key.
func (s *things) withoutRole(thing, ending string) string {
	role, rest, found := strings.Cut(thing, "_")
	sameID := ending == "" || ending == "name" || s.idWord[rest] == "" || s.idWord[rest] == ending
	switch {
	case !found || s.nouns[thing] || !sameID:
		return thing
	case people[rest], rest == "owner" && ending == "id":
		return "user"
	case s.knows(role):
		return thing
	}
	if inner := s.withoutRole(rest, ending); s.knows(inner) || inner == "user" {
		return inner
	}
	return thing
}

var describedThing = regexp.MustCompile(`(?i)\b(?:id|name|identifier|key|title)s? of (?:the |an? )?(?:new |existing )?(\w+)(?: (\w+))?|(\w+) (?:id|name|to)\b`)

// subjectOf gives the thing that a bare id or name picks: the one in its description, or else in its tool's name.
func (s *things) subjectOf(t *tool, a *argument) string {
	if m := describedThing.FindStringSubmatch(strings.ToLower(a.opening())); m != nil {
		for _, said := range []string{m[1] + "_" + m[2], m[1], m[3]} {
			if thing := spelled(singular(said)); s.knows(thing) {
				return thing
			}
		}
	}
	noun := spelled(t.ownKind())
	first, _, _ := strings.Cut(noun, "_")
	last := lastOf(strings.Split(noun, "_"))
	// The id in list_issue_comments is an issue's, and that in delete_issue_comment a comment's.
	listsParts := readVerbs[t.verb] && singular(lastOf(t.words)) != lastOf(t.words)
	switch {
	case s.named[noun] && !listsParts:
		return noun
	case s.knows(first) && (listsParts || !s.knows(last) && !s.nouns[noun]):
		return first
	case s.knows(last):
		return last
	default:
		return noun
	}
}

// draftCase lets Acme/Web be acme/web where repositories lie within their owners, as on every such host in wide use.
func (d *Draft) draftCase() {
	isHosted := func(a *argument) bool { return a.KindName == "repo" && slices.Equal(a.Within, []string{"owner"}) }
	if !slices.ContainsFunc(d.tools, func(t *tool) bool { return t.find(isHosted) != nil }) {
		return
	}
	for _, name := range []string{"owner", "repo"} {
		d.kinds[name] = cmp.Or(d.kinds[name], &catalog.Kind{})
		d.kinds[name].Case = catalog.CaseInsensitive
		d.kindNotes[name] = cmp.Or(d.kindNotes[name], "take out case if the service tells Acme from acme")
	}
}
