package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lexical"
)

// Query says how an argument's text selects what a read returns.
type Query string

// The kinds of query.
const (
	// Words is a search for words, which may have qualifiers such as repo:acme/web.
	Words Query = "words"
	// Code is a language such as SQL. Only the tables of a plain SELECT can be bound.
	Code Query = "code"
	// NoQuery is text that selects nothing, whatever the argument is called.
	NoQuery Query = "none"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (q *Query) UnmarshalText(text []byte) error {
	return choose(q, text, "a kind of search", Words, Code, NoQuery)
}

var (
	queryNames    = []string{"q", "query", "search", "keyword", "keywords", "term", "terms"}
	languageNames = []string{"sql", "graphql", "jql", "cql", "soql", "cypher", "promql"}
)

// Query gives the kind of search that the argument holds. Unless the catalog says,
// that follows from the name of a content argument and from its description.
func (a *Argument) Query() Query { return cmp.Or(a.query, NoQuery) }

// InferQuery is [Argument.Query] for an argument that is not yet part of a catalog.
func (a *Argument) InferQuery() Query {
	if a.Search != "" {
		return a.Search
	}
	named := func(names []string, text string) bool {
		return slices.ContainsFunc(lexical.Words(text), func(word string) bool { return slices.Contains(names, word) })
	}
	name := strings.ReplaceAll(a.Path, "_", " ")
	switch {
	case a.Role != Content || !a.TakesText():
		return NoQuery
	case named(languageNames, name), named(queryNames, name) && named(languageNames, a.Description):
		return Code
	case named(queryNames, name):
		return Words
	default:
		return NoQuery
	}
}

// TakesText reports whether the agent can write text of its own into the argument.
func (a *Argument) TakesText() bool {
	if a.Role == Forbidden || len(a.Enum) > 0 {
		return false
	}
	isTextual := func(name string) bool { return name == "string" || name == "object" || name == "array" }
	return len(a.Types) == 0 || slices.ContainsFunc(a.Types, isTextual)
}
