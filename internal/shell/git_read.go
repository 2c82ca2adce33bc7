package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

// describe is for a command that shows no file's contents.
func (g gitCommand) describe(options) { g.note(workspace.ReadHistory) }

// only is for a command that just reads when it has these operands.
func only(operands string) func(gitCommand, options) {
	return func(g gitCommand, o options) {
		g.require(strings.Join(o.operands, " ") == operands)
		g.describe(o)
	}
}

var patchFlags = strings.Fields("-p -u -U --unified --patch --word-diff --color-words --check")

// show is for a command that shows files' contents, unless it is told to sum them up.
func (g gitCommand) show(o options) {
	g.showFiles(o, !o.has("--stat", "--name-only", "--name-status") || o.has(patchFlags...))
}

func (g gitCommand) log(o options) { g.showFiles(o, o.has(patchFlags...)) }

// showFiles also reads each file that is named, which may be one that git no longer tracks.
func (g gitCommand) showFiles(o options, showsContents bool) {
	g.describe(o)
	// %G in a format runs gpg.
	g.require(!slices.ContainsFunc(o.values("--format", "--pretty"), func(format string) bool { return strings.Contains(format, "%G") }))
	for i, operand := range o.operands {
		isPath := i >= len(o.operands)-len(o.afterDashes)
		// git diff compares any two files when one is outside the repository.
		absolute := g.path(operand)
		g.require(isUnder(g.root, absolute))
		if match := revisionPath.FindStringSubmatch(operand); match != nil && !isPath {
			g.readInRevision(match[2])
		} else if !isPath && strings.Contains(operand, ":") {
			g.require(excluding.MatchString(operand))
		} else if !g.tree.isFolder(absolute) && !excluding.MatchString(operand) && (isPath || g.tree.exists(absolute)) {
			g.add(workspace.ReadFiles, absolute)
		}
	}
	// The index on the disk does not yet show what this line has staged.
	if showsContents {
		g.read(g.tree.staged...)
	}
}

var (
	revisionPath = regexp.MustCompile(`^(:[0-3]|[^:{]*|[^:{]*\{\d+\}):([^:!^(/][^:]*)$`)
	excluding    = regexp.MustCompile(`^:(!|\^|\(exclude\))`)
)

func (g gitCommand) readInRevision(name string) {
	if !strings.HasPrefix(name, "./") && !strings.HasPrefix(name, "../") {
		name = g.root + "/" + name
	}
	g.read(name)
}

func (g gitCommand) grep(o options) {
	o.operands = g.afterScript(o, "-e")
	g.showFiles(o, true)
}

func (g gitCommand) tag(o options) {
	g.require(len(o.operands) == 0 || o.has("-l", "--list"))
	g.describe(o)
}

func (g gitCommand) branch(o options) {
	if len(o.operands) == 0 || o.has("--list") {
		g.describe(o)
		return
	}
	g.changes()
	g.require(len(o.flags) == 0)
	g.note(workspace.SwitchBranch)
}
