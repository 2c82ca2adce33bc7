// Package source holds the text that a plan's values may come from: the user's messages
// and the operator's facts. It says whether a value stands there, and how it was spelled.
package source

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// MaxCandidates bounds each list of values that code finds in the text.
const MaxCandidates = 100

var (
	chunks    = regexp.MustCompile("[^\\s<>\"“”‘’`|，。、\\p{Han}\\p{Hiragana}\\p{Katakana}]+")
	addresses = regexp.MustCompile(`[\pL\pN][\pL\pN._+'=&#$~^-]*@[\pL\pN._-]*[\pL\pN]`)
	// runOn is a sentence that starts right after a host's name.
	runOn       = regexp.MustCompile(`^([^/]*[a-z]\.[a-z]+)\.[A-Z][a-z]+$`)
	hostAndPort = regexp.MustCompile(`^(?:localhost|\d+(?:\.\d+){3}):\d+(?:/|$)`)
	fileName    = regexp.MustCompile(`/|.\.[a-z][a-z0-9]{0,4}$`)
)

// Source is all that a plan is made from, but for the catalog.
type Source struct {
	Prompt  string
	Earlier []string
	// Facts is the operator's context as JSON, or empty.
	Facts   string
	Context grants.Context
	// Numbers are those that are written in plain digits.
	Numbers []string

	// text is everything, and messages only what the user typed.
	text
	messages text
	// workspace is the absolute path that relative ones start from, or empty.
	workspace string
	formatted map[canon.Format][]string
	// handles start with # or @.
	handles []string
}

// New reads the messages and the facts. A user's name becomes the fact `user`, unless the context has one.
func New(prompt string, earlier []string, context grants.Context, user string) *Source {
	known := facts(context, user)
	messages := slices.Concat([]string{prompt}, earlier)
	s := &Source{Prompt: prompt, Earlier: earlier, Context: context, formatted: map[canon.Format][]string{},
		text: newText(slices.Concat(messages, Leaves(known))), messages: newText(messages)}
	if len(known) > 0 {
		s.Facts = string(canon.Encode(known))
	}
	root, _ := known["workspace"].(string)
	if path.IsAbs(root) {
		s.workspace = path.Clean(root)
	}
	for _, chunk := range chunks.FindAllString(s.typed, -1) {
		s.note(chunk)
	}
	s.Numbers = s.plainNumbers()
	return s
}

// note keeps a word that is an address, a URL, a path or a handle.
func (s *Source) note(chunk string) {
	if !strings.ContainsAny(chunk, "@#./:") {
		return
	}
	chunk = strings.TrimRight(strings.TrimLeft(chunk, "([{'*"), ".,;:!?)]}'*")
	format, values := Recognize(chunk)
	switch {
	case hostAndPort.MatchString(chunk):
		s.formatted[canon.URL] = Collect(s.formatted[canon.URL], chunk)
	case values != nil:
		s.formatted[format] = Collect(s.formatted[format], values...)
	case len(chunk) > 1 && (chunk[0] == '#' || chunk[0] == '@'):
		s.handles = Collect(s.handles, strings.TrimSuffix(chunk, "'s"))
	}
}

func facts(c grants.Context, user string) map[string]any {
	out := map[string]any{}
	if user != "" {
		out["user"] = strings.ToValidUTF8(user, "")
	}
	for key, raw := range c.Facts {
		v, err := canon.Parse(raw)
		if err == nil {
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

// Collect adds values to a list, each once, up to [MaxCandidates].
func Collect(list []string, values ...string) []string {
	for _, v := range values {
		if len(list) < MaxCandidates && !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}

// Evident gives the values of a kind that code alone can find, as they were typed.
func (s *Source) Evident(kind *catalog.Kind) []string {
	if kind == nil {
		return nil
	}
	return Collect(slices.Clone(s.formatted[kind.Format]), s.Named(kind)...)
}

// Named gives the names in the kind's directories that the text mentions.
func (s *Source) Named(kind *catalog.Kind) (found []string) {
	for _, directory := range []catalog.Directory{s.Context.Directory[kind.Name], kind.Directory} {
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
