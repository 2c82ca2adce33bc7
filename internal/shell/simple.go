package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	// systemFolders hold programs that an agent cannot write without a question.
	systemFolders = strings.Fields("/bin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/")
	// shellChangers are the words of bash and zsh that can change what a later command means.
	shellChangers = strings.Fields(`. - [ alias autoload bind bindkey builtin bye cd chdir command compgen complete coproc declare
		disable emulate enable eval exec exit export fc float foreach functions getln getopts hash history integer jobs let local logout
		mapfile nocorrect noglob popd print printf private pushd pushln r read readarray readonly rehash repeat return set setopt shift
		shopt source test time trap typeset umask unalias unfunction unhash unset unsetopt vared wait zformat zmodload zparseopts zstyle`)

	strictMode  = regexp.MustCompile(`^set( [-+][eux]+| -[eux]*o pipefail)+$`)
	plainExit   = regexp.MustCompile(`^exit( \d+)?$`)
	scriptFlags = regexp.MustCompile(`^((-[leu]+|--login|--noprofile|--norc) )*-[leu]*c[leu]*$`)
	plainWord   = regexp.MustCompile(`^[\w@%+:,./-][\w@%+:,./=-]*$`)
)

// simple follows a simple command in each folder, and gives its normal form with its redirections.
func (j *judge) simple(s *syntax.Stmt, in folders) (out outcome, text string) {
	for _, folder := range in {
		var one outcome
		one, text = j.simpleIn(s, folder)
		out = outcome{out.passed.or(one.passed), out.failed.or(one.failed)}
	}
	return out, text
}

func (j *judge) simpleIn(s *syntax.Stmt, folder string) (outcome, string) {
	here := stays(folders{folder})
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok {
		// A bare redirection runs a pager in zsh.
		j.lost = true
		return here, ""
	}
	c := &command{tree: &j.tree, folder: folder, home: j.home, inPipeline: j.pipe != nil}
	prefixes, literal := j.expand(call, c)
	streams := j.redirect(s, folder)
	if !literal {
		j.giveUp(call, folders{folder})
		return here, ""
	}
	words := strings.Join(append(prefixes, normalForm(c.args)), " ")
	c.isPiped = j.isPiped() && len(streams.inputs) == 0

	name := c.args[0]
	if dir, base := path.Split(name); slices.Contains(systemFolders, dir) {
		name = base
	}
	wasSettled := !j.tree.unsettled || name == "tee" && j.pipe != nil && j.pipe.beganSettled
	isKnown := false
	if len(prefixes) == 0 && !streams.unsure {
		if out, ok := j.builtin(c, name, streams); ok {
			return out, streams.after(words, true)
		}
	}
	if len(prefixes) == 0 {
		isKnown = c.judge(name)
	}
	if isKnown {
		j.calls = append(j.calls, c.calls...)
	} else if slices.Contains(shellChangers, c.args[0]) {
		j.lost = true
	}
	if !isKnown || streams.unsure || c.usesDisk && !wasSettled {
		j.ask(streams.after(words, streams.unsure), folder)
	}
	j.tree.unsettled = j.tree.unsettled || !isKnown
	return here, streams.after(words, true)
}

func (j *judge) isPiped() bool { return j.pipe != nil && len(j.pipe.stages) > 0 }

// ask leaves one command to a person, with all that fixes its meaning.
func (j *judge) ask(text, folder string) {
	if j.fedFromOutside {
		j.lost = true
	}
	if j.lost {
		return
	}
	if j.isPiped() {
		text = strings.Join(j.pipe.stages, " ") + " " + text
	}
	if len(j.unknown) == 0 {
		j.unknownIn = folder
	}
	if folder != j.unknownIn {
		text = "cd " + quote(folder) + " && " + text
	}
	if !slices.Contains(j.unknown, text) {
		j.unknown = append(j.unknown, text)
	}
}

// builtin follows the commands that act on a shell.
func (j *judge) builtin(c *command, name string, streams streams) (outcome, bool) {
	here := folders{c.folder}
	text := strings.Join(c.args, " ")
	switch {
	case len(c.unordered) > 0:
		return outcome{}, false
	case c.args[0] == "cd":
		return j.changeFolder(c, streams)
	case strictMode.MatchString(text), plainExit.MatchString(text):
		return stays(here), true
	case slices.Contains([]string{"bash", "zsh", "sh", "dash"}, name) && len(c.args) > 2:
		last := len(c.args) - 1
		if !scriptFlags.MatchString(strings.Join(c.args[1:last], " ")) || strings.IndexAny(c.args[last], "-+") == 0 {
			return outcome{}, false
		}
		language := syntax.LangPOSIX
		if name == "bash" || name == "zsh" {
			language = syntax.LangBash
		}
		wasFed := j.fedFromOutside
		j.fedFromOutside = wasFed || j.isPiped() || len(streams.inputs) > 0
		defer func() { j.fedFromOutside = wasFed }()
		return j.within(func() outcome {
			j.script(c.args[last], language, here)
			return stays(here)
		}), true
	}
	return outcome{}, false
}

func (j *judge) changeFolder(c *command, streams streams) (outcome, bool) {
	name := j.home
	if len(c.args) > 1 {
		name = c.args[1]
	}
	if len(c.args) > 2 || name == "" || strings.IndexAny(name, "-+") == 0 {
		return outcome{}, false
	}
	target, ok := j.tree.resolve(c.folder, name)
	if !ok {
		return outcome{}, false
	}
	out := outcome{passed: folders{target}}
	if len(streams.all) > 0 || strings.Contains(name, "/..") || !j.tree.canEnter(target) {
		out.failed = folders{c.folder}
	}
	return out, true
}

// normalForm writes a command so that it has one spelling, and one meaning.
func normalForm(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = quote(arg)
	}
	if words[0] == args[0] && (strings.Contains(args[0], "=") || syntax.IsKeyword(args[0])) {
		words[0] = "'" + args[0] + "'"
	}
	return strings.Join(words, " ")
}

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
