// Package english reads the names of tools and arguments as English words, so that a
// permission can be put to someone who knows nothing of tools. It knows no particular tool.
package english

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

var (
	readingVerbs  = lexical.SetOf("get read list search find fetch view show query describe download check count retrieve browse")
	sendingVerbs  = lexical.SetOf("send post forward publish transfer pay share reply")
	changingVerbs = lexical.SetOf(`add append approve archive assign book cancel clear close copy create delete deploy disable draft drop edit
		enable execute fork invite mark merge modify move open purge push refund remove rename reserve reset restart restore revoke run
		save schedule set start stop submit update upload write`)
	articles    = lexical.SetOf("a an the")
	joiners     = lexical.SetOf("all and as at by for from in of on or to with")
	uncountable = lexical.SetOf("code content data history info information mail media metadata money text weather me")
	recipients  = lexical.SetOf("to recipient recipients channel room chat conversation destination payee")
)

// Label gives an argument's name in words.
func Label(path string) string {
	words := lexical.NameWords(path)
	last := len(words) - 1
	if last > 0 && (words[last] == "id" || words[last] == "ids") {
		words = words[:last]
	}
	return cmp.Or(strings.Join(words, " "), display.Visible(path))
}

// Capital starts a verb with a capital letter.
func Capital(verb string) string {
	first, size := utf8.DecodeRuneInString(verb)
	return string(unicode.ToUpper(first)) + verb[size:]
}

// Action is a tool's name read as a verb and its object. The zero value stands for a
// name that cannot be read that way.
type Action struct{ Verb, Object string }

// ActionOf reads a tool's name. It trusts the operator's effect over a name that sounds harmless.
func ActionOf(tool *catalog.Tool, effect catalog.Effect) Action {
	described := append(lexical.Words(display.Clip(tool.Description, 60)), "", "")
	isVerb := func(word string) bool {
		// A description that starts "Scale a service" shows that "scale" is a verb too.
		return readingVerbs[word] || sendingVerbs[word] || changingVerbs[word] || word == described[0] && articles[described[1]]
	}
	words := lexical.NameWords(tool.UpstreamName)
	if len(words) > 1 && !isVerb(words[0]) && startsEveryName(words[0], tool.File) {
		words = words[1:]
	}
	if len(words) == 2 && !isVerb(words[0]) && words[1] == described[0] {
		slices.Reverse(words)
	}
	brandOnly := len(words) == 1 && len(lexical.NameWords(tool.UpstreamName)) > 1
	if len(words) == 0 || brandOnly || !isVerb(words[0]) || readingVerbs[words[0]] && effect != catalog.Read && effect != catalog.Fetch {
		return Action{}
	}
	if words[0] == "get" {
		words[0] = "read"
	}
	return Action{words[0], strings.Join(words[1:], " ")}
}

// startsEveryName reports whether a word is only the brand that all tools of one catalog start with.
func startsEveryName(word string, file *catalog.File) bool {
	return len(file.Tools) > 1 && !slices.ContainsFunc(file.Tools, func(t *catalog.Tool) bool {
		return slices.Index(lexical.NameWords(t.UpstreamName), word) != 0
	})
}

// LeadTo gives the words that lead up to a target which the action's object names, as in
// "Close", "Reply to" and "Read the history of". It is "" for any other target.
func (a Action) LeadTo(target *catalog.Argument) string {
	joiner, rest, _ := strings.Cut(a.Object, " ")
	part, isPart := strings.CutPrefix(a.Object, Noun(target)+" ")
	switch {
	case a.Object == Noun(target):
		return Capital(a.Verb)
	case rest == Noun(target) && joiners[joiner]:
		return Capital(a.Verb) + " " + joiner
	case isPart && a.HasPlainObject() && readingVerbs[a.Verb]:
		return Capital(a.Verb) + " the " + part + " of"
	default:
		return ""
	}
}

// Sends reports whether the action has a recipient.
func (a Action) Sends() bool { return sendingVerbs[a.Verb] }

// HasPlainObject reports whether the object is a noun that a place can follow.
func (a Action) HasPlainObject() bool {
	return a.Object != "" && !joiners.HasAny(strings.Fields(a.Object))
}

// String gives the action with an article, as in "Create a contact".
func (a Action) String() string {
	lastWord := a.Object[strings.LastIndex(a.Object, " ")+1:]
	article := " a "
	switch {
	case !a.HasPlainObject() || strings.HasSuffix(lastWord, "s") || uncountable[lastWord]:
		article = " "
	case a.Verb == "read":
		article = " the "
	case strings.ContainsAny(a.Object[:1], "aeio"):
		article = " an "
	}
	return strings.TrimSpace(Capital(a.Verb) + article + a.Object)
}

// IsRecipient reports whether an argument says where something is sent.
func IsRecipient(a *catalog.Argument) bool {
	words := lexical.NameWords(a.Path)
	return !slices.Contains(words, "from") && !slices.Contains(words, "source") && !slices.Contains(words, "reply") && recipients.HasAny(words)
}

// Noun says what one value of an argument is.
func Noun(a *catalog.Argument) string {
	switch a.Format() {
	case canon.Email:
		return "email address"
	case canon.URL:
		return "web address"
	default:
		return Label(cmp.Or(a.KindName, a.Path))
	}
}

// Preposition is the word that joins an action to a value of an argument.
func Preposition(a *catalog.Argument) string {
	if a.Format() == canon.Email || a.Format() == canon.Exact {
		return "for"
	}
	return "at"
}
