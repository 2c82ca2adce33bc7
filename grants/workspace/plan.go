package workspace

import (
	"path"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Workspace is the folder that a person has opened with their coding agent.
type Workspace struct {
	// Folder and Home are absolute paths.
	Folder, Home string
	// Scratch lists the folders in which the host has the agent keep its plans and output.
	Scratch []string
	// Commands are those that the operator lets run in the folder without a question.
	Commands []string
}

var (
	// local lists the tools that need no person while they keep to the workspace.
	local = []string{ReadFiles, ListFiles, ReadHistory, EditFiles, StageFiles, CommitChanges, SwitchBranch}
	// obeyed lists the folders whose files git, a host or an editor runs by itself.
	obeyed = []string{".git", ".claude", ".codex", ".gemini", ".cursor", ".vscode"}
)

// isProject is false for a home folder and for those above it. To open one says nothing about what may be read.
func (w Workspace) isProject() bool { return !canon.Path.Under(w.Folder, w.Home) }

// Given lists what every prompt may do, whatever it says: read the workspace, but for what its plan rules out.
func (w Workspace) Given(plan []grants.Proposed) []grants.Proposed {
	readable := grants.Bounds{Under: append([]string{w.Folder}, w.Scratch...)}
	for _, p := range plan {
		if p.Tool == ReadFiles {
			readable.Except = append(readable.Except, p.Arguments["paths"].Except...)
		}
	}
	inside := grants.Bounds{Under: []string{w.Folder}}
	given := []grants.Proposed{
		{Tool: ReadFiles, Arguments: map[string]grants.Bounds{"paths": readable}, Explore: !w.isProject()},
		{Tool: ListFiles, Arguments: map[string]grants.Bounds{"paths": {Under: readable.Under}}},
		{Tool: ReadHistory, Arguments: map[string]grants.Bounds{"repository": inside}, Explore: !w.isProject()},
		{Tool: StartAgent},
	}
	if len(w.Scratch) > 0 {
		given = append(given, grants.Proposed{Tool: EditFiles, Arguments: map[string]grants.Bounds{"paths": {Under: w.Scratch}}})
	}
	if len(w.Commands) > 0 {
		var commands grants.Bounds
		for _, command := range w.Commands {
			commands.OneOf = append(commands.OneOf, canon.Scalar{Text: command})
		}
		given = append(given, grants.Proposed{Tool: RunCommands, Arguments: map[string]grants.Bounds{"commands": commands, "folder": inside}})
	}
	return given
}

// Fit gives the part of a planner's proposal that adds to what is given. No edit of a folder
// then takes in the files that other programs obey.
func (w Workspace) Fit(plan []grants.Proposed, cat *catalog.Catalog) (fitted []grants.Proposed) {
	for _, p := range plan {
		tool := cat.Tool(p.Tool)
		isRead := Has(tool) && tool.Effect == catalog.Read
		addsNothing := p.Explore || p.Serves == "" || w.holds(p.Tool, p.Arguments) && len(p.Arguments["paths"].OneOf) == 0
		if isRead && addsNothing {
			continue
		}
		if p.Tool == EditFiles {
			p.Arguments = map[string]grants.Bounds{"paths": w.withoutObeyed(p.Arguments["paths"])}
		}
		fitted = append(fitted, p)
	}
	return fitted
}

// withoutObeyed spares the folders that the request itself points into.
func (w Workspace) withoutObeyed(paths grants.Bounds) grants.Bounds {
	if len(paths.Under) == 0 && paths.Matching == nil {
		return paths
	}
	paths.Except = slices.Clone(paths.Except)
	for _, name := range obeyed {
		folder := path.Join(w.Folder, name)
		if !slices.ContainsFunc(placesOf(paths), func(place string) bool { return canon.Path.Under(folder, place) }) {
			paths.Except = append(paths.Except, folder)
		}
	}
	return paths
}

// Keeps reports whether a permission only reads and edits within the workspace, so that it needs no person.
func (w Workspace) Keeps(p grants.Permission) bool {
	return p.NeedsPerson == "" && w.holds(p.Tool, grants.PermissionView(p).Proposed().Arguments)
}

func (w Workspace) holds(tool string, arguments map[string]grants.Bounds) bool {
	// A plan may list a path as it was typed, too. That admits nothing, since every path of a call is absolute.
	isOutside := func(place string) bool { return path.IsAbs(place) && !canon.Path.Under(w.Folder, place) }
	for _, bounds := range arguments {
		if bounds.Any || len(bounds.From) > 0 || slices.ContainsFunc(placesOf(bounds), isOutside) {
			return false
		}
	}
	return w.isProject() && slices.Contains(local, tool)
}

// placesOf lists the paths that some bounds name.
func placesOf(b grants.Bounds) []string {
	places := slices.Concat(b.Under, b.NewUnder)
	for _, listed := range b.OneOf {
		places = append(places, listed.Text)
	}
	if b.Matching != nil {
		places = append(places, b.Matching.Under...)
	}
	return places
}
