package importer

import (
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

var (
	revisionKinds = lexical.SetOf(`branch ref commitish`)
	// originWords mark the revision that a new branch starts from.
	originWords = lexical.SetOf(`base from old source start ref commitish`)
	// baseWords mark the revision that a new pull request or release is about, and does not change.
	baseWords = lexical.SetOf(`base commitish`)

	defaultBranches = canon.List[canon.Scalar]{{Text: "main"}, {Text: "master"}}
)

func (t *tool) createsBranch() bool { return t.verb == "create" && t.noun == "branch" }

// draftBranches lets an agent name a new branch, and start from the default one unasked.
// A branch that a call changes is never usual.
func (t *tool) draftBranches() {
	for _, a := range t.args {
		switch {
		case a.Role != catalog.Target || !revisionKinds[a.KindName]:
		case t.onlyReadsRevision(a):
			a.Usual = defaultBranches
			a.Optional = !a.Required
		case t.createsBranch() && t.refusesExistingBranch():
			a.Creates = true
		}
	}
}

func (t *tool) onlyReadsRevision(a *argument) bool {
	if t.createsBranch() {
		return originWords.HasAny(a.words)
	}
	return t.Effect == catalog.Read || t.verb == "create" && baseWords.HasAny(a.words)
}

// refusesExistingBranch reports whether the tool can only add a branch, as git does unless it is forced.
func (t *tool) refusesExistingBranch() bool {
	forces := func(a *argument) bool { return destructiveFlags.HasAny(a.words) || destructiveVerbs.HasAny(a.words) }
	return t.Effect == catalog.Write && !slices.ContainsFunc(t.words, func(word string) bool { return conjunctions[word] }) &&
		!slices.ContainsFunc(t.args, forces)
}
