package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// streams holds a statement's redirections, in their normal form.
type streams struct {
	all, inputs []string
	// unsure is set when an earlier command may have changed what one of their files is.
	unsure bool
}

// after writes a command with its inputs, and with its outputs if they are wanted.
func (s streams) after(words string, withOutputs bool) string {
	shown := s.inputs
	if withOutputs {
		shown = s.all
	}
	return strings.Join(append([]string{words}, shown...), " ")
}

// redirect notes the files that a statement's redirections read and write.
func (j *judge) redirect(s *syntax.Stmt, folder string) (found streams) {
	for _, r := range s.Redirs {
		c := &command{tree: &j.tree, folder: folder}
		wasSettled := !j.tree.unsettled
		text, isInput, ok := j.stream(r, c)
		// To sh, &> ends one command, and the words after it are another.
		splitsCommand := (r.Op == syntax.RdrAll || r.Op == syntax.AppAll) && (s.Cmd == nil || s.Cmd.End().After(r.OpPos))
		if !ok || c.refused || splitsCommand {
			j.giveUp(r, folders{folder})
			continue
		}
		j.calls = append(j.calls, c.calls...)
		found.all = append(found.all, text)
		if isInput {
			found.inputs = append(found.inputs, text)
		} else if j.pipe != nil && j.pipe.beganSettled {
			wasSettled = true
		}
		found.unsure = found.unsure || c.usesDisk && (!wasSettled || j.tree.rewritten)
	}
	return found
}

func (j *judge) stream(r *syntax.Redirect, c *command) (text string, isInput, ok bool) {
	number := ""
	if r.N != nil {
		number = r.N.Value
	}
	if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		body, ok := document(r)
		return "<<< " + quote(strings.TrimSuffix(body, "\n")), true, ok && number == ""
	}
	word, ok := j.single(r.Word)
	if !ok {
		return "", false, false
	}
	text = number + r.Op.String() + " " + quote(word)
	isOutput := slices.Contains([]string{"", "1", "2"}, number)
	switch r.Op {
	case syntax.WordHdoc:
		return text, true, number == ""
	case syntax.RdrIn:
		c.read(word)
		return text, true, number == ""
	case syntax.DplOut:
		return number + ">&" + word, false, isOutput && (word == "1" || word == "2")
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		c.output(word)
		// To zsh, >! is one operator.
		return text, false, isOutput && !strings.HasPrefix(word, "!")
	}
	return "", false, false
}

var (
	plainDelimiter = regexp.MustCompile(`^[\w.-]+$`)
	leadingTabs    = regexp.MustCompile(`(?m)^\t+`)
)

// delimiterOf gives the word that ends a here-document, or "" for an odd one.
func delimiterOf(r *syntax.Redirect) (word string, isQuoted bool) {
	if len(r.Word.Parts) != 1 {
		return "", false
	}
	switch part := r.Word.Parts[0].(type) {
	case *syntax.Lit:
		word, isQuoted = strings.CutPrefix(part.Value, `\`)
	case *syntax.SglQuoted:
		if !part.Dollar {
			word, isQuoted = part.Value, true
		}
	case *syntax.DblQuoted:
		if !part.Dollar {
			word, isQuoted = (&syntax.Word{Parts: part.Parts}).Lit(), true
		}
	}
	return plainDelimiter.FindString(word), isQuoted
}

// document gives the text of a here-document in which nothing is expanded.
func document(r *syntax.Redirect) (string, bool) {
	delimiter, isQuoted := delimiterOf(r)
	if delimiter == "" || r.Hdoc == nil {
		return "", delimiter != ""
	}
	body := r.Hdoc.Lit()
	if body == "" {
		return "", false
	}
	if r.Op == syntax.DashHdoc {
		body = leadingTabs.ReplaceAllString(body, "")
	}
	if isQuoted {
		return body, true
	}
	// Shells differ on whether a continued line can end the document. The parser drops the continuation.
	lines := int(r.ClosePos.Line()) - int(r.Hdoc.Pos().Line())
	isContinued := len(r.Hdoc.Parts) > 1 || lines != strings.Count(body, "\n") || strings.Contains(body, "\\\n")
	return unescape(body, "$`\\"), !isContinued && !zshExpansion.MatchString(body)
}

var plainParentheses = regexp.MustCompile("\\([^()'\"`\\\\#\n]*\\)")

// quotedDocument gives the text of $(cat <<'EOF' ... EOF), in which agents write a commit's message.
func quotedDocument(s *syntax.CmdSubst) (string, bool) {
	if s.Backquotes || s.TempFile || s.ReplyVar || len(s.Stmts) != 1 || len(s.Stmts[0].Redirs) != 1 || s.Stmts[0].Background {
		return "", false
	}
	call, ok := s.Stmts[0].Cmd.(*syntax.CallExpr)
	r := s.Stmts[0].Redirs[0]
	if !ok || len(call.Assigns) > 0 || len(call.Args) != 1 || call.Args[0].Lit() != "cat" || r.Op != syntax.Hdoc || r.N != nil {
		return "", false
	}
	body, ok := document(r)
	delimiter, _ := delimiterOf(r)
	// bash ends the document at "EOF)". The bash of macOS ends the substitution at any stray parenthesis, and expands the rest.
	endsEarly := strings.Contains("\n"+body, "\n"+delimiter) ||
		strings.Contains(plainParentheses.ReplaceAllString(body, ""), ")") && strings.ContainsAny(body, "$`\"")
	return strings.TrimRight(body, "\n"), ok && !endsEarly
}
