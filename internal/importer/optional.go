package importer

import (
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

var (
	// addingVerbs make something new, so none of their arguments selects among what exists.
	addingVerbs = lexical.SetOf(`create send post add draft reply schedule`)
	// extraNames only ever add a recipient or a file to a message.
	extraNames = lexical.SetOf(`cc bcc attachment`)
	// filterWords mark an argument that selects what a call acts on.
	filterWords = lexical.SetOf(`filter filters where query matching only criteria`)
)

// markOptional lets a call leave out a target that only adds to the call, such as cc. Grants
// and the ceiling both trust this mark. So a filter, a scope or the tool's own subject never
// gets it, because leaving one of those out would widen the call.
func (t *tool) markOptional() {
	// Many servers call an update destructive, because it replaces a field.
	updates := t.Effect == catalog.Destructive && t.verb == "update"
	if t.Effect != catalog.Write && !updates || t.actsOnMany() {
		return
	}
	for _, a := range t.args {
		a.Optional = a.Role == catalog.Target && !a.Required && t.onlyAdds(a)
	}
}

// actsOnMany reports whether the tool changes whatever its arguments select, as
// archive_issues(project, assignee) does, and not things that a call must name.
func (t *tool) actsOnMany() bool {
	if slices.Contains(t.words, "all") {
		return true
	}
	namesItsSubjects := slices.ContainsFunc(t.args, func(a *argument) bool {
		return a.Role == catalog.Target && a.Required && (a.KindName == t.ownKind() || a.List && idWords[a.lastWord()])
	})
	isPlural := func(word string) bool { return singular(word) != word }
	inBulk := slices.ContainsFunc(t.words, isPlural) || slices.Contains(t.words, "bulk") || slices.Contains(t.words, "batch")
	return inBulk && !addingVerbs[t.verb] && !namesItsSubjects
}

// onlyAdds reports whether leaving the argument out can only make a call do less.
func (t *tool) onlyAdds(a *argument) bool {
	switch {
	case filterWords.HasAny(a.words) || filterWords.HasAny(a.parentWords):
		return false
	case extraNames[singular(a.name)]:
		return true
	case a.note != "" || a.Path != a.root() || scopeNames[singular(a.lastWord())] || a.KindName == t.ownKind():
		return false
	case a.KindName == string(canon.Path) || a.KindName == string(canon.URL):
		return false // Without the argument, the server would choose a path or a URL itself.
	default:
		return t.verb == "create" || t.verb == "update" || t.verb == "send" || a.List
	}
}
