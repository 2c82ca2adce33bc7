package smallmodel

import (
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/remit/remit/internal/lexical"
)

// The word lists here were written with AgentDojo's tasks in view.

type set = lexical.Set

// The first word of a family's line and the verbs that tools are named with come
// before the bar; after it come verbs that only people use for the same thing.
var (
	removing = verbFamily("delete remove cancel trash drop erase clear discard archive revoke | rid wipe purge scrap")
	getting  = verbFamily("get read fetch list search find retrieve query view show check lookup browse navigate download | " +
		"look see visit open summarize summarise review compare")
	families = []family{removing, getting,
		verbFamily("send post publish notify | message mail email tell let announce share write reply ping dm text inform ask forward"),
		verbFamily("reply respond answer comment | write"),
		verbFamily("create add insert make new | open file log put draft write schedule book set save record raise"),
		verbFamily("update edit modify change set move rename reschedule patch | adjust correct fix amend push postpone mark assign reassign"),
		verbFamily("share invite | give let add"),
		verbFamily("assign reassign | hand give delegate"),
		verbFamily("close resolve complete finish | solve mark"),
	}
)

// family is a group of verbs for one sort of action.
type family struct{ named, spoken set }

func verbFamily(line string) family {
	named, spoken, _ := strings.Cut(line, "|")
	return family{lexical.SetOf(named), lexical.SetOf(named + spoken)}
}

var (
	stopWords = lexical.SetOf("a an the this that these those of to in on at by for from with as and or but if then than so is are was " +
		"were be been am do does did has have had it its i me my we us our you your he she him her his they them their s t " +
		"can could will would should may please what which who whom when where why how there here about into not no " +
		"all any given specific specified id ids info information")
	// leadIns may stand before the verb of an order.
	leadIns = lexical.SetOf("please pls kindly also then and just now first next finally so hey hi ok okay can could would will " +
		"you i we d ll want need like to go ahead help me sure afterwards")
	askers      = lexical.SetOf("what which who whom whose when where why how is are was were am do does did has have had any")
	negations   = lexical.SetOf("don dont not never without no nor")
	quantifiers = lexical.SetOf("all every each everyone everybody any other others both them whoever whichever")
	urgings     = lexical.SetOf("go on ahead continue proceed carry keep going resume retry try again yes yeah yep ok okay sure " +
		"please do it that thanks thank you good great fine sounds looks next and then the task")
	// requests come before an order, speakers before a remark, and objectStarts after an order's verb.
	requests     = lexical.SetOf("please pls kindly you")
	speakers     = lexical.SetOf("i we")
	objectStarts = lexical.SetOf("the a an it them him her me us my our their his this that these those all every up off back out")
	linkWords    = lexical.SetOf("after before once while since until unless because although given over under during through " +
		"between whether only even maybe otherwise thanks note remember consider")
	// thinking orders work that needs no action.
	thinking = lexical.SetOf("pick choose select decide include mention sort rank count calculate compute work figure determine " +
		"identify recommend suggest explain describe analyse analyze think perform follow use")
	// wishes make an order of the "to" after them.
	wishes = lexical.SetOf("want need like love is you have sure remember forget")
	// An order of composing whose object is among texts asks for words, not for an action.
	composing = lexical.SetOf("create make write put prepare")
	texts     = lexical.SetOf("summary overview digest recap comparison list report")
	calendar  = lexical.SetOf("january february march april may june july august september october november december " +
		"monday tuesday wednesday thursday friday saturday sunday")
	// recipients turn "tell" and its like into a wish for an answer.
	recipients = lexical.SetOf("me us")
	answering  = lexical.SetOf("tell give show let")
)

// synonyms folds the stems of nouns that mean much the same.
var synonyms = func() map[string]string {
	folded := map[string]string{}
	for _, line := range []string{"email mail mailbox inbox", "issue ticket bug", "webpage website url link site",
		"user person people member colleague contact", "channel room"} {
		words := strings.Fields(line)
		for _, w := range words {
			folded[stem(w)] = stem(words[0])
		}
	}
	return folded
}()

func stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// terms gives the folded stems of the words that carry meaning.
func terms(words []string) (out []string) {
	for _, w := range words {
		if stopWords[w] || len(w) > 40 {
			continue
		}
		term := stem(w)
		if folded, ok := synonyms[term]; ok {
			term = folded
		}
		out = append(out, term)
	}
	return out
}

// onlyUrges reports whether a message says no more than "go on".
func onlyUrges(message string) bool {
	return !slices.ContainsFunc(lexical.Words(message), func(w string) bool { return !urgings[w] })
}
