package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lexical"
)

var wordRun = regexp.MustCompile(`[\pL\pN\pM]+`)

// Quote gives the prompt's own spelling of some words, if it holds them all in a row.
// Case and punctuation do not count.
func (s *Source) Quote(words string) (string, bool) {
	typed, share := s.longestRun(words)
	return typed, share == 1
}

// LooseQuote is [Source.Quote] for words of which half may have been cut or changed.
// It gives the longest part that the prompt holds.
func (s *Source) LooseQuote(words string) (string, bool) {
	typed, share := s.longestRun(words)
	return typed, share >= 0.5
}

// longestRun gives the longest run of a quote's words in the prompt, and its share of the quote.
func (s *Source) longestRun(quote string) (typed string, share float64) {
	wanted := wordRun.FindAllString(fold(quote), -1)
	if len(wanted) == 0 {
		return "", 0
	}
	prompt := newText([]string{s.Prompt})
	typed, whole := prompt.find(strings.TrimSpace(quote), "")
	if whole {
		return typed, 1
	}
	spans := wordRun.FindAllStringIndex(prompt.folded, -1)
	// runs[j+1] is the length of the run that ends at the current word and at wanted[j].
	runs, longest := make([]int, len(wanted)+1), 0
	for i, span := range spans {
		for j, word := range slices.Backward(wanted) {
			runs[j+1] = 0
			if word == prompt.folded[span[0]:span[1]] {
				runs[j+1] = runs[j] + 1
			}
			if runs[j+1] > longest {
				longest = runs[j+1]
				typed = s.Prompt[spans[i+1-longest][0]:span[1]]
			}
		}
	}
	return typed, float64(longest) / float64(len(wanted))
}

// HoldsWords reports whether a phrase has words, and each of them stands somewhere in the source.
func (s *Source) HoldsWords(phrase string) bool {
	known, wanted := lexical.Words(s.typed), lexical.Words(phrase)
	for _, word := range wanted {
		_, found := s.find(word, "")
		if !found && !slices.Contains(known, word) {
			return false
		}
	}
	return len(wanted) > 0
}

// HoldsJoined reports whether a word is two neighbouring words of the source, as oncall is "on call".
func (s *Source) HoldsJoined(word string) bool {
	known := lexical.Words(s.typed)
	for i := 1; i < len(known); i++ {
		if known[i-1]+known[i] == word {
			return true
		}
	}
	return false
}

// Find gives a value as it was typed, if it stands whole in the source.
func (s *Source) Find(value string) (typed string, ok bool) {
	return s.find(strings.TrimSpace(value), "")
}
