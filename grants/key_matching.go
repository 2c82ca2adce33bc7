package grants

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/internal/located"
)

// Matching picks files by the words in their paths, for a request that describes a file and does not spell it out.
type Matching struct {
	Under canon.List[string] `json:"under"`
	// Terms are phrases. The part of a path below a folder of Under must hold every word of one.
	Terms canon.List[string] `json:"terms"`
}

// matchingKey is `matching`.
type matchingKey struct{}

func (matchingKey) width(b *Bounds) Width { return widthIf(b.Matching != nil, RangeOfValues) }

func (matchingKey) validate(b *Bounds, a *catalog.Argument, cat *catalog.Catalog) error {
	m := b.Matching
	switch {
	case m == nil:
		return nil
	case a.Format() != canon.Path || len(m.Under) == 0 || len(m.Terms) == 0 || slices.ContainsFunc(m.Terms, lacksWords):
		return errors.New("matching needs a kind with the format path, folders under `under`, and words under `terms`")
	case len(m.Under)+len(m.Terms) > MaxValues:
		return fmt.Errorf("matching has more than %d values", MaxValues)
	default:
		return located.Within(underKey{}.validate(&Bounds{Under: m.Under}, a, cat), "matching")
	}
}

func lacksWords(text string) bool { return len(lexical.Words(text)) == 0 }

func (matchingKey) grant(proposed *Bounds, granted *Constraint, ad argumentAdmission) {
	if proposed.Matching != nil {
		granted.Matching = &Matching{Under: outermost(ad.argument, proposed.Matching.Under), Terms: proposed.Matching.Terms}
	}
}

// admits judges a path by where it leads, since a link may be given any name.
func (matchingKey) admits(c *Constraint, v value, m *matching) bool {
	if c.Matching == nil {
		return false
	}
	return slices.ContainsFunc(c.Matching.Under, func(root string) bool {
		below := strings.TrimPrefix(v.Text, root)
		if v.realPath() != "" {
			below = strings.TrimPrefix(v.realPath(), v.place.Beside(root))
		}
		return liesUnder(m.argument, root, v) && mentionsAny(below, c.Matching.Terms)
	})
}

// mentionsAny reports whether a name or a path holds every word of one term, with or without a final s.
// Two words may be written as one on either side: "on call" finds oncall.csv, and "standup" stand-up.md.
func mentionsAny(name string, terms []string) bool {
	words := lexical.NameWords(name)
	candidates := slices.Concat(words, lexical.Words(name))
	for i := 1; i < len(words); i++ {
		candidates = append(candidates, words[i-1]+words[i])
	}
	held := lexical.Set{}
	for _, word := range candidates {
		held.Add(word, strings.TrimSuffix(word, "s"), word+"s")
	}
	return slices.ContainsFunc(terms, func(term string) bool {
		wanted := lexical.Words(term)
		return held[strings.Join(wanted, "")] || !slices.ContainsFunc(wanted, func(word string) bool { return !held[word] })
	})
}

func (matchingKey) words(c *Constraint, a *catalog.Argument, _ wording) []phrase {
	return []phrase{say("any ", english.Noun(a), " under ", join(literals(c.Matching.Under), "or"),
		" that mentions ", join(literals(c.Matching.Terms), "or"))}
}
