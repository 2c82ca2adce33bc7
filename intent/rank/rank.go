// Package rank orders a catalog's tools by how well their words match a text. It knows no language.
package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

// The constants of BM25, and the weight of a tool's name beside its description.
const (
	saturation   = 1.2
	lengthWeight = 0.5
	nameWeight   = 3
	maxDescribed = 300
)

// Index holds the terms of some tools. It is safe for concurrent use.
type Index struct {
	postings map[string][]posting
}

// posting is what one term adds to one tool's score.
type posting struct {
	tool  *catalog.Tool
	score float64
}

// New indexes the names, descriptions and kinds of tools.
func New(tools []*catalog.Tool) *Index {
	index := &Index{postings: map[string][]posting{}}
	documents, total := make([][]string, len(tools)), 0
	for i, t := range tools {
		documents[i] = document(t)
		total += len(documents[i])
	}
	for i, t := range tools {
		counts := map[string]float64{}
		for _, term := range documents[i] {
			counts[term]++
		}
		length := float64(len(documents[i])*len(tools)) / float64(max(total, 1))
		for term, n := range counts {
			score := n / (n + saturation*(1-lengthWeight+lengthWeight*length))
			index.postings[term] = append(index.postings[term], posting{t, score})
		}
	}
	for _, postings := range index.postings {
		rarity := math.Log1p(float64(len(tools)) / float64(len(postings)))
		for i := range postings {
			postings[i].score *= rarity
		}
	}
	return index
}

func document(t *catalog.Tool) []string {
	words := slices.Repeat(lexical.NameWords(t.Name), nameWeight)
	words = append(words, lexical.Words(display.Clip(t.Description, maxDescribed))...)
	for _, a := range t.Args {
		words = append(words, lexical.NameWords(a.KindName)...)
	}
	return terms(words)
}

// terms gives the first four and the first six letters of each word, so that its other forms match too.
func terms(words []string) (out []string) {
	for _, word := range words {
		letters := []rune(word)
		out = append(out, string(letters[:min(4, len(letters))]))
		if len(letters) >= 6 {
			out = append(out, string(letters[:6]))
		}
	}
	return out
}

// Sort gives the tools with the best match first. Each action is followed by the
// best read that supplies each of its required targets.
func (index *Index) Sort(tools []*catalog.Tool, text string) []*catalog.Tool {
	scores := map[*catalog.Tool]float64{}
	for _, term := range slices.Compact(slices.Sorted(slices.Values(terms(lexical.Words(text))))) {
		for _, p := range index.postings[term] {
			scores[p.tool] += p.score
		}
	}
	ranked := slices.SortedStableFunc(slices.Values(tools), func(a, b *catalog.Tool) int { return cmp.Compare(scores[b], scores[a]) })
	return withSuppliers(ranked)
}

func withSuppliers(ranked []*catalog.Tool) (out []*catalog.Tool) {
	placed, supplied := map[*catalog.Tool]bool{}, map[*catalog.Kind]bool{}
	place := func(t *catalog.Tool) {
		if !placed[t] {
			placed[t] = true
			out = append(out, t)
		}
	}
	for _, t := range ranked {
		place(t)
		for _, a := range t.Args {
			if t.Effect == catalog.Read || !a.Required || a.Kind == nil || supplied[a.Kind] {
				continue
			}
			supplied[a.Kind] = true
			best := slices.IndexFunc(ranked, func(s *catalog.Tool) bool { return s.Effect == catalog.Read && s.Supplies(a.Kind) })
			if best >= 0 {
				place(ranked[best])
			}
		}
	}
	return out
}

// Names reports whether a text holds every word of a tool's name, in some form.
func Names(text string, t *catalog.Tool) bool {
	said := terms(lexical.Words(text))
	return !slices.ContainsFunc(terms(lexical.NameWords(t.UpstreamName)), func(term string) bool { return !slices.Contains(said, term) })
}
