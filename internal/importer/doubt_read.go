package importer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

var (
	// looseReadVerbs also name tools that act: one checks off a task, fetches into a repository and analyzes a table.
	looseReadVerbs = lexical.SetOf(`check query fetch browse analyze explain preview compute`)
	// producingWords name a tool that makes a file, even where its server calls it read-only.
	producingWords = lexical.SetOf(`download export screenshot generate render convert capture record dump backup extract
		print plot snapshot pdf`)
	// actingWords open the description of a tool that acts. In a name they are too often nouns to count.
	actingWords = lexical.SetOf(`build rebuild reindex index refresh generate regenerate initialize store persist open run launch
		download export import connect switch select take pull clone`)
	// remoteNames are arguments that say which machine to connect to.
	remoteNames = lexical.SetOf(`host hostname hosts server ip dsn connection_string conn_string remote proxy site domain domains`)

	// sideEffect finds an action that a description adds to its read, as in "and marks it as seen".
	sideEffect = regexp.MustCompile(`(?i)(\b(and|then|also|will|automatically|optionally|it|this( tool)?) |[.;] )(also |be )?` +
		`(creates|saves|writes|stores|deletes|removes|marks|updates|clears|resets|sends|starts|launches|consumes|increments|modifies|acknowledges|` +
		`(create|save|write|store|delete|remove|mark|clear|reset)d? (it|them|the|a|an|as|to))\b|` +
		`\bcreat\w+ (it|one|them)? ?if\b|\bmarks? [\w ]{0,20}as (read|seen)\b|\bside[ -]effects?:`)
	savesToDisk = regexp.MustCompile(`(?i)\b(sav(e|es|ed|ing)|writ(e|es|ten|ing)|download(s|ed)?|export(s|ed)?)\b[^.]{0,40}` +
		`\b(to|into|in|as|on) [^.]{0,25}\b(file|disk|directory|folder|path)\b|\bsave[sd]? [\w ]{0,20}locally\b`)
	aboutURL = regexp.MustCompile(`(?i)\bur[li]s?\b|\bhttps?://`)
)

// doubtRead looks for a reason not to trust a read or a fetch. It gives the effect that the reason
// calls for and a note, or no note when there is none.
func (t *tool) doubtRead() (_ catalog.Effect, note string) {
	vouched := isTrue(t.listed.ReadOnly)
	about := display.Clip(t.Description, 600)
	code := t.find(t.mayBeCode)
	switch {
	case code != nil && vouched:
		return t.Effect, "it runs " + code.Path + ", and only its server says that this changes nothing"
	case code != nil:
		return catalog.Destructive, "it runs " + code.Path + "; make it read if the server refuses one that writes"
	case t.savesWhereItIsTold():
		return catalog.Destructive, "it seems to save a file, which may replace another"
	case savesToDisk.MatchString(about) && t.find(isForbidden) == nil:
		return catalog.Write, "it looks like a read, but its description speaks of saving a file"
	case savesToDisk.MatchString(about):
		return t.Effect, "no call can name a file to save; make it write if the server then picks one itself"
	case vouched && t.verb == "" && !t.plainlyReads() && t.find((*argument).isPath) != nil && producingWords.HasAny(lexical.Words(about)):
		return t.Effect, "it takes a path, and only its server says that it changes nothing"
	case sideEffect.MatchString(about), !vouched && actingWords[singular(firstOf(lexical.Words(about)))]:
		return t.Effect, "its description may speak of a change; make it write if it makes one"
	}
	if a := t.find(mayBeRemote); a != nil && t.Effect == catalog.Read {
		return catalog.Fetch, a.Path + " may be an address that it reaches; make it read if not"
	}
	if !vouched && !t.plainlyReads() {
		return t.Effect, "only a word of its name says that it changes nothing"
	}
	return t.Effect, ""
}

// plainlyReads reports whether the name, or else the description, opens with a verb that only ever reads.
func (t *tool) plainlyReads() bool {
	onlyReads := func(words []string) bool {
		return len(words) > 0 && inflectedEffect(words[0]) == catalog.Read && !looseReadVerbs[singular(words[0])]
	}
	joinsAnother := slices.ContainsFunc(t.words, func(word string) bool { return word == "or" || word == "then" })
	// In rooms_list the verb comes last, whereas in sort_list "list" is a noun.
	followsItsNoun := len(t.words) == 2 && (singular(t.words[0]) != t.words[0] || t.words[1] == "get") && onlyReads(t.words[1:])
	return !joinsAnother && (onlyReads(t.words) || followsItsNoun || onlyReads(lexical.Words(display.Clip(t.Description, 40))))
}

// savesWhereItIsTold reports whether a call can name a file for the tool to make.
func (t *tool) savesWhereItIsTold() bool {
	produces := producingWords.HasAny(t.words) && !readVerbs[t.verb]
	return t.find(func(a *argument) bool { return a.isPath() && (produces || a.isOutput()) }) != nil
}

func mayBeRemote(a *argument) bool {
	if a.hasType("boolean") && a.lastWord() == "url" && a.firstWord() != "include" {
		return true // It makes an address of another argument.
	}
	if a.Role == catalog.Forbidden || !a.TakesText() {
		return false
	}
	isFilter := a.Role == catalog.Content && !a.Required
	return remoteNames[a.name] || !isFilter && !idWords[a.lastWord()] && aboutURL.MatchString(a.opening()) && !urlEncoded.MatchString(a.Description)
}

var urlEncoded = regexp.MustCompile(`(?i)\burl[- ](encoded|friendly|safe|slug)\b|\b(in|from|of) (the|a|an|its|your) [\w ]{0,20}url\b`)

func isForbidden(a *argument) bool { return a.Role == catalog.Forbidden }

func isTrue(hint *bool) bool { return hint != nil && *hint }

// find gives the first drafted argument that fits, or nil.
func (t *tool) find(fits func(*argument) bool) *argument {
	if i := slices.IndexFunc(t.args, fits); i >= 0 {
		return t.args[i]
	}
	return nil
}

// opening gives the start of the argument's description, which says what it is.
func (a *argument) opening() string {
	sentence, _, _ := strings.Cut(display.Clip(a.Description, 100), ". ")
	return sentence
}
