package hostsetup

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mattn/go-shellwords"
)

// Command is what a hook runs. Both are absolute paths.
type Command struct{ Program, Config string }

func (c Command) line(h *Host) string {
	return quote(c.Program) + " hook " + h.Name + " --config " + quote(c.Config)
}

var plainWord = regexp.MustCompile(`^[\w/.+-]+$`)

// quote makes text one word of a shell. It ends the quotes after each dollar, since
// some hosts fill in variables before the shell sees the line.
func quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.NewReplacer("'", `'\''`, "$", "$''").Replace(text) + "'"
}

// parseLine reads a line that runs Remit's hook for the host. The program has remit in its name, or has the name of own.
func parseLine(line string, h *Host, own string) (c Command, isRemits bool) {
	words, _ := shellwords.Parse(line) // It reads up to the first operator, and gives nothing for a line that it cannot read.
	if len(words) < 3 || words[1] != "hook" || words[2] != h.Name {
		return c, false
	}
	c.Program = words[0]
	if len(words) > 4 && words[3] == "--config" {
		c.Config = words[4]
	}
	name := filepath.Base(c.Program)
	return c, strings.Contains(strings.ToLower(name), "remit") || name == filepath.Base(own)
}
