package grants

import (
	"html"
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/remit/remit/grants/canon"
)

// possibleTargets gives a short text whole, and each word of it that is more than lower-case letters.
func possibleTargets(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if len(text) <= maxPhrase && text != "" && !yield(text) {
			return
		}
		for word := range wordsIn(text) {
			if strings.ContainsFunc(strings.TrimRight(word, ".:!?"), func(r rune) bool { return !unicode.IsLower(r) }) && !yield(word) {
				return
			}
			// As in channel=general.
			if at := strings.LastIndexAny(word, ":="); at >= 0 && !yield(word[at+1:]) {
				return
			}
		}
	}
}

// wordsIn gives a text's words, and what is set in another script inside a run of text that has no spaces.
func wordsIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(text, endsWord) {
			if !yield(word) {
				return
			}
			if !strings.ContainsFunc(word, isUnspaced) {
				continue
			}
			for inner := range strings.FieldsFuncSeq(word, isUnspaced) {
				if !yield(inner) {
					return
				}
			}
		}
	}
}

func endsWord(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("<>()[]{}\"'`*,;|", r) || isWidePunctuation(r)
}

// isWidePunctuation reports whether a character is punctuation from outside ASCII, as “ and 。 are.
func isWidePunctuation(r rune) bool { return r > unicode.MaxASCII && unicode.IsPunct(r) }

// isUnspaced reports whether a character belongs to a script that puts no space beside an address or a name.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}

var (
	mailAddress = regexp.MustCompile(`[A-Za-z0-9][\w.+'-]*@[A-Za-z0-9.-]*[A-Za-z0-9]`)
	webAddress  = regexp.MustCompile("(?i)https?://[^\\s<>\"`\\\\|]+")
	jsonEscape  = regexp.MustCompile(`\\+(u[0-9a-fA-F]{4}|[/nrt"])`)
)

// addressesIn gives the mail and web addresses in a text, whatever stands around them and however they are escaped.
func addressesIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		read := set{}
		for run := range strings.FieldsSeq(text) {
			if !strings.ContainsAny(run, `@/\&%`) || read[run] {
				continue
			}
			read[run] = true
			for _, address := range addressesInRun(unescaped(run)) {
				if !yield(address) {
					return
				}
			}
		}
	}
}

func addressesInRun(run string) (addresses []string) {
	if strings.Contains(run, "://") {
		for _, link := range webAddress.FindAllString(run, maxSighted) {
			addresses = append(addresses, readingsOfLink(link)...)
		}
	}
	if decoded, err := url.PathUnescape(run); err == nil {
		run = decoded
	}
	if strings.Contains(run, "@") {
		addresses = append(addresses, mailAddress.FindAllString(run, maxSighted)...)
	}
	return addresses
}

// readingsOfLink gives a link up to each place where it may end, as a call would hold it.
func readingsOfLink(link string) (readings []string) {
	isNotASCII := func(r rune) bool { return r > unicode.MaxASCII }
	for _, ends := range []func(rune) bool{endsWord, isWidePunctuation, isNotASCII} {
		text := link
		if at := strings.IndexFunc(link, ends); at >= 0 {
			text = link[:at]
		}
		for _, reading := range []string{text, strings.TrimRight(text, ".,;:!?)]}'*_~")} {
			if !slices.Contains(readings, reading) {
				readings = append(readings, reading)
			}
		}
	}
	for _, reading := range readings {
		for _, v := range valuesOf(canon.URL.Read(reading)) {
			readings = append(readings, v.Text)
		}
	}
	return readings
}

// unescaped undoes the escapes of JSON and of HTML.
func unescaped(text string) string {
	if strings.Contains(text, `\`) {
		text = jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
			plain, err := strconv.Unquote(`"\` + strings.TrimLeft(escape, `\`) + `"`)
			if err != nil {
				return strings.TrimLeft(escape, `\`) // Go has no \/.
			}
			return plain
		})
	}
	if strings.Contains(text, "&") {
		text = entity.ReplaceAllStringFunc(text, html.UnescapeString)
	}
	return text
}

// entity needs its semicolon, so that a link's &copy=1 stays as it is.
var entity = regexp.MustCompile(`&#?\w+;`)
