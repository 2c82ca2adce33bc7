package importer

import (
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

var (
	// searchingWords name a read that may look into every file below a folder.
	searchingWords = lexical.SetOf("search find grep ripgrep scan index diff archive zip recursive recursively")
	// listingWords name a read that lists every level of a folder.
	listingWords = lexical.SetOf("tree glob walk")
)

// draftReach marks the path arguments of a read that descends into a folder. The ceiling can
// then protect the denied files inside that folder.
func (t *tool) draftReach() {
	if t.Effect != catalog.Read {
		return
	}
	words := lexical.NameWords(t.Name)
	for _, a := range t.args {
		words = append(words, lexical.NameWords(a.Path)...)
	}
	for _, a := range t.args {
		switch {
		case a.KindName != string(canon.Path):
		case searchingWords.HasAny(words):
			a.Below = catalog.ReachesAll
		case listingWords.HasAny(words):
			a.Below = catalog.ReachesNames
		}
	}
}
