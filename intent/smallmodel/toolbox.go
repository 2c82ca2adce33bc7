package smallmodel

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/prompts"
)

const (
	maxGist = 120
	// maxShown keeps the enums of tool names within what endpoints accept.
	maxShown = 200
)

// toolbox is a catalog, analysed once for all plans.
type toolbox struct {
	tools []*tool
	// verbs are the words that may start an order, and claimed those that speak of some tool.
	verbs, claimed set
	// kinds are those of all targets.
	kinds []*catalog.Kind
}

// tool is a catalog's tool with the words that speak of it.
type tool struct {
	*catalog.Tool
	card   prompts.Tool
	tokens int
	// acts is set when some call of the tool is more than a read.
	acts bool
	// verb is the tool's own, and verbs all that may mean it.
	verb  string
	verbs set
	// objects are the terms of the name but for its verb, and about those of the gist.
	objects, about []string
}

func newToolbox(cat *catalog.Catalog) *toolbox {
	box := &toolbox{verbs: set{}, claimed: set{}}
	for _, f := range families {
		for verb := range f.spoken {
			box.verbs[verb] = true
		}
	}
	for _, entry := range cat.Tools {
		t := newTool(entry)
		box.tools = append(box.tools, t)
		maps.Copy(box.verbs, t.verbs)
		maps.Copy(box.claimed, t.verbs)
		for _, a := range t.Args {
			if a.Role == catalog.Target && a.Kind != nil && !slices.Contains(box.kinds, a.Kind) {
				box.kinds = append(box.kinds, a.Kind)
			}
		}
	}
	return box
}

func newTool(entry *catalog.Tool) *tool {
	t := &tool{Tool: entry, acts: entry.Effect != catalog.Read, verbs: set{}}
	for _, effects := range entry.EffectBy {
		for _, effect := range effects {
			t.acts = t.acts || effect != catalog.Read
		}
	}
	// A name may start with its service, as in mail.send or slack_post_message.
	words := lexical.NameWords(entry.UpstreamName[strings.LastIndex(entry.UpstreamName, ".")+1:])
	at := max(0, slices.IndexFunc(words, func(w string) bool {
		return slices.ContainsFunc(families, func(f family) bool { return f.named[w] })
	}))
	phrase := words
	if len(words) > 0 {
		t.verb, t.objects = words[at], terms(slices.Delete(slices.Clone(words), at, at+1))
		if at < len(words)-1 {
			phrase = words[at:]
		}
	}
	t.verbs.Add(t.verb)
	for _, f := range families {
		for verb := range f.spoken {
			if f.named[t.verb] {
				t.verbs.Add(verb)
			}
		}
	}
	t.card = prompts.Tool{Name: entry.Name, Phrase: strings.Join(phrase, " "), Gist: gist(entry.Description)}
	if t.card.Gist == "" {
		t.card.Gist = t.card.Phrase
	}
	t.about = terms(lexical.Words(t.card.Gist))
	// The description may say it with another verb.
	if said := lexical.Words(t.card.Gist); t.acts && len(said) > 0 {
		t.verbs.Add(said[0], strings.TrimSuffix(said[0], "s"))
	}
	t.tokens = model.Tokens(t.Name+" "+t.card.Gist) + 3
	return t
}

// expects reports whether a call is likely to give an argument. A schema that
// requires nothing says nothing, so there only the catalog's `optional` counts.
func (t *tool) expects(a *catalog.Argument) bool {
	return source.Needed(a) || a.Role == catalog.Target && !a.Optional && a.Default == nil &&
		!slices.ContainsFunc(t.Args, func(other *catalog.Argument) bool { return other.Required })
}

// gist is a description's first sentence, fit to stand within a question.
func gist(description string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	line = strings.Join(strings.Fields(line), " ")
	if end := sentenceEnd().FindStringIndex(strings.ReplaceAll(line, "e.g. ", "e_g_ ")); end != nil {
		line = line[:end[0]]
	}
	runes := []rune(display.Clip(line, maxGist))
	if len(runes) > 1 && !unicode.IsUpper(runes[1]) {
		runes[0] = unicode.ToLower(runes[0])
	}
	return string(runes)
}

// shortlist gives the best matches that fit in so many tokens, in the catalog's order.
func (box *toolbox) shortlist(ranked []*catalog.Tool, tokens int) []*tool {
	kept := set{}
	for _, entry := range ranked {
		t := box.tools[slices.IndexFunc(box.tools, func(t *tool) bool { return t.Tool == entry })]
		if t.tokens <= tokens && len(kept) < maxShown {
			kept[t.Name] = true
			tokens -= t.tokens
		}
	}
	return slices.DeleteFunc(slices.Clone(box.tools), func(t *tool) bool { return !kept[t.Name] })
}

// Subject gives a whole catalog and a prompt as a small model would see them.
func Subject(cat *catalog.Catalog, src *source.Source) prompts.Subject {
	return subject(newToolbox(cat).tools, src)
}

func subject(tools []*tool, src *source.Source) prompts.Subject {
	s := prompts.Subject{Prompt: src.Prompt, Earlier: src.Earlier, Facts: src.Facts}
	for _, t := range tools {
		if t.acts {
			s.Actions = append(s.Actions, t.card)
		} else {
			s.Lookups = append(s.Lookups, t.card)
		}
	}
	return s
}

// suppliers gives those of the tools that yield an argument's kind.
func suppliers(tools []*tool, a *catalog.Argument) (found []*tool) {
	for _, t := range tools {
		if a.Kind != nil && t.Supplies(a.Kind) {
			found = append(found, t)
		}
	}
	return found
}

func names(tools []*tool) (out []string) {
	for _, t := range tools {
		out = append(out, t.Name)
	}
	return out
}
