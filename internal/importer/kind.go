package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/display"
)

// verbAndNoun gives a tool's verb and what it acts on: "update" and "project_update"
// for updateProjectUpdate, "list" and "permission" for permissions_list.
func verbAndNoun(words []string) (verb, noun string) {
	at := slices.IndexFunc(words, isVerb)
	if at < 0 {
		at = slices.IndexFunc(words, func(word string) bool { return nounVerbs[word] })
	}
	if at < 0 {
		return "", strings.Join(singulars(words), "_")
	}
	nouns := slices.Clone(words[at+1:])
	if len(nouns) > 2 && conjunctions[nouns[0]] {
		nouns = nouns[2:]
	}
	if end := slices.IndexFunc(nouns, func(word string) bool { return nameBreaks[word] }); end >= 0 {
		nouns = nouns[:end]
	}
	nouns = slices.DeleteFunc(nouns, func(word string) bool { return nameFiller[word] })
	if len(nouns) == 0 {
		nouns = words[:at]
	}
	return words[at], strings.Join(singulars(nouns), "_")
}

// ownKind is the kind of the thing that the tool acts on.
func (t *tool) ownKind() string { return idKind(t.noun) }

// sameKinds joins the names that one server often uses for one thing.
var sameKinds = map[string]string{"pr": "pull_request", "pull": "pull_request", "branch_name": "branch", "tag_name": "tag"}

// idKind gives the kind for the ids of a named thing. It avoids the name of a format such as
// "email", because the ids would then be held to that format's rules.
func idKind(name string) string {
	switch canon.Format(name) {
	case canon.Email, canon.URL, canon.Path:
		return name + "_id"
	}
	if people[name] {
		return "user"
	}
	return cmp.Or(sameKinds[name], name)
}

func (t *tool) formatOf(a *argument) canon.Format {
	about := t.listed.Name + " " + display.Clip(t.listed.Description, 200) + " " + a.Description
	format := a.schema.Format()
	last := a.lastWord()
	switch {
	case a.numeric() || a.hasType("object") && !a.hasType("string"):
		return canon.Exact
	case format == "email" || last == "email" || last == "emails",
		(last == "address" || last == "addresses") && aboutMail.MatchString(a.name+" "+a.Description),
		mailNames[a.name] && aboutMail.MatchString(about):
		return canon.Email
	case format == "uri" || format == "url" || urlWords[last]:
		return canon.URL
	case pathWords[last] || a.name == "file_name" || placeNames[a.name] && (aboutFile.MatchString(about) || aboutPath.MatchString(a.Description)):
		return canon.Path
	default:
		return canon.Exact
	}
}

// kindOf names a target's kind. Tools that take the same sort of thing get the same name.
func (t *tool) kindOf(a *argument) string {
	if format := t.formatOf(a); format != canon.Exact {
		return string(format)
	}
	if a.note != "" {
		return ""
	}
	if a.name == "name" && a.parentWords == nil {
		return idKind(strings.TrimPrefix(t.noun+"_name", "_"))
	}
	if kind := kindNamed(a.words); kind != "" {
		return kind
	}
	if a.name == "base_id" {
		return "base"
	}
	if slices.ContainsFunc(a.words, func(word string) bool { return word == "base" || word == "head" }) {
		return "branch"
	}
	return cmp.Or(kindNamed(a.parentWords), t.ownKind())
}

// kindNamed gives the kind that the words of a name refer to: "issue" for parent_issue_ids,
// and "" for a bare id.
func kindNamed(words []string) string {
	identified := len(words) > 1 && idWords[lastOf(words)] && lastOf(words) != "sha"
	if identified || len(words) == 1 && idWords[words[0]] && words[0] != "sha" {
		words = words[:len(words)-1]
	}
	for len(words) > 0 && qualifiers[words[0]] && (len(words) > 1 || words[0] != "item") {
		words = words[1:]
	}
	kind := strings.Join(singulars(words), "_")
	if wrappers[kind] && kind != "item" && kind != "object" && kind != "record" || kind == "input" || kind == "operation" {
		return ""
	}
	// An owner_id refers to a person, whereas a plain owner is an account that holds repositories.
	if identified && kind == "owner" {
		return "user"
	}
	return idKind(kind)
}
