package importer

import (
	"slices"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

var (
	// filterKinds narrow a read of a container, or pick a version of it.
	filterKinds = lexical.SetOf(`user label milestone branch ref sha tag`)
	searchVerbs = lexical.SetOf(`search find lookup`)
	// patternWords name text that is matched by rules of its own, and not by its words.
	patternWords = lexical.SetOf(`pattern patterns regex regexp glob`)
)

// freeFilters makes content of the optional filters of a read that must name its repository,
// project or channel. The read stays in that place, whatever such a filter says.
func (t *tool) freeFilters() {
	if t.Effect != catalog.Read {
		return
	}
	for _, a := range t.args {
		if a.Role == catalog.Target && !a.Required && filterKinds[a.KindName] && isAlwaysNamed(t.containerOf(a)) {
			a.Role, a.KindName = catalog.Content, ""
		}
	}
}

// draftSearch marks the text that selects what a read returns, where its name does not say so.
func (t *tool) draftSearch() {
	if t.Effect != catalog.Read {
		return
	}
	var texts []*argument
	for _, a := range t.args {
		switch {
		case a.Role != catalog.Content || !a.TakesText():
		case a.isCode(t):
			a.Search = catalog.Code
		case a.Required:
			texts = append(texts, a)
		}
	}
	hasQuery := slices.ContainsFunc(t.args, func(a *argument) bool { return a.InferQuery() != catalog.NoQuery })
	if searchVerbs[t.verb] && !hasQuery && len(texts) == 1 && !patternWords.HasAny(texts[0].words) {
		texts[0].Search = catalog.Words
	}
}
