package shell

import (
	"path"
	"regexp"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

// edits is for mkdir and touch. mkdir -p also makes the folders that a later ".." leaves.
func edits(c *command, o options) {
	for _, name := range o.operands {
		c.require(!climbsBack.MatchString(name))
	}
	c.edit(o.operands...)
}

var climbsBack = regexp.MustCompile(`([^./]|[^/]\.|[^/]\.\.)/+(\./+)*\.\.(/|$)`)

func tee(c *command, o options) { c.output(o.operands...) }

// plainMode lets a file be run, and gives nobody else a right to change it.
var plainMode = regexp.MustCompile(`^([ua]?\+x|0?(755|644))$`)

func chmod(c *command, o options) {
	if !c.require(len(o.operands) > 1 && plainMode.MatchString(c.fixed(o.operands[0]))) {
		return
	}
	for _, name := range o.operands[1:] {
		c.require(!c.tree.isFolder(c.path(name)) && !c.tree.isChanged(c.path(name)) || strings.HasSuffix(o.operands[0], "+x"))
		c.edit(name)
	}
}

func rm(c *command, o options) {
	for _, name := range o.operands {
		absolute := c.path(name)
		c.add(workspace.DeleteFiles, absolute)
		c.tree.change(absolute)
		// Without its .git, a folder belongs to another repository.
		if c.tree.isLink(absolute) || isInGit(absolute) {
			c.tree.unsettled = true
		}
	}
}

func cp(c *command, o options) { c.transfer(o.operands, false) }

func mv(c *command, o options) { c.transfer(o.operands, true) }

// transfer judges a copy or a move. Both read their sources, which may then be read under another name.
func (c *command) transfer(operands []string, moves bool) {
	// Another stage could use the new name before this one is judged.
	if !c.require(len(operands) > 1 && !c.inPipeline) {
		return
	}
	last := len(operands) - 1
	destination := c.path(c.fixed(operands[last]))
	for _, name := range operands[:last] {
		source := c.path(name)
		c.add(workspace.ReadFiles, source)
		c.requireNoGit(source)
		// A link leads elsewhere from its new place, and BSD's cp follows it.
		if c.tree.isLink(source) || c.tree.holds(source, isLinkEntry) {
			c.require(moves)
			c.tree.unsettled = true
		}
		for _, target := range c.targets(name, destination) {
			c.requireNoGit(target)
			c.require(!c.tree.isLink(target) && !c.tree.holds(target, isLinkEntry))
			c.edit(target)
			c.tree.change(target)
		}
		if moves {
			c.edit(source)
			c.tree.change(source)
		}
	}
}

func (c *command) requireNoGit(absolute string) {
	real, _ := c.tree.real(absolute)
	c.require(!isInGit(absolute) && !isInGit(real) && !c.tree.holds(absolute, isGitEntry))
}

// targets gives the paths at which a source may arrive.
func (c *command) targets(source, destination string) []string {
	inside := path.Join(destination, path.Base(source))
	c.require(path.Base(source) != "..")
	switch {
	// BSD's cp takes "folder/" for what is in the folder.
	case c.tree.isChanged(destination), strings.HasSuffix(source, "/"):
		return []string{destination, inside}
	case c.tree.isFolder(destination):
		return []string{inside}
	case c.tree.namesChangeIn(destination):
		return []string{destination, inside}
	default:
		return []string{destination}
	}
}
