package shell

import (
	"io/fs"
	"path"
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
	"log":        {allow(logFlags), gitCommand.log},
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
		if realPath, _ := c.tree.follow(folder); realPath == g.repository.root {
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
