package catalog

import (
	"errors"
	"strings"
)

// Piece is a part of an upstream's setting: text, or a reference to a variable.
type Piece struct {
	// Variable is empty for text.
	Variable string
	// Text is the text, or the variable's default.
	Text       string
	HasDefault bool
}

var errReference = errors.New("write ${NAME} or ${NAME:-default} for a variable, and $${ for the text ${")

// Pieces splits a URL or a command's word at each ${NAME} and ${NAME:-default}. $${ is the text ${.
func Pieces(setting string) (pieces []Piece, err error) {
	for setting != "" {
		before, after, found := strings.Cut(setting, "${")
		if !found {
			return append(pieces, Piece{Text: setting}), nil
		}
		if text, escaped := strings.CutSuffix(before, "$"); escaped {
			pieces = append(pieces, Piece{Text: text + "${"})
			setting = after
			continue
		}
		reference, rest, closed := strings.Cut(after, "}")
		name, fallback, hasDefault := strings.Cut(reference, ":-")
		if !closed || name == "" || strings.Contains(reference, "${") {
			return nil, errReference
		}
		if before != "" {
			pieces = append(pieces, Piece{Text: before})
		}
		pieces = append(pieces, Piece{name, fallback, hasDefault})
		setting = rest
	}
	return pieces, nil
}

// EntryPieces gives the name and the value of an entry of [Upstream.Env] or [Upstream.Headers].
func EntryPieces(entry string) (name string, value []Piece, err error) {
	name, setting, _ := strings.Cut(entry, "=")
	if variable, given := EnvSource(entry); given {
		return name, []Piece{{Variable: variable}}, nil
	}
	value, err = Pieces(setting)
	return name, value, err
}

// EnvSource gives the variable that is the whole value of an entry written NAME or NAME=$OTHER.
func EnvSource(entry string) (variable string, given bool) {
	name, value, assigned := strings.Cut(entry, "=")
	if !assigned {
		return name, true
	}
	if strings.HasPrefix(value, "${") || strings.HasPrefix(value, "$${") {
		return "", false
	}
	return strings.CutPrefix(value, "$")
}
