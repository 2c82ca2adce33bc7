package shell

import (
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// mayBeBSD is set where sed -i may take the next word as its suffix.
const mayBeBSD = runtime.GOOS != "linux"

var (
	backupSuffix = regexp.MustCompile(`^[\w.~-]*$`)
	sedLine      = regexp.MustCompile(`^(\d+(~\d+)?|\$|[+~]\d+)`)
	sedEnd       = regexp.MustCompile(`^[ \t]*([;\n}]|$)`)
)

func sed(c *command, o options) {
	suffixes := o.values("-i", "--in-place")
	if slices.Contains(suffixes, "") && mayBeBSD {
		// Only -i '' means much the same to both. GNU's sed would take the script for a file.
		i := slices.Index(c.args, "-i")
		if !c.require(len(suffixes) == 1 && i > 0 && len(o.operands) > 1 && c.args[i+1] == "" && !o.has("-e", "--expression")) {
			return
		}
		o.operands = o.operands[1:]
		if name, ok := c.tree.resolve(c.folder, o.operands[0]); ok && c.tree.exists(name) {
			c.edit(name)
		}
	}
	files := c.afterScript(o, "-e", "--expression")
	scripts := o.values("-e", "--expression")
	if len(scripts) == 0 && !c.refused {
		scripts = o.operands[:1]
	}
	c.require(onlyFilters(strings.Join(scripts, "\n")))
	c.read(files...)
	for _, suffix := range suffixes {
		c.require(backupSuffix.MatchString(suffix))
		for _, file := range files {
			// The new file takes the place of a link.
			c.require(!c.tree.isLink(c.path(file)))
			c.edit(file, file+suffix)
		}
	}
}

// onlyFilters reports whether a sed script does nothing but change and print its input.
func onlyFilters(script string) bool {
	s := sedScript{rest: script}
	for s.skip(" \t\n;}"); s.rest != "" && !s.refused; s.skip(" \t\n;}") {
		s.address()
		if rest, isRange := strings.CutPrefix(s.rest, ","); isRange {
			s.rest = rest
			s.address()
		}
		s.skip(" !")
		s.command()
	}
	return !s.refused
}

// sedScript reads a script from the left.
type sedScript struct {
	rest    string
	refused bool
}

func (s *sedScript) skip(characters string) { s.rest = strings.TrimLeft(s.rest, characters) }

func (s *sedScript) next() byte {
	if s.rest == "" {
		s.refused = true
		return 0
	}
	first := s.rest[0]
	s.rest = s.rest[1:]
	return first
}

func (s *sedScript) address() {
	s.skip(" ")
	if strings.HasPrefix(s.rest, "/") {
		s.delimited(s.next(), true)
		s.skip("I")
	} else {
		s.rest = s.rest[len(sedLine.FindString(s.rest)):]
	}
	s.skip(" ")
}

func (s *sedScript) command() {
	switch name := s.next(); name {
	case '{':
		return
	case 'a', 'i', 'c':
		s.text()
		return
	case 's', 'y':
		delimiter := s.next()
		s.refused = s.refused || strings.IndexByte("/|#,@!:%~_+=", delimiter) < 0
		s.delimited(delimiter, name == 's')
		s.delimited(delimiter, false)
		s.skip("gpiI0123456789")
	default:
		s.refused = s.refused || strings.IndexByte("pPdDqQnNgGhHxl=", name) < 0
	}
	s.refused = s.refused || !sedEnd.MatchString(s.rest)
}

// text passes the lines that a, i and c add.
func (s *sedScript) text() {
	for {
		var line string
		line, s.rest, _ = strings.Cut(s.rest, "\n")
		s.refused = s.refused || strings.HasSuffix(line, `\\`)
		if !strings.HasSuffix(line, `\`) {
			return
		}
	}
}

// delimited passes a pattern or a replacement, and its closing delimiter.
func (s *sedScript) delimited(delimiter byte, isPattern bool) {
	for !s.refused {
		switch next := s.next(); {
		case next == delimiter:
			return
		case next == '\\':
			s.next()
		case next == '\n':
			s.refused = true
		case next == '[' && isPattern:
			// Versions of sed differ on a delimiter between brackets.
			class := sedClass.FindString(s.rest)
			s.refused = class == "" || strings.IndexByte(class, delimiter) >= 0
			s.rest = s.rest[len(class):]
		}
	}
}

var sedClass = regexp.MustCompile(`^(\^\]|\^|\])?(\[:[a-z]+:\]|[^\[\]\n])*\]`)
