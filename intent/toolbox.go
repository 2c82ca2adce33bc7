package intent

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/bleve/v2"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/prompts"
)

const maxGist = 120

// toolbox is a catalog, analysed once for all plans.
type toolbox struct {
	tools []*tool
	// verbs are the words that may start an order, and claimed those that speak of some tool.
	verbs, claimed set
	// vocabulary holds every term of every tool.
	vocabulary set
	// kinds are those of all targets.
	kinds []*catalog.Kind
	index func() (bleve.Index, error)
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
	// service holds the terms of the catalog's prefix.
	service []string
}

func newToolbox(cat *catalog.Catalog) *toolbox {
	box := &toolbox{verbs: set{}, claimed: set{}, vocabulary: set{}}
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
		box.vocabulary.Add(slices.Concat(t.service, t.objects, t.about)...)
		for _, a := range t.Args {
			if a.Role == catalog.Target && a.Kind != nil && !slices.Contains(box.kinds, a.Kind) {
				box.kinds = append(box.kinds, a.Kind)
			}
		}
	}
	box.index = sync.OnceValues(box.buildIndex)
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
			if f.named[t.verb] || f.named["pay"] && t.acts && slices.Contains(t.objects, term("money")) {
				t.verbs.Add(verb)
			}
		}
	}
	t.card = prompts.Tool{Name: entry.Name, Phrase: strings.Join(phrase, " "), Gist: gist(entry.Description)}
	if t.card.Gist == "" {
		t.card.Gist = t.card.Phrase
	}
	t.about, t.service = terms(lexical.Words(t.card.Gist)), terms(lexical.NameWords(entry.File.Prefix))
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
	return needed(a) || a.Role == catalog.Target && !a.Optional && a.Default == nil &&
		!slices.ContainsFunc(t.Args, func(other *catalog.Argument) bool { return other.Required })
}

// gist is a description's first sentence, fit to stand within a question.
func gist(description string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	line = strings.Join(strings.Fields(line), " ")
	if end := sentenceEnd.FindStringIndex(strings.ReplaceAll(line, "e.g. ", "e_g_ ")); end != nil {
		line = line[:end[0]]
	}
	runes := []rune(display.Clip(line, maxGist))
	if len(runes) > 1 && !unicode.IsUpper(runes[1]) {
		runes[0] = unicode.ToLower(runes[0])
	}
	return string(runes)
}

// Subject gives a whole catalog and a prompt as the model would see them.
func Subject(cat *catalog.Catalog, req Request) prompts.Subject {
	return subject(newToolbox(cat).tools, req)
}

func subject(tools []*tool, req Request) prompts.Subject {
	s := prompts.Subject{Prompt: req.Prompt, Earlier: req.Earlier}
	if facts := facts(req.Context); len(facts) > 0 {
		s.Facts = string(canon.Encode(facts))
	}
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
