package shell

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

// command is a simple command whose words are literal, and what it has been found to do.
type command struct {
	tree         *tree
	folder, home string
	args         []string
	// unordered holds the arguments that one glob gave together, in an order that depends on the locale.
	unordered []string
	// isPiped is set when its input is a pipe, and inPipeline when other commands run beside it.
	isPiped, inPipeline bool

	calls    []workspace.Call
	usesDisk bool
	refused  bool
}

// judge reports whether the command is known, in which case its calls are all that it does.
func (c *command) judge(name string) bool {
	program, ok := programs[name]
	if ok {
		c.run(program, c.args[1:])
	}
	// git puts links on the disk too. Its own commands follow none.
	if ok && c.usesDisk && c.tree.rewritten && name != "git" {
		return false
	}
	return ok && !c.refused
}

func (c *command) run(p program, args []string) {
	given := options{operands: args}
	if p.flags != nil {
		given = c.parse(p.flags, args)
	}
	if !c.refused {
		p.does(c, given)
	}
}

// require makes the command one that cannot be judged, unless something holds.
func (c *command) require(holds bool) bool {
	c.refused = c.refused || !holds
	return holds
}

// fixed gives an argument whose place among the others matters.
func (c *command) fixed(arg string) string {
	c.require(!slices.Contains(c.unordered, arg))
	return arg
}

// path resolves a name. It gives the folder for one that makes the command unknown.
func (c *command) path(name string) string {
	c.usesDisk = true
	absolute, ok := c.tree.resolve(c.folder, name)
	if !c.require(ok) {
		return c.folder
	}
	return absolute
}

func (c *command) add(tool, absolute string) {
	c.calls = append(c.calls, workspace.Call{Tool: tool, Paths: []string{absolute}})
}

// read notes files that are read. For many programs "-" is the input, and for the rest it is a file.
func (c *command) read(names ...string) {
	for _, name := range names {
		if name != "/dev/null" && (name != "-" || c.tree.exists(c.folder+"/-")) {
			c.add(workspace.ReadFiles, c.path(name))
		}
	}
}

func (c *command) list(names ...string) {
	for _, name := range names {
		c.add(workspace.ListFiles, c.path(name))
	}
}

func (c *command) edit(names ...string) {
	for _, name := range names {
		absolute := c.path(name)
		c.add(workspace.EditFiles, absolute)
		if !c.tree.exists(absolute) || c.tree.isLink(absolute) {
			c.tree.change(absolute)
		}
		// What git would run is read from the disk as it is now.
		real, _ := c.tree.real(absolute)
		if isInGit(real) || slices.ContainsFunc(gitMarkers, func(marker string) bool { return strings.HasSuffix(strings.ToLower(real), marker) }) {
			c.tree.unsettled = true
		}
	}
}

// output notes files that are written, where a standard stream will do as well.
func (c *command) output(names ...string) {
	for _, name := range names {
		if name != "/dev/null" && name != "/dev/stdout" && name != "/dev/stderr" {
			c.edit(name)
		}
	}
}

func orHere(names []string) []string {
	if len(names) == 0 {
		return []string{"."}
	}
	return names
}
