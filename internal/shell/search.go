package shell

import (
	"regexp"
	"slices"
	"strings"
)

// afterScript gives the operands that are files: all of them when a flag has given the pattern or script.
func (c *command) afterScript(o options, scriptFlags ...string) []string {
	if o.has(scriptFlags...) || !c.require(len(o.operands) > 0) {
		return o.operands
	}
	c.fixed(o.operands[0])
	return o.operands[1:]
}

func grep(c *command, o options) {
	files := c.afterScript(o, "-e", "--regexp", "-f")
	if o.has("-r", "--recursive") {
		files = orHere(files)
	}
	c.read(o.values("-f")...)
	c.read(files...)
}

func ripgrep(c *command, o options) {
	if o.has("--files") {
		lists(c, o)
		return
	}
	files := c.afterScript(o, "-e", "--regexp")
	if !c.isPiped {
		files = orHere(files)
	}
	c.read(files...)
}

// diff follows the links in a folder.
func diff(c *command, o options) {
	for _, name := range o.operands {
		if name != "-" && name != "/dev/null" {
			c.require(!c.tree.holds(c.path(name), isLinkEntry))
		}
	}
	c.read(o.operands...)
}

// jqOutside matches what lets a filter read the environment or other files.
var jqOutside = regexp.MustCompile(`(^|[^.\w]|\.\.)(env|ENV|import|include|modulemeta|get_search_list)\b`)

func jq(c *command, o options) {
	if len(o.operands) > 0 {
		c.require(!jqOutside.MatchString(c.fixed(o.operands[0])))
		c.read(o.operands[1:]...)
	}
}

var (
	findWords = strings.Fields(`( ) ! -a -and -o -or -not -print -print0 -prune -quit -empty -ls -depth -xdev -executable -readable
		-true -false`)
	findTests = strings.Fields(`-name -iname -path -ipath -wholename -regex -iregex -type -maxdepth -mindepth -size -mtime -mmin
		-perm -user -printf`)
)

func find(c *command, o options) {
	args := o.operands
	end := slices.IndexFunc(args, func(arg string) bool { return arg == "(" || arg == "!" || strings.HasPrefix(arg, "-") })
	if end < 0 {
		end = len(args)
	}
	c.list(orHere(args[:end])...)
	for rest := args[end:]; len(rest) > 0 && !c.refused; rest = rest[1:] {
		if slices.Contains(findWords, rest[0]) || !c.require(len(rest) > 1) {
			continue
		}
		if rest[0] == "-newer" {
			c.list(rest[1])
		} else {
			c.require(slices.Contains(findTests, rest[0]))
		}
		rest = rest[1:]
		c.fixed(rest[0])
	}
}
