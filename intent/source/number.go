package source

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/remit/remit/grants/canon"
)

// maxScale is the most zeros that a word after a numeral can add.
const maxScale = 9

var (
	numerals  = regexp.MustCompile(`\d+(?:[.,]\d+)*`)
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$`)
	decimals  = regexp.MustCompile(`^(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+),\d{1,2}$`)
	// spacedNumerals also takes 1 234,50 and 1'234.50 as one.
	spacedNumerals = regexp.MustCompile(`\d{1,3}(?:[ '’\x{a0}\x{202f}]\d{3}\b)+(?:[.,]\d+)?|` + numerals.String())
	grouped        = regexp.MustCompile(`^[1-9]\d{0,2}(?:\D\d{2,3})*\D\d{3}$`)
	nonDigits      = regexp.MustCompile(`\D`)
	lettersNext    = regexp.MustCompile(`^ ?\pL`)
	percentNext    = regexp.MustCompile(`^ ?[%％]`)
)

// PlainNumber reads 1,200.50 and 1.200,50. It takes 1.200 for the smaller of its meanings.
func PlainNumber(text string) (string, bool) {
	if thousands.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	} else if decimals.MatchString(text) {
		text = strings.NewReplacer(".", "", ",", ".").Replace(text)
	}
	n, err := canon.ParseNumber(text)
	return string(n), err == nil
}

func (s *Source) plainNumbers() (found []string) {
	for _, at := range numerals.FindAllStringIndex(s.typed, -1) {
		n, ok := PlainNumber(s.typed[at[0]:at[1]])
		// A unit may follow a number, but a number that follows letters is an id's.
		if ok && !s.joinedBefore(at[0], "") && !percentNext.MatchString(s.typed[at[1]:]) {
			found = Collect(found, n)
		}
	}
	return found
}

// Number gives the canonical form of a number that a model read from some words, if the words
// stand in the source and agree with it. Digits must agree, but for the zeros that a letter
// after them may stand for, as in 118k. Words with no digits are taken as the model reads them.
func (s *Source) Number(value, words string) (string, bool) {
	n, ok := readValue(value)
	if !ok || slices.Contains(s.Numbers, n) {
		return n, ok
	}
	return n, s.agrees(cmp.Or(words, value), func(written, after, afterInQuote string) bool {
		scaled := lettersNext.MatchString(afterInQuote) && isScaled(written, n)
		return !percentNext.MatchString(after) && (written == n || scaled)
	})
}

// Percent is [Source.Number] for a percentage. A rise of 10% is also 110, and a cut 90.
func (s *Source) Percent(value, words string) (string, bool) {
	n, ok := readValue(strings.TrimSuffix(value, "%"))
	return n, ok && s.agrees(cmp.Or(words, value), func(written, _, _ string) bool {
		return written == n || sum(written, "100") == n || sum(written, n) == "100"
	})
}

func readValue(value string) (string, bool) {
	n, ok := PlainNumber(strings.TrimFunc(value, func(r rune) bool { return unicode.Is(unicode.Sc, r) || r == ' ' }))
	_, isAmount := canon.ParseAmount(n)
	return n, ok && isAmount
}

// agrees reports whether a quote stands in the source, and has no numeral or one that fits.
// Numerals are read from the source, so that a quote cannot cut one short.
func (s *Source) agrees(quote string, fits func(written, after, afterInQuote string) bool) bool {
	typed, found := s.Find(quote)
	if !found || !numerals.MatchString(typed) {
		return found && strings.ContainsFunc(typed, unicode.IsLetter)
	}
	for _, at := range spacedNumerals.FindAllStringIndex(s.typed, -1) {
		numeral, after := s.typed[at[0]:at[1]], s.typed[at[1]:]
		before, afterInQuote, quoted := strings.Cut(typed, numeral)
		inPlace := quoted && strings.HasSuffix(s.typed[:at[0]], before) && strings.HasPrefix(after, afterInQuote)
		if !inPlace || s.joinedBefore(at[0], "") {
			continue
		}
		if slices.ContainsFunc(readings(numeral), func(written string) bool { return fits(written, after, afterInQuote) }) {
			return true
		}
	}
	return false
}

// readings gives what a numeral means if its last mark parts thousands, and if it starts a fraction.
func readings(numeral string) (found []string) {
	digits := func(text string) string { return nonDigits.ReplaceAllString(text, "") }
	var spellings []string
	if grouped.MatchString(numeral) || digits(numeral) == numeral {
		spellings = append(spellings, digits(numeral))
	}
	mark := strings.LastIndexAny(numeral, ".,")
	if mark >= 0 {
		spellings = append(spellings, digits(numeral[:mark])+"."+numeral[mark+1:])
	}
	for _, spelling := range spellings {
		n, err := canon.ParseNumber(spelling)
		if err == nil {
			found = append(found, string(n))
		}
	}
	return found
}

func isScaled(written, n string) bool {
	for zeros := 2; zeros <= maxScale; zeros++ {
		scaled, err := canon.ParseNumber(fmt.Sprintf("%se%d", written, zeros))
		if err == nil && string(scaled) == n {
			return true
		}
	}
	return false
}

func sum(a, b string) string {
	return string(canon.Sum([]canon.Number{canon.Number(a), canon.Number(b)}))
}
