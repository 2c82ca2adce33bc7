// Package query reads the text of a search as mail, chat and code services do: words that must all
// be found, qualifiers such as repo:acme/web, and operators. Services differ, so it errs towards
// taking a text for wider than it is.
package query

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lexical"
)

// Query is the parsed text of a search.
type Query struct {
	// required holds the words that are not negated.
	required lexical.Set
	// qualifiers holds those that are not negated.
	qualifiers  []qualifier
	hasOperator bool
}

type qualifier struct{ key, value string }

var (
	// token is a run of characters up to a space that is not within quotes.
	token         = regexp.MustCompile(`(?:"[^"]*"|[^\s\p{Z}])+`)
	qualifierForm = regexp.MustCompile(`^([a-z_-]+):([^/].*)$`)
	// operator finds a choice, the negation of a group, or an optional group of a pattern.
	operator = regexp.MustCompile(`(?i)(?:^|[\s\p{Z}()"'])(?:or|not)(?:$|[\s\p{Z}()"'])|[|{}]|[-!]\(|\)[?*]|!=`)

	// placeKeys name where to search.
	placeKeys = lexical.SetOf("repo org user owner in channel site project space team workspace")
	// fieldValues follow `in:` where it picks the part of a record, and no place.
	fieldValues = lexical.SetOf("title body comments name description readme file path")
	// joinedKeys narrow a search each time that they are given.
	joinedKeys = lexical.SetOf("is has no label")
)

// Parse reads any text.
func Parse(text string) Query {
	q := Query{required: lexical.Set{}, hasOperator: operator.MatchString(text)}
	for _, part := range token.FindAllString(strings.ToLower(text), -1) {
		part = strings.Trim(part, "()+")
		if strings.HasPrefix(part, "-") || strings.HasPrefix(part, "!") {
			continue
		}
		q.required.Add(lexical.Words(part)...)
		if found, ok := parseQualifier(part); ok {
			q.qualifiers = append(q.qualifiers, found)
		}
	}
	return q
}

func parseQualifier(text string) (qualifier, bool) {
	m := qualifierForm.FindStringSubmatch(strings.ToLower(text))
	if m == nil {
		return qualifier{}, false
	}
	return qualifier{m[1], strings.Trim(m[2], `"`)}, true
}

// IsQualifier reports whether a text is one qualifier.
func IsQualifier(text string) bool {
	_, ok := parseQualifier(text)
	return ok
}

// Holds reports whether the search requires every word of a phrase.
func (q Query) Holds(phrase string) bool {
	return !slices.ContainsFunc(lexical.Words(phrase), func(word string) bool { return !q.required[word] })
}

// Has reports whether the search has a qualifier.
func (q Query) Has(text string) bool {
	wanted, _ := parseQualifier(text)
	return slices.ContainsFunc(q.qualifiers, func(given qualifier) bool {
		return given.key == wanted.key && strings.TrimPrefix(given.value, "#") == strings.TrimPrefix(wanted.value, "#")
	})
}

// Widens reports whether the search may find something that lacks one of its parts: it has
// an operator, or gives a qualifier several values, which many services take for a choice.
func (q Query) Widens() bool {
	first := map[string]string{}
	for _, given := range q.qualifiers {
		if given.picksField() {
			continue
		}
		earlier, repeated := first[given.key]
		if strings.Contains(given.value, ",") || repeated && earlier != given.value && !joinedKeys[given.key] {
			return true
		}
		first[given.key] = given.value
	}
	return q.hasOperator
}

// NamesPlaceBeyond reports whether the search names a place that is not among some qualifiers.
func (q Query) NamesPlaceBeyond(allowed []string) bool {
	return slices.ContainsFunc(q.qualifiers, func(given qualifier) bool {
		isAllowed := slices.ContainsFunc(allowed, Query{qualifiers: []qualifier{given}}.Has)
		return placeKeys[given.key] && !given.picksField() && !isAllowed
	})
}

func (q qualifier) picksField() bool {
	return q.key == "in" && !slices.ContainsFunc(strings.Split(q.value, ","), func(field string) bool { return !fieldValues[field] })
}
