package shell

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

// gitCommand is a git command in its repository.
type gitCommand struct {
	*command
	repository *repository
	// root is the working tree by the path that the line reached it on.
	root string
}

const (
	diffFlags = `ANYWHERE -abpsuwzR -UMC? -SG= --stat? --numstat --shortstat --name-only --name-status --summary --patch --no-patch
		--raw --unified? --color? --no-color --word-diff? --color-words? --diff-filter= --check --no-ext-diff --no-textconv --no-renames
		--find-renames? --ignore-all-space --ignore-space-change --exit-code --quiet --minimal --patience --histogram --no-prefix `
	logFlags = diffFlags + `-NUMBER -i -n= --oneline --graph --all --decorate? --no-decorate --pretty? --format? --abbrev-commit --date=
		--max-count= --skip= --since= --until= --after= --before= --author= --grep= --follow --reverse --merges --no-merges
		--first-parent --left-right --branches? --remotes? --tags?`
)

var gitCommands = map[string]struct {
	flags flags
	does  func(gitCommand, options)
}{
	"status":     {allow("ANYWHERE -bsz -u? --short --branch --porcelain? --untracked-files? --ignored?"), gitCommand.describe},
	"diff":       {allow(diffFlags + "--cached --staged --merge-base"), gitCommand.show},
	"log":        {allow(logFlags), gitCommand.show},
	"show":       {allow(logFlags), gitCommand.show},
	"blame":      {allow("ANYWHERE -elsw -L= --porcelain --line-porcelain --date="), gitCommand.show},
	"grep":       {allow("ANYWHERE -cEFhiIlnoPqvw -ABCe= --line-number --cached --name-only --ignore-case"), gitCommand.grep},
	"shortlog":   {allow("ANYWHERE -ens --all --no-merges"), gitCommand.describe},
	"ls-files":   {allow("ANYWHERE -cdmosz --cached --modified --deleted --others --exclude-standard --error-unmatch"), gitCommand.describe},
	"ls-tree":    {allow("ANYWHERE -dlrt --name-only"), gitCommand.describe},
	"rev-list":   {allow("ANYWHERE -NUMBER -n= --count --left-right --all --max-count="), gitCommand.describe},
	"merge-base": {allow("--is-ancestor"), gitCommand.describe},
	"describe":   {allow("ANYWHERE --tags --always --dirty --abbrev?"), gitCommand.describe},
	"rev-parse": {allow(`ANYWHERE -q --abbrev-ref --short? --verify --show-toplevel --is-inside-work-tree --git-dir
		--symbolic-full-name`), gitCommand.describe},
	"check-ignore": {allow("-qv"), gitCommand.describe},
	"remote":       {allow("-v --verbose"), only("")},
	"reflog":       {allow("-NUMBER -n= --oneline"), only("")},
	"stash":        {allow(""), only("list")},
	"worktree":     {allow(""), only("list")},
	"tag":          {allow("-l --list --sort="), gitCommand.tag},
	"branch":       {allow("ANYWHERE -arv --all --remotes --list --show-current --no-color --sort="), gitCommand.branch},

	"add":      {allow("ANYWHERE -AuvN --all --update"), gitCommand.addFiles},
	"commit":   {allow("ANYWHERE -anqs -mF= --all --message= --file= --quiet --signoff --no-verify --allow-empty"), gitCommand.commit},
	"checkout": {allow("ANYWHERE -q -b="), gitCommand.checkout},
	"switch":   {allow("ANYWHERE -q -c= --create="), gitCommand.switchBranch},
	"restore":  {allow("ANYWHERE -SW --staged --worktree"), gitCommand.restore},
	"reset":    {allow("ANYWHERE -q --hard"), gitCommand.reset},
	"clean":    {allow("ANYWHERE -dfnqx"), gitCommand.clean},
	"rm":       {allow("ANYWHERE -fqr --cached"), gitCommand.remove},
	"mv":       {allow("-v"), gitCommand.move},
	"push":     {allow("ANYWHERE -fquv --set-upstream --force --force-with-lease --quiet"), gitCommand.push},
}

