package phrase

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

var (
	reading  = strings.Fields("get read list search find fetch view show query describe download check count retrieve browse")
	sending  = strings.Fields("send post forward publish transfer pay share reply")
	changing = strings.Fields(`add append approve archive assign book cancel clear close copy create delete deploy disable draft drop edit
		enable execute fork invite mark merge modify move open purge push refund remove rename reserve reset restart restore revoke run
		save schedule set start stop submit update upload write`)
	articles    = strings.Fields("a an the")
	joiners     = strings.Fields("all and as at by for from in of on or to with")
	uncountable = strings.Fields("code content data history info information mail media metadata money text weather me")
	recipients  = strings.Fields("to recipient recipients channel room chat conversation destination payee")
)

// Label gives an argument's name in words.
func Label(path string) string {
	words := canon.NameWords(path)
	if last := len(words) - 1; last > 0 && (words[last] == "id" || words[last] == "ids") {
		words = words[:last]
	}
	return cmp.Or(strings.Join(words, " "), path)
}

// named refers to a tool in the middle of a sentence.
func named(tool string) string { return "“" + strings.Join(canon.NameWords(tool), " ") + "”" }

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// action is a tool's name read as a verb and its object. The zero value is a
// name that cannot be read so.
type action struct{ verb, object string }

// action trusts the operator's effect over a name that sounds harmless.
func (s Setting) action(tool *catalog.Tool, effect catalog.Effect) action {
	described := append(canon.Words(tool.Description), "", "")
	isVerb := func(word string) bool {
		// A description that starts "Scale a service" shows one more.
		return slices.Contains(slices.Concat(reading, sending, changing), word) || word == described[0] && slices.Contains(articles, described[1])
	}
	words := canon.NameWords(tool.UpstreamName)
	if len(words) > 2 && !isVerb(words[0]) && s.namespace(tool, words[0]) {
		words = words[1:]
	}
	if len(words) == 2 && !isVerb(words[0]) && words[1] == described[0] {
		slices.Reverse(words)
	}
	if len(words) == 0 || !isVerb(words[0]) || slices.Contains(reading, words[0]) && effect != catalog.Read && effect != catalog.Fetch {
		return action{}
	}
	if words[0] == "get" {
		words[0] = "read"
	}
	return action{words[0], strings.Join(words[1:], " ")}
}

// namespace reports whether a word starts the names of all tools of one catalog.
func (s Setting) namespace(tool *catalog.Tool, word string) bool {
	sharing := 0
	for _, other := range s.Catalog.Tools {
		if other.File != tool.File {
			continue
		}
		if slices.Index(canon.NameWords(other.UpstreamName), word) != 0 {
			return false
		}
		sharing++
	}
	return sharing > 1
}

// upon gives the words that lead up to a target which the object names, as in
// "Close", "Reply to" and "Read the history of". It is "" for any other target.
func (a action) upon(target *catalog.Argument) string {
	joiner, rest, _ := strings.Cut(a.object, " ")
	part, isPart := strings.CutPrefix(a.object, noun(target)+" ")
	switch {
	case a.object == noun(target):
		return capital(a.verb)
	case rest == noun(target) && slices.Contains(joiners, joiner):
		return capital(a.verb) + " " + joiner
	case isPart && a.simple() && slices.Contains(reading, a.verb):
		return capital(a.verb) + " the " + part + " of"
	default:
		return ""
	}
}

func (a action) sends() bool { return slices.Contains(sending, a.verb) }

// simple reports whether the object is a noun that a place can follow.
func (a action) simple() bool {
	return a.object != "" && !slices.ContainsFunc(strings.Fields(a.object), func(w string) bool { return slices.Contains(joiners, w) })
}

func (a action) String() string {
	article := " a "
	switch last := a.object[strings.LastIndex(a.object, " ")+1:]; {
	case !a.simple() || strings.HasSuffix(last, "s") || slices.Contains(uncountable, last):
		article = " "
	case a.verb == "read":
		article = " the "
	case strings.ContainsAny(a.object[:1], "aeio"):
		article = " an "
	}
	return strings.TrimSpace(capital(a.verb) + article + a.object)
}

// receives reports whether an argument says where something is sent.
func receives(a *catalog.Argument) bool {
	words := canon.NameWords(a.Path)
	return !slices.Contains(words, "from") && !slices.Contains(words, "source") && !slices.Contains(words, "reply") &&
		slices.ContainsFunc(words, func(w string) bool { return slices.Contains(recipients, w) })
}

func noun(a *catalog.Argument) string {
	switch a.Format() {
	case canon.Email:
		return "email address"
	case canon.URL:
		return "web address"
	default:
		return Label(cmp.Or(a.KindName, a.Path))
	}
}

func preposition(a *catalog.Argument) string {
	if a.Format() == canon.Email || a.Format() == canon.Exact {
		return "for"
	}
	return "at"
}
