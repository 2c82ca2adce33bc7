// Package pattern reads the patterns of allow_values and deny_values, and matches
// canonical values against them. A pattern means what its writer plainly meant, and
// where there is doubt a denial takes more and an allowance takes less.
package pattern

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/remit/remit/grants/canon"
)

// Sense says which way a pattern errs.
type Sense bool

// The senses.
const (
	Allow Sense = false
	Deny  Sense = true
)

// Pattern is one compiled pattern.
type Pattern interface {
	// Matches takes a canonical, sound value of the pattern's format.
	Matches(value string) bool
}

// Setting is what a pattern's meaning depends on, besides its text.
type Setting struct {
	Format canon.Format
	Sense  Sense
	// Root is the folder that relative paths start from, and Home what ~ stands for. Either may be empty.
	Root, Home string
}

// maxAlternatives bounds what the braces of one pattern expand to.
const maxAlternatives = 1000

// Compile gives a pattern for each alternative that the text's braces allow. An
// error shows the right form.
func Compile(text string, s Setting) (patterns []Pattern, err error) {
	switch {
	case strings.TrimSpace(text) != text || text == "":
		return nil, errors.New("it is empty, or starts or ends with a space")
	case strings.Contains(text, `\`):
		return nil, errors.New("it has a backslash; write paths with /, and a literal * as [*]")
	case strings.Contains(text, "${"):
		return nil, errVariable
	case !doublestar.ValidatePattern(text):
		return nil, errors.New("a [ or a { is not closed")
	}
	alternatives := expand(text)
	if len(alternatives) > maxAlternatives {
		return nil, fmt.Errorf("its braces give more than %d alternatives", maxAlternatives)
	}
	for _, alternative := range alternatives {
		compiled, err := s.compile(alternative)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, compiled...)
	}
	return patterns, nil
}

var errVariable = errors.New("variables are not filled in; write the value itself")

func (s Setting) compile(text string) ([]Pattern, error) {
	switch s.Format {
	case canon.Path:
		return compilePath(text, s)
	case canon.URL:
		return compileURL(text, s.Sense)
	case canon.Email:
		return compileEmail(text, s.Sense)
	default:
		return compileExact(text, s.Sense)
	}
}

// expand writes out braces, innermost first. It stops soon after [maxAlternatives].
func expand(text string) (alternatives []string) {
	end := strings.IndexByte(text, '}')
	start := strings.LastIndexByte(text[:max(end, 0)], '{')
	if start < 0 {
		return []string{text}
	}
	for choice := range strings.SplitSeq(text[start+1:end], ",") {
		if len(alternatives) <= maxAlternatives {
			alternatives = append(alternatives, expand(text[:start]+choice+text[end+1:])...)
		}
	}
	return alternatives
}

// HasWildcard reports whether a text is more than a literal.
func HasWildcard(text string) bool { return strings.ContainsAny(text, "*?[{") }

// matchName matches one name, in which no wildcard passes a slash. A name that
// looks like a wildcard, such as the folder [id], also matches itself.
func matchName(glob, name string) bool {
	return glob == name || doublestar.MatchUnvalidated(glob, name)
}

// fold gives one form to the spellings that some disk or service takes for the same
// text: letter case, Unicode forms and invisible characters.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(text)
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, text)
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(visible)))
}

// Likeness is equal for two values that a person who refused one would take for the same.
func Likeness(format canon.Format, value string) string {
	u, isURL := canon.WebURL{}, false
	if format == canon.URL {
		u, isURL = canon.ParseURL(value)
	}
	switch {
	case isURL:
		return u.Host + "/" + strings.Join(deniedSegments(u.Path), "/")
	case format == canon.Email:
		local, domain, _ := strings.Cut(value, "@")
		return mailbox(local) + "@" + asciiHost(domain)
	default:
		return foldID(value)
	}
}
