package intent

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// maxCandidates keeps an enum of values within what endpoints accept.
const maxCandidates = 100

var (
	chunks    = regexp.MustCompile("[^\\s<>\"“”‘’`|，。、\\p{Han}\\p{Hiragana}\\p{Katakana}]+")
	addresses = regexp.MustCompile(`[\pL\pN][\pL\pN._+'=&#$~^-]*@[\pL\pN._-]*[\pL\pN]`)
	// runOn is a sentence that starts right after a host's name.
	runOn     = regexp.MustCompile(`^([^/]*[a-z]\.[a-z]+)\.[A-Z][a-z]+$`)
	fileName  = regexp.MustCompile(`/|.\.[a-z][a-z0-9]{0,4}$`)
	numerals  = regexp.MustCompile(`\d+(?:[.,]\d+)*`)
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$`)
	decimals  = regexp.MustCompile(`^(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+),\d{1,2}$`)
)

// source is the text that values may come from: the user's messages and the
// operator's facts.
type source struct {
	text, folded string
	context      grants.Context
	// workspace is the absolute path that relative ones start from, or empty.
	workspace string
	formatted map[canon.Format][]string
	// handles start with # or @.
	handles, numbers []string
}

func newSource(req Request) *source {
	parts := slices.Concat([]string{req.Prompt}, req.Earlier)
	known := facts(req.Context)
	parts = append(parts, Leaves(known)...)
	s := &source{text: strings.Join(parts, "\n"), context: req.Context, formatted: map[canon.Format][]string{}}
	s.folded = fold(s.text)
	if root, _ := known["workspace"].(string); path.IsAbs(root) {
		s.workspace = path.Clean(root)
	}
	for _, chunk := range chunks.FindAllString(s.text, -1) {
		if !strings.ContainsAny(chunk, "@#./") {
			continue
		}
		chunk = strings.TrimRight(strings.TrimLeft(chunk, "([{'*"), ".,;:!?)]}'*")
		if format, values := Recognize(chunk); values != nil {
			s.formatted[format] = collect(s.formatted[format], values...)
		} else if len(chunk) > 1 && (chunk[0] == '#' || chunk[0] == '@') {
			s.handles = collect(s.handles, strings.TrimSuffix(chunk, "'s"))
		}
	}
	for _, at := range numerals.FindAllStringIndex(s.text, -1) {
		// A unit may follow a number, but a number that follows letters is an id's.
		if n, ok := number(s.text[at[0]:at[1]]); ok && !s.joinedBefore(at[0], "") && !strings.HasPrefix(s.text[at[1]:], "%") {
			s.numbers = collect(s.numbers, n)
		}
	}
	return s
}

func facts(c grants.Context) map[string]any {
	out := map[string]any{}
	for key, raw := range c.Facts {
		if v, err := canon.Parse(raw); err == nil {
			out[key] = v
		}
	}
	return out
}

// Leaves gives the strings and numbers in a JSON value, in a fixed order.
func Leaves(v any) (out []string) {
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			out = append(out, Leaves(v[key])...)
		}
	case []any:
		for _, item := range v {
			out = append(out, Leaves(item)...)
		}
	case string, canon.Number:
		out = []string{canon.Text(v)}
	}
	return out
}

// Recognize says whether a word is addresses, a URL or a path, and gives them.
func Recognize(word string) (canon.Format, []string) {
	word = runOn.ReplaceAllString(word, "$1")
	host, _, _ := strings.Cut(word, "/")
	host, _, _ = strings.Cut(strings.ToLower(host), ":")
	suffix, public := publicsuffix.PublicSuffix(host)
	switch {
	case strings.HasPrefix(strings.ToLower(word), "http") && strings.Contains(word, "://"):
		return canon.URL, []string{word}
	case strings.Contains(word, "@"):
		return canon.Email, addresses.FindAllString(word, -1)
	case strings.HasPrefix(host, "www.") || (public && suffix != host || strings.Contains(suffix, ".")) && host[0] != '.':
		return canon.URL, []string{word}
	case fileName.MatchString(word):
		return canon.Path, []string{word}
	default:
		return canon.Exact, nil
	}
}

func collect(list []string, values ...string) []string {
	for _, v := range values {
		if len(list) < maxCandidates && !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}

// number reads 1,200.50 and 1.200,50. It takes 1.200 for the smaller of its meanings.
func number(text string) (string, bool) {
	if thousands.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	} else if decimals.MatchString(text) {
		text = strings.NewReplacer(".", "", ",", ".").Replace(text)
	}
	n, err := canon.ParseNumber(text)
	return string(n), err == nil
}

// evident gives the values of a kind that code alone can find, as they were typed.
func (s *source) evident(kind *catalog.Kind) []string {
	if kind == nil {
		return nil
	}
	return collect(slices.Clone(s.formatted[kind.Format]), s.named(kind)...)
}

// named gives the names in the kind's directories that the text mentions.
func (s *source) named(kind *catalog.Kind) (found []string) {
	for _, directory := range []catalog.Directory{s.context.Directory[kind.Name], kind.Directory} {
		for name := range directory {
			if typed, ok := s.find(strings.TrimLeft(name, "#@"), ""); ok {
				if i := slices.IndexFunc(s.handles, func(h string) bool { return h[1:] == typed }); i >= 0 {
					typed = s.handles[i]
				}
				found = append(found, typed)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// find gives a value as it was typed, if it stands in the text as a whole: not
// as a part of a longer word, number, address or, by more joiners, path.
func (s *source) find(value, joiners string) (typed string, ok bool) {
	needle := fold(value)
	for from := 0; needle != ""; {
		at := strings.Index(s.folded[from:], needle)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(needle)
		if !s.joinedBefore(start, joiners) && !s.joinedAfter(end, joiners) && (!ok || s.text[start:end] == value) {
			typed, ok = s.text[start:end], true
		}
		from = start + 1
	}
	return typed, ok
}

const innerMarks = "-_.@+"

func (s *source) joinedBefore(at int, joiners string) bool {
	r, size := utf8.DecodeLastRuneInString(s.text[:at])
	beyond, _ := utf8.DecodeLastRuneInString(s.text[:at-size])
	return inWord(r) || strings.ContainsRune(joiners, r) || strings.ContainsRune(innerMarks, r) && inWord(beyond)
}

func (s *source) joinedAfter(at int, joiners string) bool {
	r, size := utf8.DecodeRuneInString(s.text[at:])
	beyond, _ := utf8.DecodeRuneInString(s.text[at+size:])
	return inWord(r) || strings.ContainsRune(innerMarks+joiners, r) && (inWord(beyond) || r == '/' && beyond == '.')
}

// inWord is false in scripts that put no space between words.
func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul)
}

// fold lowers the case of a text without moving any of its bytes.
func fold(text string) string {
	out := []byte(text)
	for i, r := range text {
		if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
			utf8.EncodeRune(out[i:], lower)
		}
	}
	return string(out)
}