func git(c *command, o options) {
	args := o.operands
	for len(args) > 1 && (args[0] == "--no-pager" || args[0] == "-C") {
		if args[0] == "-C" {
			c.folder = c.path(c.fixed(args[1]))
			args = args[1:]
		}
		args = args[1:]
	}
	if !c.require(len(args) > 0) {
		return
	}
	known, ok := gitCommands[c.fixed(args[0])]
	if !c.require(ok) {
		return
	}
	c.usesDisk = true
	g := gitCommand{command: c, repository: c.tree.repositoryOf(c.folder, c.home)}
	if !c.require(g.repository != nil) {
		return
	}
	g.root = g.repository.root
	for folder := c.folder; folder != "/"; folder = path.Dir(folder) {
		if real, _ := c.tree.real(folder); real == g.repository.root {
			g.root = folder
		}
	}
	g.requireNoNewSubmodule()
	c.run(program{known.flags, func(_ *command, o options) { known.does(g, o) }}, args[1:])
}

// requireNoNewSubmodule looks at the repositories that an earlier command may have put in the index.
func (g gitCommand) requireNoNewSubmodule() {
	isOdd := func(name string, entry fs.DirEntry) bool {
		return isGitEntry(name, entry) && path.Dir(name) != g.repository.root && g.tree.open(path.Dir(name), g.home, 1) == nil
	}
	if g.tree.rewritten {
		g.require(g.folder == g.root && !g.tree.holds(g.root, isOdd))
	}
	for _, staged := range g.tree.staged {
		g.require(!g.tree.holds(staged, isOdd))
	}
}

func (g gitCommand) note(tool string) {
	g.calls = append(g.calls, workspace.Call{Tool: tool, Repository: g.root})
}

// changes is called for each command that may run a hook.
func (g gitCommand) changes() { g.require(!g.repository.hasHooks && !g.inPipeline) }

// pathspec gives a path that holds all that an operand may match.
func (g gitCommand) pathspec(operand string) string {
	if strings.HasPrefix(operand, ":") || strings.ContainsAny(operand, `*?[\`) && !g.tree.exists(g.path(operand)) {
		return g.root
	}
	absolute := g.path(operand)
	g.require(isUnder(g.root, absolute))
	return absolute
}

// describe is for a command that shows no file's contents.
func (g gitCommand) describe(options) { g.note(workspace.ReadHistory) }

// only is for a command that just reads when it has these operands.
func only(operands string) func(gitCommand, options) {
	return func(g gitCommand, o options) {
		g.require(strings.Join(o.operands, " ") == operands)
		g.describe(o)
	}
}

// show also reads each file that it names, which may be one that git no longer tracks.
func (g gitCommand) show(o options) {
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
	if !o.has("--stat", "--name-only", "--name-status", "--oneline") || o.has("-p", "-u", "-U", "--unified", "--patch") {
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
	g.show(o)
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

// remoteURL matches an address on another machine. A push to a folder runs that folder's hooks.
var remoteURL = regexp.MustCompile(`^((https?|ssh|git)://\w|\w[\w.@-]+:[\w~])[^\s"\\]*$`)

func (g gitCommand) push(o options) {
	g.require(!g.repository.hasHooks && !g.repository.pushesOddly)
	current := g.tree.branch(g.repository)
	remote, refspecs := "origin", []string{"HEAD"}
	if len(o.operands) > 0 {
		remote = g.fixed(o.operands[0])
	} else if named := g.repository.settings["branch."+current+".remote"]; g.require(!g.tree.switched) && len(named) > 0 {
		remote = named[len(named)-1]
	}
	if len(o.operands) > 1 {
		refspecs = o.operands[1:]
	}
	addresses := g.repository.settings["remote."+remote+".url"]
	g.require(len(addresses) == 1 && remoteURL.MatchString(addresses[0]) && branchName.MatchString(remote))
	for _, refspec := range refspecs {
		refspec, forces := strings.CutPrefix(refspec, "+")
		source, branch, renames := strings.Cut(refspec, ":")
		if !renames {
			branch = source
		}
		branch = strings.TrimPrefix(branch, "refs/heads/")
		g.require(branchName.MatchString(source) && branchName.MatchString(branch) && source != "tag")
		g.require(!strings.HasPrefix(branch, "refs/") && !strings.HasPrefix(branch, "heads/") && (!renames || branch != "HEAD"))
		if branch == "HEAD" {
			// After a switch on this line, the disk does not show which branch is the current one.
			g.require(current != "" && !g.tree.switched)
			branch = current
		}
		g.calls = append(g.calls, workspace.Call{Tool: workspace.PushCommits, Repository: g.root, Remote: remote, Branch: branch,
			Force: forces || o.has("-f", "--force", "--force-with-lease")})
	}
}
