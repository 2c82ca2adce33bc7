package shell

import (
	"regexp"
	"slices"

	"github.com/remit/remit/grants/workspace"
)

func (g gitCommand) stage(operands []string) {
	g.require(!g.inPipeline)
	if len(operands) == 0 {
		operands = []string{g.root}
	}
	for _, operand := range operands {
		absolute := g.pathspec(operand)
		g.add(workspace.StageFiles, absolute)
		if !slices.Contains(g.tree.staged, absolute) {
			g.tree.staged = append(g.tree.staged, absolute)
		}
	}
}

// discard is for a command that throws away changes to files.
func (g gitCommand) discard(operands []string) {
	g.changes()
	g.require(len(operands) > 0)
	for _, operand := range operands {
		g.add(workspace.DeleteFiles, g.pathspec(operand))
	}
	g.tree.rewritten = true
}

func (g gitCommand) addFiles(o options) { g.stage(o.operands) }

func (g gitCommand) commit(o options) {
	g.require(!g.repository.hasHooks)
	// Without a message, git runs an editor.
	g.require(o.has("-m", "--message", "-F", "--file"))
	g.read(o.values("-F", "--file")...)
	for _, operand := range o.operands {
		g.add(workspace.StageFiles, g.pathspec(operand))
	}
	if o.has("-a", "--all") {
		g.add(workspace.StageFiles, g.root)
	}
	g.note(workspace.CommitChanges)
}

func (g gitCommand) checkout(o options) {
	switch {
	case len(o.afterDashes) > 0:
		g.require(!o.has("-b") && len(o.operands)-len(o.afterDashes) <= 1)
		g.discard(o.afterDashes)
	case o.has("-b"), len(o.operands) == 1 && g.isBranch(o.operands[0]):
		g.switchBranch(o)
	default:
		for _, operand := range o.operands {
			g.require(g.tree.exists(g.path(operand)) && !g.isBranch(operand) && !g.tree.hasRef(g.repository, "refs/tags/"+operand))
		}
		g.discard(o.operands)
	}
}

var branchName = regexp.MustCompile(`^\w[\w+@-]*([./][\w+@-]+)*$`)

func (g gitCommand) isBranch(name string) bool {
	isRemote := g.tree.hasRef(g.repository, "refs/remotes/origin/"+name) && !g.tree.exists(g.path(name))
	return branchName.MatchString(name) && (isRemote || g.tree.hasRef(g.repository, "refs/heads/"+name))
}

func (g gitCommand) switchBranch(o options) {
	g.changes()
	g.require(len(o.operands) <= 1)
	g.note(workspace.SwitchBranch)
	g.tree.switched = true
	g.tree.rewritten = g.tree.rewritten || len(o.operands) > 0
}

func (g gitCommand) restore(o options) {
	if o.has("-S", "--staged") && !o.has("-W", "--worktree") {
		g.changes()
		g.stage(o.operands)
		return
	}
	g.discard(o.operands)
}

// reset is known where it leaves the branch as it is.
func (g gitCommand) reset(o options) {
	paths := o.operands
	namesHead := len(paths) > len(o.afterDashes) && paths[0] == "HEAD"
	if namesHead {
		paths = paths[1:]
	}
	g.require(namesHead || len(paths) == len(o.afterDashes))
	if o.has("--hard") {
		g.discard([]string{g.root})
		return
	}
	g.changes()
	g.stage(paths)
}

func (g gitCommand) clean(o options) {
	if o.has("-n") {
		g.describe(o)
		return
	}
	g.discard(orHere(o.operands))
}

func (g gitCommand) remove(o options) {
	if !o.has("--cached") {
		g.discard(o.operands)
	}
	g.stage(o.operands)
}

func (g gitCommand) move(o options) {
	g.transfer(o.operands, true)
	g.stage(o.operands)
}
