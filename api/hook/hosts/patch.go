package hosts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

// patchCalls gives what one of Codex's patches does. Codex takes an indented header in some
// places and not in others, so every line that could be a header counts as one.
func patchCalls(patch string, at place) (calls []workspace.Call, understood bool) {
	var edited, deleted, moved []string
	var updating []string
	for line := range strings.Lines(patch) {
		header, isHeader := strings.CutPrefix(strings.TrimSpace(line), "*** ")
		if !isHeader {
			continue
		}
		action, written, _ := strings.Cut(header, ": ")
		// Whether spaces before a name belong to it is not documented.
		paths := slices.Compact(slices.Concat(at.resolve(written), at.resolve(strings.TrimSpace(written))))
		switch action {
		case "Begin Patch", "End Patch", "End of File":
		case "Add File":
			edited = append(edited, paths...)
		case "Update File":
			edited, updating = append(edited, paths...), paths
		case "Move to":
			edited, moved = append(edited, paths...), append(moved, updating...)
		case "Delete File":
			deleted = append(deleted, paths...)
		default:
			if !strings.HasPrefix(line, " ") || strings.HasPrefix(action, "Environment") {
				return nil, false
			}
		}
	}
	// To move a file is to read it, or a secret could take a harmless name.
	for _, call := range []workspace.Call{
		{Tool: workspace.ReadFiles, Paths: moved},
		{Tool: workspace.EditFiles, Paths: edited, Change: patch},
		{Tool: workspace.DeleteFiles, Paths: deleted},
	} {
		if len(call.Paths) > 0 {
			calls = append(calls, call)
		}
	}
	return calls, len(calls) > 0
}

// patchCommand matches the first line of a command that hands a here-document to apply_patch.
var patchCommand = regexp.MustCompile(`^(?:cd +([\w./][\w./-]*) *&& *)?apply_?patch *<< *(\w+|'\w+'|"\w+") *\n`)

// patchIn gives the patch of a line of shell that does nothing but apply it, and the folder that the line changes to first.
func patchIn(line string) (patch, folder string, found bool) {
	line = strings.Trim(line, " \n")
	match := patchCommand.FindStringSubmatch(line)
	if match == nil {
		return "", "", false
	}
	delimiter := strings.Trim(match[2], `'"`)
	patch, after, ends := strings.Cut("\n"+line[len(match[0]):]+"\n", "\n"+delimiter+"\n")
	expands := delimiter == match[2] && strings.ContainsAny(patch, "$`\\")
	// A shell may pass over these characters as it looks for the delimiter.
	isOdd := strings.ContainsAny(patch, "\x00\r")
	if !ends || after != "" || expands || isOdd {
		return "", "", false
	}
	return strings.TrimPrefix(patch, "\n"), match[1], true
}
