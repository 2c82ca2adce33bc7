package intent

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lexical"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/prompts"
)

// under lets only a fetch or a read have more of a site than the URL that was typed.
func (b *binding) under(value, _ string) bool {
	value = strings.TrimSuffix(value, "*")
	root, ok := "", false
	switch {
	case b.arg.Format() == canon.Path:
		root, ok = placed(b.src.Path(b.arg.Kind, value))
		if !ok && b.arg.Below == catalog.ReachesNothing {
			return b.path(strings.TrimSuffix(value, "/")) // The folder itself may do, as a typed file's repository does.
		}
	case b.arg.Format() != canon.URL:
	case catalog.Riskier(b.step.tool.Effect, catalog.Fetch) == catalog.Fetch:
		root, ok = b.src.Site(value)
	default:
		root, ok = b.src.Address(canon.URL, value)
		ok = ok && !strings.ContainsAny(root, "?#")
	}
	if ok {
		b.bounds.Under = union(b.bounds.Under, []string{root})
	}
	return ok
}

// matching binds a path to a folder and to some words of the request. Commas part the alternatives.
func (b *binding) matching(folder, words string) bool {
	root, ok := placed(b.src.Path(b.arg.Kind, folder))
	terms := slices.DeleteFunc(strings.Split(words, ","), func(term string) bool { return !b.isTerm(term) })
	if !ok || len(terms) == 0 {
		return false
	}
	matching := *cmp.Or(b.bounds.Matching, &grants.Matching{})
	matching.Under = union(matching.Under, []string{root})
	for _, term := range terms {
		matching.Terms = union(matching.Terms, []string{strings.TrimSpace(term)})
	}
	b.bounds.Matching = &matching
	return true
}

// placed picks the spelling of a path that says where it is.
func placed(spellings []string) (string, bool) {
	i := slices.IndexFunc(spellings, canon.IsPlaced)
	if i < 0 {
		return "", false
	}
	return spellings[i], true
}

// newName puts a new path in the workspace when the entry gives no folder.
func (b *binding) newName(e prompts.Entry) {
	switch {
	case b.arg.Role != catalog.Target || b.arg.Kind == nil:
		b.step.failed[b.arg.Path] = true
	case b.arg.Format() != canon.Path:
		b.bounds.New = true
	case len(e.Values) > 0:
		b.each(e, b.newUnder)
	default:
		b.bounds.New = !b.newUnder(".", "")
	}
}

func (b *binding) newUnder(value, _ string) bool {
	root, ok := placed(b.src.PathPart(b.arg.Kind, value))
	if ok {
		b.bounds.NewUnder = union(b.bounds.NewUnder, []string{root})
	}
	return ok
}

func (b *binding) except(value, _ string) bool {
	var excepted []string
	typed, named := b.src.Name(value)
	switch {
	case b.arg.Role != catalog.Target:
	case b.arg.Format() == canon.Path:
		excepted = b.exceptedPaths(value)
	case named && b.arg.Read(typed).Sound:
		excepted = union([]string{typed}, []string{strings.TrimLeft(typed, "#@")})
	}
	b.bounds.Except = union(b.bounds.Except, excepted)
	return len(excepted) > 0
}

// exceptedPaths takes a relative path to start from each of the argument's folders too, as
// in "the files in docs, but not draft.md".
func (b *binding) exceptedPaths(value string) []string {
	spellings := b.src.PathPart(b.arg.Kind, value)
	if len(spellings) == 0 || canon.IsPlaced(value) {
		return spellings
	}
	for _, folder := range slices.Concat(b.bounds.Under, b.bounds.NewUnder) {
		spellings = union(spellings, []string{path.Join(folder, value)})
	}
	return spellings
}

// in grants an argument in one more container. All must be of one kind.
func (b *binding) in(value, _ string) bool {
	kind, name, _ := strings.Cut(value, ":")
	outer, in := b.arg.Container(kind), cmp.Or(b.bounds.In, &grants.Container{Kind: kind})
	inner := grants.Bounds{OneOf: in.OneOf, Name: in.Name}
	if outer == nil || in.Kind != kind || !b.name(&inner, outer, name) {
		return false
	}
	b.bounds.In = &grants.Container{Kind: kind, OneOf: inner.OneOf, Name: inner.Name}
	return true
}

// search takes a qualifier only if it names a place, since one such as is:open confines nothing.
func (b *binding) search(value, _ string) bool {
	search := *cmp.Or(b.bounds.Search, &grants.Search{})
	key, place, isQualifier := strings.Cut(value, ":")
	isQualifier = isQualifier && !strings.Contains(value, " ") && !strings.HasPrefix(place, "//")
	_, placeIsTyped := b.src.Name(place)
	switch {
	case isQualifier && placeIsTyped && isPlaceKind(b.step.tool.File, key):
		search.Qualifiers = union(search.Qualifiers, []string{value})
	case !isQualifier && b.src.HoldsWords(value):
		search.Terms = union(search.Terms, []string{value})
	default:
		return false
	}
	b.bounds.Search = &search
	return true
}

func (b *binding) table(term, _ string) bool {
	ok := b.isTerm(term)
	if ok {
		b.bounds.Tables = union(b.bounds.Tables, []string{term})
	}
	return ok
}

// isTerm reports whether each word of a term stands in the source, with or without a final s, or as two words.
func (b *binding) isTerm(term string) bool {
	words := lexical.Words(term)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		return !slices.ContainsFunc([]string{word, word + "s", strings.TrimSuffix(word, "s")}, b.src.HoldsWords) && !b.src.HoldsJoined(word)
	})
}
