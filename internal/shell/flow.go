package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/remit/remit/grants/workspace"
)

// judge follows a line in the order in which it runs.
type judge struct {
	tree tree
	home string

	calls []workspace.Call
	// unknown holds the commands that cannot be judged. The first runs in unknownIn.
	unknown   []string
	unknownIn string
	// lost is set when the line can only be put to a person as a whole.
	lost bool

	language        syntax.LangVariant
	depth, commands int
	// pipe is the pipeline around the current statement, or nil.
	pipe *pipe
	// fedFromOutside is set within a group of commands that share one input.
	fedFromOutside bool
}

// pipe is what a stage of a pipeline knows of those before it.
type pipe struct {
	// stages holds their normal forms.
	stages []string
	// beganSettled is whether the disk was as it is now when the pipeline began.
	beganSettled bool
}

// folders are those that the shell may be in. There are none at a point that it cannot reach.
type folders []string

func (f folders) or(other folders) folders {
	all := slices.Clone(f)
	for _, folder := range other {
		if !slices.Contains(all, folder) {
			all = append(all, folder)
		}
	}
	return all
}

// outcome is where the shell may be after a statement, by how that ended.
type outcome struct{ passed, failed folders }

func (o outcome) either() folders { return o.passed.or(o.failed) }

func stays(in folders) outcome { return outcome{in, in} }

// script follows some text in a shell of its own.
func (j *judge) script(text string, language syntax.LangVariant, in folders) {
	file, err := syntax.NewParser(syntax.Variant(language), syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
	if err != nil {
		j.lost = true
		return
	}
	if !parsesAlike(text, file) {
		j.lost = true
	}
	outer := j.language
	j.language = language
	j.list(file.Stmts, in)
	j.language = outer
}

// parsesAlike is false where the parser may part from a real shell: over control characters, and over where a comment lies.
func parsesAlike(text string, file *syntax.File) bool {
	alike := utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\x01\x7f\r")
	syntax.Walk(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			start := min(int(comment.Hash.Offset()), len(text))
			rest, _, _ := strings.Cut(text[start:], "\n")
			beginsWord := start == 0 || strings.Contains(" \t\n", text[start-1:start])
			alike = alike && beginsWord && !strings.HasSuffix(rest, `\`)
		}
		return alike
	})
	return alike
}

func (j *judge) list(statements []*syntax.Stmt, in folders) outcome {
	last := outcome{passed: in}
	for _, statement := range statements {
		last = j.statement(statement, last.either())
	}
	return last
}

func (j *judge) statement(s *syntax.Stmt, in folders) outcome {
	j.depth++
	defer func() { j.depth-- }()
	j.commands += len(in)
	if j.depth > maxDepth || j.commands > maxCommands || len(in) > maxFolders {
		j.lost = true
		return outcome{}
	}
	if s.Background || s.Coprocess || s.Disown {
		j.lost = true
	}
	var out outcome
	if isSimple(s) {
		out, _ = j.simple(s, in)
	} else {
		out = j.compound(s, in)
	}
	if s.Negated {
		return outcome{passed: out.failed, failed: out.passed}
	}
	return out
}

func isSimple(s *syntax.Stmt) bool {
	_, isCall := s.Cmd.(*syntax.CallExpr)
	return isCall || s.Cmd == nil
}

func (j *judge) compound(s *syntax.Stmt, in folders) outcome {
	if len(s.Redirs) == 0 {
		return j.structure(s.Cmd, in)
	}
	wasFed := j.fedFromOutside
	defer func() { j.fedFromOutside = wasFed }()
	for _, folder := range in {
		streams := j.redirect(s, folder)
		j.lost = j.lost || streams.unsure
		j.fedFromOutside = j.fedFromOutside || len(streams.inputs) > 0
	}
	out := j.structure(s.Cmd, in)
	return outcome{passed: out.passed, failed: out.failed.or(in)}
}

func (j *judge) structure(command syntax.Command, in folders) outcome {
	switch c := command.(type) {
	case *syntax.Block:
		return j.list(c.Stmts, in)
	case *syntax.Subshell:
		j.list(c.Stmts, in)
		return stays(in)
	case *syntax.IfClause:
		return j.branches(c, in)
	case *syntax.BinaryCmd:
		return j.binary(c, in)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return j.statement(c.Stmt, in)
		}
	}
	j.giveUp(command, in)
	return stays(in)
}

// giveUp leaves the whole line to a person, but still looks for reads in the statements within a node.
func (j *judge) giveUp(node syntax.Node, in folders) {
	j.lost = true
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, ok := inner.(*syntax.Stmt)
		if ok {
			j.statement(statement, in)
		}
		return !ok
	})
}

func (j *judge) branches(c *syntax.IfClause, in folders) outcome {
	condition := j.list(c.Cond, in)
	then := j.list(c.Then, condition.passed)
	otherwise := outcome{passed: condition.failed}
	if c.Else != nil {
		otherwise = j.branches(c.Else, condition.failed)
	}
	return outcome{then.passed.or(otherwise.passed), then.failed.or(otherwise.failed)}
}

func (j *judge) binary(c *syntax.BinaryCmd, in folders) outcome {
	switch c.Op {
	case syntax.AndStmt:
		first := j.statement(c.X, in)
		second := j.statement(c.Y, first.passed)
		return outcome{second.passed, first.failed.or(second.failed)}
	case syntax.OrStmt:
		first := j.statement(c.X, in)
		second := j.statement(c.Y, first.failed)
		return outcome{first.passed.or(second.passed), second.failed}
	default:
		for _, folder := range in {
			j.pipeline(c, folder)
		}
		return stays(in)
	}
}

// stage is one statement of a pipeline.
type stage struct {
	*syntax.Stmt
	// operator follows it.
	operator string
}

func stagesOf(s *syntax.Stmt, operator string, before []stage) []stage {
	c, ok := s.Cmd.(*syntax.BinaryCmd)
	if !ok || c.Op != syntax.Pipe && c.Op != syntax.PipeAll || len(s.Redirs) > 0 {
		return append(before, stage{s, operator})
	}
	return stagesOf(c.Y, operator, stagesOf(c.X, c.Op.String(), before))
}

func (j *judge) pipeline(c *syntax.BinaryCmd, folder string) {
	outer, wasFed := j.pipe, j.fedFromOutside
	defer func() { j.pipe, j.fedFromOutside = outer, wasFed }()
	j.pipe = &pipe{beganSettled: !j.tree.unsettled}
	in := folders{folder}
	for i, s := range stagesOf(&syntax.Stmt{Cmd: c}, "", nil) {
		if j.commands++; j.commands > maxCommands {
			j.lost = true
			return
		}
		var out outcome
		if isSimple(s.Stmt) {
			var text string
			out, text = j.simple(s.Stmt, in)
			j.pipe.stages = append(j.pipe.stages, text, s.operator)
		} else {
			j.fedFromOutside = j.fedFromOutside || i > 0
			out = j.within(func() outcome { return j.statement(s.Stmt, in) })
			// A group has no normal form, so nothing after it can say what its input is.
			j.fedFromOutside = true
		}
		// zsh runs the last stage in the shell itself, and bash does not.
		if len(in.or(out.either())) > 1 {
			j.lost = true
		}
	}
}

// within follows a group or a script that may be one stage of a pipeline, without taking its commands for stages.
func (j *judge) within(follow func() outcome) outcome {
	outer := j.pipe
	defer func() { j.pipe = outer }()
	if outer != nil {
		j.pipe = &pipe{}
	}
	return follow()
}
