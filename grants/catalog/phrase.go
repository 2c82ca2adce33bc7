package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/remit/remit/internal/display"
)

const maxPhraseLength = 200

// Phrase says to a person what a tool does, as in "Post {how often} to {channel_id}".
type Phrase string

// Slot is what a piece of a phrase stands for.
type Slot int

// The slots.
const (
	OwnWords    Slot = iota // The phrase's own text.
	Values                  // {path}: what an argument may hold.
	NamedValues             // {the path}: the same, after the name of its kind.
	HowOften                // {how often}: the permission's budget.
	ServiceName             // {this service}: the catalog's name.
)

// PhrasePiece is a stretch of a phrase. Text holds its own words, or an argument's path.
type PhrasePiece struct {
	Slot Slot
	Text string
}

var bracedOrNot = regexp.MustCompile(`\{[^{}]*\}|[^{}]+|[{}]`)

// Pieces splits a phrase at its braces.
func (p Phrase) Pieces() (pieces []PhrasePiece) {
	for _, text := range bracedOrNot.FindAllString(string(p), -1) {
		pieces = append(pieces, readPiece(text))
	}
	return pieces
}

func readPiece(text string) PhrasePiece {
	if len(text) < len("{}") || text[0] != '{' {
		return PhrasePiece{OwnWords, text}
	}
	inner := strings.TrimSpace(text[1 : len(text)-1])
	path, named := strings.CutPrefix(inner, "the ")
	switch {
	case inner == "how often":
		return PhrasePiece{Slot: HowOften}
	case inner == "this service":
		return PhrasePiece{Slot: ServiceName}
	case named:
		return PhrasePiece{NamedValues, path}
	default:
		return PhrasePiece{Values, path}
	}
}

// Paths lists the arguments that a phrase places.
func (p Phrase) Paths() (paths []string) {
	for _, piece := range p.Pieces() {
		if piece.Slot == Values || piece.Slot == NamedValues {
			paths = append(paths, piece.Text)
		}
	}
	return paths
}

// check says why a phrase cannot start a sentence about a tool.
func (p Phrase) check(t *Tool) error {
	text := string(p)
	hasLoneBrace := func(piece PhrasePiece) bool { return piece.Slot == OwnWords && strings.ContainsAny(piece.Text, "{}") }
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("the phrase is empty")
	case utf8.RuneCountInString(text) > maxPhraseLength:
		return fmt.Errorf("a phrase has at most %d characters", maxPhraseLength)
	case display.Visible(text) != text:
		return errors.New("a phrase is one line, with no invisible characters")
	case slices.ContainsFunc(p.Pieces(), hasLoneBrace):
		return errors.New("the phrase has a brace with no partner; inside [ ] or { }, YAML needs quotes around a phrase")
	case strings.HasSuffix(text, "."):
		return errors.New("leave out the full stop, since the sentence goes on after its phrase")
	}
	for _, path := range p.Paths() {
		if t.Arguments[path] == nil {
			return fmt.Errorf("the phrase places %q, which is not among the arguments of %s", path, t.Name)
		}
	}
	return nil
}
