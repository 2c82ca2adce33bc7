package grants

import (
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/query"
	"github.com/remit/remit/internal/lexical"
)

// Search bounds the text of a search. A text passes when any part admits it.
type Search struct {
	// Terms are phrases from the request. A text that holds every word of one passes, and only such a search yields.
	Terms canon.List[string] `json:"terms,omitempty"`
	// Qualifiers name places, as in repo:acme/web. A text that is confined to them passes.
	Qualifiers canon.List[string] `json:"qualifiers,omitempty"`
	// Confined says that the permission's other arguments name the place. A text that names no other passes.
	Confined bool `json:"confined,omitzero"`
}

// searchKey is `search`.
type searchKey struct{}

func (searchKey) width(b *Bounds) Width { return widthIf(b.Search != nil, RangeOfValues) }

func (searchKey) validate(b *Bounds, a *catalog.Argument, _ *catalog.Catalog) error {
	s := b.Search
	switch {
	case s == nil:
		return nil
	case a.Query() != catalog.Words:
		return errors.New("search needs an argument that the catalog takes for a search of words")
	case len(s.Terms)+len(s.Qualifiers) == 0 && !s.Confined:
		return errors.New("search needs terms, qualifiers or confined")
	case len(s.Terms)+len(s.Qualifiers) > MaxValues:
		return fmt.Errorf("search has more than %d values", MaxValues)
	case slices.ContainsFunc(s.Terms, func(term string) bool { return len(lexical.Words(term)) == 0 }):
		return errors.New("each term of a search needs words")
	case slices.ContainsFunc(s.Qualifiers, func(text string) bool { return !query.IsQualifier(text) }):
		return errors.New("each qualifier of a search has the form repo:acme/web")
	default:
		return nil
	}
}

func (searchKey) grant(proposed *Bounds, granted *Constraint, _ argumentAdmission) {
	granted.Search = proposed.Search
}

func (searchKey) admits(c *Constraint, v value, _ *matching) bool {
	s := c.Search
	if s == nil {
		return false
	}
	q := query.Parse(v.Text)
	hasPlace := s.Confined || len(s.Qualifiers) > 0
	if q.Widens() || hasPlace && q.NamesPlaceBeyond(s.Qualifiers) {
		return false
	}
	return s.Confined || slices.ContainsFunc(s.Qualifiers, q.Has) || slices.ContainsFunc(s.Terms, q.Holds)
}

// isSteered reports whether a search lacks the plan's terms, so that the agent has chosen what it finds. The search may be nil.
func (s *Search) isSteered(texts []value) bool {
	return s != nil && slices.ContainsFunc(texts, func(v value) bool { return !slices.ContainsFunc(s.Terms, query.Parse(v.Text).Holds) })
}

func (searchKey) words(c *Constraint, _ *catalog.Argument, _ wording) (phrases []phrase) {
	if c.Search.Confined {
		return []phrase{say(stress("any words"))}
	}
	for _, text := range slices.Concat(c.Search.Terms, c.Search.Qualifiers) {
		phrases = append(phrases, say("containing ", literal(text)))
	}
	return phrases
}
