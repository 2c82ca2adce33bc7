package importer

import (
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// containers are the arguments within which another value is numbered or named, outermost first.
var containers = [][]string{{"owner", "repo"}, {"owner", "repository"}, {"owner", "repo_name"}, {"org", "repo"},
	{"workspace", "repo_slug"},
	{"repo"}, {"repository"}, {"project_id"}, {"project"}, {"channel_id"}, {"channel"}, {"owner"}}

var (
	// localWords end the names of values that mean something only in their container.
	localWords = lexical.SetOf(`number iid ts`)
	localKinds = lexical.SetOf(`branch repo`)
	// repositoryKinds lie in a repository, though elsewhere they may stand alone.
	repositoryKinds = lexical.SetOf(`path ref tag sha commitish label milestone comment run job workflow release`)
)

// draftWithin ties a value to the arguments that name its container, so that issue 7 of one
// repository differs from issue 7 of another.
func (t *tool) draftWithin() {
	for _, a := range t.args {
		if a.Role != catalog.Target || a.KindName == "" {
			continue
		}
		container := t.containerOf(a)
		isLocal := a.Path == a.root() && (localWords[a.lastWord()] || localKinds[a.KindName])
		// A file that a call saves or uploads is on the server's disk.
		inRepository := isRepository(container) && repositoryKinds[a.KindName] && !a.savesFile() && !t.movesLocalFiles(a)
		if isLocal || inRepository {
			for _, outer := range container {
				a.Within = append(a.Within, outer.Path)
			}
		}
	}
}

// containerOf gives the targets that name the innermost thing which could hold an argument, or nil.
func (t *tool) containerOf(a *argument) []*argument {
	// Containers with the same prefix come first: related_issue_number lies within related_repo.
	for _, prefix := range []string{a.firstWord() + "_", ""} {
		for _, names := range containers {
			var container []*argument
			for _, name := range names {
				if outer := t.singleTarget(prefix + name); outer != nil && outer.KindName != a.KindName {
					container = append(container, outer)
				}
			}
			if len(container) == len(names) {
				return container
			}
		}
	}
	return nil
}

// singleTarget gives the top-level target of that name if it has a kind and holds one value, or nil.
func (t *tool) singleTarget(name string) *argument {
	for _, a := range t.args {
		if a.name == name && a.Role == catalog.Target && a.KindName != "" && !a.List && a.Path == a.root() {
			return a
		}
	}
	return nil
}

// isRepository reports whether a container is an account's repository that every call must name.
func isRepository(container []*argument) bool { return len(container) == 2 && isAlwaysNamed(container) }

func isAlwaysNamed(container []*argument) bool {
	return container != nil && !slices.ContainsFunc(container, func(outer *argument) bool { return !outer.Required })
}

// transferWords name a tool or an argument that carries files between a disk and a service.
var transferWords = lexical.SetOf(`upload download clone import export attach attachment asset local`)

func (t *tool) movesLocalFiles(a *argument) bool {
	return a.KindName == string(canon.Path) && (transferWords.HasAny(t.words) || transferWords.HasAny(a.words))
}

// draftRepositoryPaths keeps Remit from seeking a server's paths on its own disk when all of them
// lie in repositories. Their root lets a grant under docs admit docs/a.md.
func (d *Draft) draftRepositoryPaths() {
	found := false
	for _, t := range d.tools {
		for _, a := range t.args {
			if a.KindName != string(canon.Path) {
				continue
			}
			if len(a.Within) != 2 {
				return
			}
			found = true
		}
	}
	if found {
		d.kinds[string(canon.Path)] = &catalog.Kind{Root: "/", Local: new(false)}
	}
}
