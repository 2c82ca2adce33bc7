package importer

import (
	"regexp"
	"slices"

	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

var (
	// alwaysCode ends the name of an argument that holds code, whatever its tool is about.
	alwaysCode = lexical.SetOf(`sql cypher script command cmd javascript js lua argv ddl dml macro`)
	// sometimesCode ends the name of an argument that holds code if its tool speaks of running something.
	sometimesCode = lexical.SetOf(`code query statement expression pipeline program snippet arg argument input source function`)
	runningVerbs  = lexical.SetOf(`run exec execute eval evaluate invoke spawn launch query aggregate`)
	// codeThings are what text is typed into, or stored as, in order to be run.
	codeThings = lexical.SetOf(`command script shell terminal repl process keystroke macro function lambda trigger hook cron
		cronjob migration procedure plugin extension package formula`)

	// calledCode matches the description of an argument that says outright what it holds.
	calledCode   = regexp.MustCompile(`(?i)^(\w+ ){0,3}(sql|(?-i:SELECT)|cypher|shell|bash|python|javascript) (\w+ )?(statement|query|command|code|script|expression)`)
	aboutRunning = regexp.MustCompile(`(?i)\b(execut(e|es|ed|ing)|evaluat(e|es|ed)|sql\w*|cypher|sparql|graphql|aggregation pipeline|` +
		`javascript|python code|shell|bash|source code)\b|\b(?-i:SELECT|INSERT|PRAGMA)\b`)
)

// mayBeCode is a wider net than [argument.isCode]: it also holds for a likely statement, expression or command line.
func (t *tool) mayBeCode(a *argument) bool {
	if len(a.Enum) > 0 || a.numeric() || a.hasType("boolean") || a.Path != a.root() && !alwaysCode[a.name] {
		return false
	}
	last := singular(a.lastWord())
	switch {
	case a.isCode(t), alwaysCode[last], !idWords[last] && calledCode.MatchString(a.opening()):
		return true
	case !sometimesCode[last]:
		return false
	case searchVerbs[t.verb]:
		return aboutSQL.MatchString(a.Description)
	}
	runs := runningVerbs.HasAny(t.words) || aboutRunning.MatchString(display.Clip(t.Description, 120))
	return runs && len(a.words) == 1 || aboutRunning.MatchString(a.opening())
}

// handlesCode reports whether the tool's name says that its text will be run.
func (t *tool) handlesCode() bool {
	types := slices.Contains(t.words, "send") && (slices.Contains(t.words, "keys") || slices.Contains(t.words, "input"))
	return types || codeThings.HasAny(singulars(t.words))
}
