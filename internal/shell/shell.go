// Package shell says what a line of shell does, as calls of the workspace's catalog.
package shell

import (
	"io/fs"

	"github.com/remit/remit/grants/workspace"
)

// Place is where a line runs.
type Place struct {
	// Folder and Home are absolute paths.
	Folder, Home string
	// Disk is the root of the file system.
	Disk fs.FS
}

// Calls gives all that a line does. Whatever cannot be judged is in one call of [workspace.RunCommands].
func Calls(line string, at Place) []workspace.Call {
	return []workspace.Call{{Tool: workspace.RunCommands, Commands: []string{line}, Folder: at.Folder, Line: line}}
}
