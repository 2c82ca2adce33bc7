package hostfile

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// syntax is how a host's file refers to variables.
type syntax int

const (
	// verbatim has no references. It is Codex's.
	verbatim syntax = iota
	// braced has ${NAME}, ${NAME:-default}, ${env:NAME}, ${input:id} and the editors' own, such as ${workspaceFolder}.
	braced
	// shellLike has $NAME too. It is Gemini CLI's.
	shellLike
)

var (
	bracedReference = regexp.MustCompile(`\$\{[^{}]+\}|^\$[A-Z_][A-Z0-9_]*$`)
	anyReference    = regexp.MustCompile(`\$\{[^{}]+\}|\$[A-Za-z_]\w*`)
	upperName       = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)
	notInAName      = regexp.MustCompile(`[^A-Z0-9]+`)
)

// piece is a part of a text. With a variable, its text is that variable's default.
type piece struct {
	variable, text string
	hasDefault     bool
}

// pieces splits a text at its variables, and fills in the folders that the editors know.
func (o origin) pieces(text string) []piece {
	var places [][]int
	switch o.syntax {
	case braced:
		places = bracedReference.FindAllStringIndex(text, -1)
	case shellLike:
		places = anyReference.FindAllStringIndex(text, -1)
	case verbatim:
	}
	all := []piece{{}}
	start := 0
	for _, place := range places {
		all[len(all)-1].text += text[start:place[0]]
		if p := o.resolve(strings.Trim(text[place[0]:place[1]], "${}")); p.variable == "" {
			all[len(all)-1].text += p.text
		} else {
			all = append(all, p, piece{})
		}
		start = place[1]
	}
	all[len(all)-1].text += text[start:]
	return all
}

func (o origin) resolve(inBraces string) piece {
	name, fallback, hasDefault := strings.Cut(inBraces, ":-")
	switch name {
	case "workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR":
		return piece{text: o.project}
	case "workspaceFolderBasename":
		return piece{text: filepath.Base(o.project)}
	case "userHome", "HOME", "env:HOME":
		home, _ := os.UserHomeDir()
		return piece{text: home}
	case "pathSeparator", "/":
		return piece{text: "/"}
	}
	if id, isInput := strings.CutPrefix(name, "input:"); isInput {
		return piece{variable: variableName(id)} // The editor asks for it and keeps it; Remit takes it from the environment.
	}
	return piece{variable: strings.TrimPrefix(name, "env:"), text: fallback, hasDefault: hasDefault}
}

// expand fills in a text now, for a setting that a catalog holds as plain text.
func (o origin) expand(text string) (expanded string) {
	for _, p := range o.pieces(text) {
		expanded += cmp.Or(os.Getenv(p.variable), p.text)
	}
	return expanded
}

// variableName writes api-key as API_KEY.
func variableName(text string) string {
	name := strings.Trim(notInAName.ReplaceAllString(strings.ToUpper(text), "_"), "_")
	if !upperName.MatchString(name) {
		return "MCP_" + name
	}
	return name
}

func reference(variable string) string { return "${" + variable + "}" }

// literal writes a text so that a catalog reads no variable in it.
func literal(text string) string { return strings.ReplaceAll(text, "${", "$${") }
