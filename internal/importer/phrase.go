package importer

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

const phraseAdvice = "people read this when they approve a call; delete it unless it says all that the tool does"

// phrasedVerbs act on one thing that exists, whatever the service.
var phrasedVerbs = lexical.SetOf("update edit rename delete archive unarchive restore cancel close reopen publish")

// phrasesFor gives the pack's phrases that fit this version of a tool, each naming the product.
// Unless one of them fits every call, the first sentence of the pack's description comes last.
func (p *Pack) phrasesFor(t *tool) (phrases []catalog.Phrase) {
	described, _, _ := strings.Cut(t.Description+" ", ". ")
	fallback := catalog.Phrase(strings.ToLower(described[:1]) + described[1:])
	for _, phrase := range append(slices.Clone(p.Phrases[t.Name]), fallback) {
		if slices.ContainsFunc(phrase.Paths(), func(path string) bool { return t.argumentAt(path) == nil }) {
			continue
		}
		phrases = append(phrases, catalog.Phrase("In "+p.Service+", ")+phrase)
		if !slices.ContainsFunc(phrase.Paths(), t.mayLack) {
			break
		}
	}
	return phrases
}

func (t *tool) argumentAt(path string) *argument {
	if i := slices.IndexFunc(t.args, func(a *argument) bool { return a.Path == path }); i >= 0 {
		return t.args[i]
	}
	return nil
}

// mayLack reports whether a permission may leave an argument open, or a call leave it out.
func (t *tool) mayLack(path string) bool {
	return !t.argumentAt(path).Role.Constrainable() || !t.schema.Requires(path)
}

// proposedPhrase gives a phrase for a tool such as delete_file, whose name is a plain verb and the kind of its
// only target, or "". It takes nothing from a description, and of the server's words only an argument's name.
func (t *tool) proposedPhrase() catalog.Phrase {
	if len(t.words) < 2 || !phrasedVerbs[t.words[0]] || t.EffectBy != nil || t.Effect != catalog.Write && t.Effect != catalog.Destructive {
		return ""
	}
	if t.Effect == catalog.Destructive != destructiveVerbs[t.words[0]] {
		return "" // It does more, or less, than its verb says.
	}
	targets := slices.DeleteFunc(slices.Clone(t.args), func(a *argument) bool { return a.Role != catalog.Target || t.mayLack(a.Path) })
	if len(targets) != 1 || targets[0].KindName != strings.Join(t.words[1:], "_") || catalog.CheckName(targets[0].Path) != nil {
		return ""
	}
	return catalog.Phrase("In {this service}, " + t.words[0] + " {the " + targets[0].Path + "}")
}

// phrases gives the pack's phrases, or else any that is proposed, with the note that marks it for review.
func (t *tool) phrases() (phrases []catalog.Phrase, note string) {
	if len(t.Phrases) > 0 {
		return t.Phrases, ""
	}
	if proposed := t.proposedPhrase(); proposed != "" {
		return []catalog.Phrase{proposed}, phraseAdvice
	}
	return nil, ""
}

// putPhrases writes a tool's phrases: one as text, several as a list, and none as no key.
func putPhrases(entry *yaml.Node, phrases []catalog.Phrase, note string) {
	switch len(phrases) {
	case 0:
		remove(entry, "phrase")
	case 1:
		put(entry, "phrase", marked(text(string(phrases[0])), note))
	default:
		put(entry, "phrase", marked(nodeOf(phrases), note))
	}
}

// updatePhrases drops the phrases that place an argument which is gone, and has the
// operator look again at the rest when the tool has grown.
func updatePhrases(entry *yaml.Node, old *catalog.Tool, kept map[string]*catalog.Argument, grown bool) {
	fitting := slices.DeleteFunc(slices.Clone(old.Phrases), func(phrase catalog.Phrase) bool {
		return slices.ContainsFunc(phrase.Paths(), func(path string) bool { return kept[path] == nil })
	})
	if grown {
		putPhrases(entry, fitting, "the tool can do more than it could; "+phraseAdvice)
	} else if len(fitting) < len(old.Phrases) {
		putPhrases(entry, fitting, "")
	}
}
