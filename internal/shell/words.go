package shell

import (
	"path"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

var (
	// zshExpansion matches what the parser takes for a plain dollar sign, and zsh does not.
	zshExpansion = regexp.MustCompile(`\$[=~^+\[]`)
	// oddTilde matches a tilde that only some shells expand.
	oddTilde = regexp.MustCompile(`[=:]~`)
	// zshProgram matches what zsh replaces by a program's path.
	zshProgram   = regexp.MustCompile(`^=[^=]`)
	plainEscapes = regexp.MustCompile(`^([^\\]|\\[nrt])*$`)
	controls     = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t")
	globEscaper  = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `-`, `\-`, `!`, `\!`, `^`, `\^`)
)

// expand sets a command's arguments, and gives its variable prefixes in their normal form. It fails unless all are literal.
func (j *judge) expand(call *syntax.CallExpr, c *command) (prefixes []string, ok bool) {
	for _, a := range call.Assigns {
		if a.Append || a.Index != nil || a.Array != nil || a.Name == nil {
			return nil, false
		}
		value := ""
		if a.Value != nil {
			if value, ok = j.single(a.Value); !ok {
				return nil, false
			}
		}
		prefixes = append(prefixes, a.Name.Value+"="+quote(value))
	}
	// A status is a number, which cannot change what echo does.
	allowsStatus := len(call.Args) > 0 && call.Args[0].Lit() == "echo" && j.pipe == nil && len(prefixes) == 0
	for _, word := range call.Args {
		alternatives, ok := j.braces(word)
		if !ok {
			return nil, false
		}
		for _, alternative := range alternatives {
			pattern, ok := j.pattern(alternative, allowsStatus)
			if !ok || !j.addMatches(pattern, c) || len(c.args) > maxWords {
				return nil, false
			}
		}
	}
	return prefixes, len(c.args) > 0
}

// single gives the text of a word that has neither braces nor a glob.
func (j *judge) single(word *syntax.Word) (string, bool) {
	alternatives, ok := j.braces(word)
	if !ok || len(alternatives) != 1 {
		return "", false
	}
	pattern, ok := j.pattern(word, false)
	return unescape(pattern, ""), ok && !isGlob(pattern)
}

// braces expands lists such as {a,b}.
func (j *judge) braces(word *syntax.Word) (words []*syntax.Word, ok bool) {
	var unquoted strings.Builder
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			unquoted.WriteString(lit.Value)
		}
	}
	text := unquoted.String()
	if !strings.Contains(text, "{") || !strings.Contains(text, ",") && !strings.Contains(text, "..") {
		return []*syntax.Word{word}, true
	}
	// Shells differ on sequences, and on braces that are escaped, empty or unmatched.
	opened := strings.Count(text, "{")
	isOdd := strings.Contains(text, "..") || strings.ContainsAny(text, `\$=`) || strings.Contains(text[1:], "~") ||
		strings.Contains(text, "{}") || opened != strings.Count(text, "}") || opened > 16
	split := &syntax.Word{Parts: word.Parts}
	if isOdd || j.language != syntax.LangBash || word.End().Offset()-word.Pos().Offset() > maxPathBytes || !syntax.SplitBraces(split) {
		return nil, false
	}
	for alternative, err := range expand.BracesSeq(nil, split) {
		if err != nil || len(words) == maxWords {
			return nil, false
		}
		if pattern, _ := j.pattern(alternative, false); pattern == "" || strings.ContainsAny(pattern, "{}") {
			return nil, false
		}
		words = append(words, alternative)
	}
	return words, true
}

// pattern gives a literal word as a glob, in which what was quoted is escaped.
func (j *judge) pattern(word *syntax.Word, allowsStatus bool) (string, bool) {
	var pattern strings.Builder
	for i, part := range word.Parts {
		isLast := i == len(word.Parts)-1
		lit, isUnquoted := part.(*syntax.Lit)
		if !isUnquoted {
			text, ok := j.quoted(part, allowsStatus)
			if !ok {
				return "", false
			}
			pattern.WriteString(globEscaper.Replace(text))
			continue
		}
		text := lit.Value
		hasDollar := strings.Contains(strings.ReplaceAll(text, `\$`, ""), "$") && (!isLast || strings.Index(text, "$") < len(text)-1)
		hasLoneBackslash := strings.HasSuffix(strings.ReplaceAll(text, `\\`, ""), `\`)
		if hasDollar || hasLoneBackslash || oddTilde.MatchString(text) || zshExpansion.MatchString(text) {
			return "", false
		}
		if pattern.Len() == 0 && (zshProgram.MatchString(text) || text == "=" && !isLast) {
			return "", false
		}
		if pattern.Len() == 0 && strings.HasPrefix(text, "~") {
			isHome := strings.HasPrefix(text, "~/") || text == "~" && isLast
			if i > 0 || !isHome || !path.IsAbs(j.home) {
				return "", false
			}
			text = globEscaper.Replace(j.home) + text[1:]
		}
		pattern.WriteString(text)
	}
	return pattern.String(), true
}

// quoted gives the text of a part of a word that no glob applies to.
func (j *judge) quoted(part syntax.WordPart, allowsStatus bool) (string, bool) {
	switch p := part.(type) {
	case *syntax.SglQuoted:
		if p.Dollar {
			return controls.Replace(p.Value), j.language == syntax.LangBash && plainEscapes.MatchString(p.Value)
		}
		return p.Value, true
	case *syntax.ParamExp:
		return "$?", allowsStatus && p.Short && p.Index == nil && p.Param != nil && p.Param.Value == "?"
	case *syntax.DblQuoted:
		var all strings.Builder
		for i, inner := range p.Parts {
			text, ok := "", false
			switch inner := inner.(type) {
			case *syntax.Lit:
				// The parser may end a part at a dollar sign or a continued line, which hides what follows.
				hidesNext := strings.HasSuffix(inner.Value, "$") && i+1 < len(p.Parts) && !followsPlainly(inner, p.Parts[i+1])
				text, ok = unescape(inner.Value, "$`\"\\"), !zshExpansion.MatchString(inner.Value) && !hidesNext
			case *syntax.CmdSubst:
				text, ok = quotedDocument(inner)
			default:
				text, ok = j.quoted(inner, allowsStatus)
			}
			if !ok {
				return "", false
			}
			all.WriteString(text)
		}
		return all.String(), !p.Dollar
	}
	return "", false
}

// followsPlainly reports whether what comes after a dollar sign leaves it a dollar sign.
func followsPlainly(dollar *syntax.Lit, next syntax.WordPart) bool {
	lit, ok := next.(*syntax.Lit)
	return ok && lit.Pos().Line() == dollar.Pos().Line() && strings.IndexAny(lit.Value, `|\)/ .,;'`) == 0
}

// unescape drops the backslash before each of some characters, or before any if none is given.
func unescape(text, characters string) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (characters == "" || strings.IndexByte(characters, text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
