// Package shell says what a line of shell does, as calls of the workspace's catalog.
//
// It runs nothing. It knows a command only by a list of harmless flags, and a word only when bash,
// zsh and sh would all read it alike. Whatever it does not know, it leaves to a person.
package shell

import (
	"io/fs"
	"path"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/remit/remit/grants/workspace"
)

// A line past one of these limits is not judged.
const (
	maxBytes    = 1 << 20
	maxDepth    = 200    // of nested statements; each && is a level
	maxCommands = 500    // counted once for each folder that they may run in
	maxFolders  = 8      // that the shell may be in at one point
	maxWords    = 1000   // of a command, and paths of a call
	maxEntries  = 50_000 // that a line's globs look at, and paths that it names
)

// Place is where a line runs.
type Place struct {
	// Folder and Home are absolute paths.
	Folder, Home string
	// Disk is the root of the file system.
	Disk fs.FS
}

// Calls gives all that a line does, which is never nothing. Whatever cannot be judged is in one call of [workspace.RunCommands].
func Calls(line string, at Place) []workspace.Call {
	j := judge{tree: tree{root: at.Disk}, home: at.Home}
	if len(line) > maxBytes || at.Disk == nil || !path.IsAbs(at.Folder) {
		j.lost = true
	} else {
		j.script(line, syntax.LangBash, folders{path.Clean(at.Folder)})
	}

	calls := merged(j.calls)
	isTooLong := func(call workspace.Call) bool { return len(call.Paths) > maxWords }
	switch {
	case j.lost || slices.ContainsFunc(calls, isTooLong):
		// The reads that were seen stay, so that a credential among them still marks the task.
		calls = slices.DeleteFunc(calls, func(call workspace.Call) bool { return call.Tool != workspace.ReadFiles || isTooLong(call) })
		calls = append(calls, workspace.Call{Tool: workspace.RunCommands, Commands: []string{line}, Folder: at.Folder})
	case len(j.unknown) > 0:
		calls = append(calls, workspace.Call{Tool: workspace.RunCommands, Commands: j.unknown, Folder: j.unknownIn})
	case len(calls) == 0:
		calls = append(calls, workspace.Call{Tool: workspace.ListFiles, Paths: []string{at.Folder}})
	}
	for i := range calls {
		switch calls[i].Tool {
		case workspace.RunCommands, workspace.SendRequest:
			calls[i].Line = line
		case workspace.EditFiles:
			calls[i].Change = line
		}
	}
	return calls
}

// merged joins the calls that differ only in their paths, and names each path once.
func merged(calls []workspace.Call) (joined []workspace.Call) {
	type use struct{ tool, path string }
	seen := map[use]bool{}
	for _, call := range calls {
		paths := call.Paths
		i := slices.IndexFunc(joined, func(c workspace.Call) bool {
			return c.Tool == call.Tool && c.Repository == call.Repository && c.URL == call.URL &&
				c.Remote == call.Remote && c.Branch == call.Branch && c.Force == call.Force
		})
		if i < 0 {
			i, call.Paths = len(joined), nil
			joined = append(joined, call)
		}
		for _, p := range paths {
			if !seen[use{call.Tool, p}] {
				seen[use{call.Tool, p}] = true
				joined[i].Paths = append(joined[i].Paths, p)
			}
		}
	}
	return joined
}
