package intent

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/simple"
	"github.com/blevesearch/bleve/v2/search/query"

	"github.com/remit/remit/internal/lexical"
)

const (
	// maxShown keeps the enums of tool names within what endpoints accept.
	maxShown = 200
	// maxSearches bounds the work that a long prompt can cause.
	maxSearches = 6
	// maxSearchTerms is more than any clause that a person types.
	maxSearchTerms = 48
)

func (box *toolbox) buildIndex() (bleve.Index, error) {
	mapping := bleve.NewIndexMapping()
	mapping.DefaultAnalyzer, mapping.StoreDynamic, mapping.DocValuesDynamic = simple.Name, false, false
	mapping.DefaultMapping.AddSubDocumentMapping("_all", bleve.NewDocumentDisabledMapping())
	index, err := bleve.NewMemOnly(mapping)
	if err != nil {
		return nil, err
	}
	batch := index.NewBatch()
	for i, t := range box.tools {
		if err := batch.Index(strconv.Itoa(i), map[string]string{"verb": strings.Join(slices.Sorted(maps.Keys(t.verbs)), " "),
			"name": strings.Join(slices.Concat(t.service, t.objects), " "), "about": strings.Join(t.about, " ")}); err != nil {
			return nil, err
		}
	}
	return index, index.Batch(batch)
}

// shortlist gives the tools that the model is shown, in the catalog's order:
// all of them if they fit in so many tokens, and else the best matches of each
// clause in turn, each action with the look-ups that supply it.
func (box *toolbox) shortlist(offered []*tool, r *reading, earlier []string, tokens int) ([]*tool, error) {
	total := 0
	for _, t := range offered {
		total += t.tokens
	}
	if total <= tokens && len(offered) <= maxShown {
		return offered, nil
	}
	ranked, err := box.rank(r, earlier)
	if err != nil {
		return nil, err
	}
	open, kept := set{}, set{}
	open.Add(names(offered)...)
	keep := func(t *tool) {
		if open[t.Name] && !kept[t.Name] && t.tokens <= tokens && len(kept) < maxShown {
			kept[t.Name], tokens = true, tokens-t.tokens
		}
	}
	ranked = append(ranked, offered...)
	for _, t := range ranked {
		if kept[t.Name] {
			continue
		}
		keep(t)
		if !kept[t.Name] || !t.acts {
			continue
		}
		for _, a := range t.Args {
			if i := slices.IndexFunc(ranked, func(s *tool) bool { return a.Required && a.Kind != nil && !s.acts && s.Supplies(a.Kind) }); i >= 0 {
				keep(ranked[i])
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(offered), func(t *tool) bool { return !kept[t.Name] }), nil
}

// rank merges the results for the whole prompt and for its clauses by their
// best place in any, so that one long step cannot crowd out a short one.
func (box *toolbox) rank(r *reading, earlier []string) ([]*tool, error) {
	index, err := box.index()
	if err != nil {
		return nil, err
	}
	var whole clause
	searches := []*clause{&whole}
	for _, c := range r.clauses {
		whole.terms = append(whole.terms, c.terms...)
		if c.verb != "" && len(searches) < maxSearches {
			searches = append(searches, c)
		}
	}
	for _, message := range slices.Backward(earlier) {
		whole.terms = append(whole.terms, terms(lexical.Words(message))...)
	}
	place := map[*tool]int{}
	for i, c := range searches {
		found, err := index.Search(bleve.NewSearchRequestOptions(box.query(c), maxShown, 0, false))
		if err != nil {
			return nil, err
		}
		for at, hit := range found.Hits {
			n, _ := strconv.Atoi(hit.ID)
			if best, seen := place[box.tools[n]]; !seen || at*maxSearches+i < best {
				place[box.tools[n]] = at*maxSearches + i
			}
		}
	}
	return slices.SortedFunc(maps.Keys(place), func(a, b *tool) int { return cmp.Compare(place[a], place[b]) }), nil
}

// query needs a term of the clause to match, and prefers a matching verb.
func (box *toolbox) query(c *clause) query.Query {
	term := func(field, text string, boost float64) query.Query {
		return &query.TermQuery{Term: text, FieldVal: field, BoostVal: (*query.Boost)(&boost)}
	}
	matches, seen := bleve.NewDisjunctionQuery(), set{}
	for _, t := range c.terms {
		if box.vocabulary[t] && !seen[t] && len(seen) < maxSearchTerms {
			seen[t] = true
			matches.AddQuery(term("name", t, 2), term("about", t, 1))
		}
	}
	if len(seen) == 0 {
		return bleve.NewMatchNoneQuery()
	}
	return query.NewBooleanQuery([]query.Query{matches}, []query.Query{term("verb", cmp.Or(c.verb, "get"), 3)}, nil)
}
