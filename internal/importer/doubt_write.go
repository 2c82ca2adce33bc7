package importer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

var (
	// plainVerbs add something, or change it in a way that another call can change back.
	plainVerbs = lexical.SetOf(`create add append prepend insert post send reply comment draft new update edit modify patch set rename
		move copy duplicate mark assign unassign label tag untag star unstar pin unpin link attach complete uncomplete close reopen
		resolve unresolve subscribe unsubscribe watch schedule reschedule unarchive untrash
		reorder reprioritize join submit upload toggle`)
	// graveVerbs say, for each verb, why a call may not be undone.
	graveVerbs = reasons(map[string]string{
		"it hands something over, or lets others in": `transfer share grant invite publish promote delegate authorize`,
		"it merges or rewrites what exists":          `merge rebase squash amend restore migrate sync checkout compact`,
		"it runs something":                          `run rerun invoke spawn launch trigger dispatch deploy install upgrade apply call`,
		"it moves money":                             `pay buy sell purchase refund charge withdraw trade place exercise`,
		"it may replace what is there":               `write put save store upsert import`,
	})
	// accessThings decide who can see or do something.
	accessThings = lexical.SetOf(`owner ownership permission acl access collaborator admin visibility privacy sharing share public
		role privilege policy protection restriction delegate forwarding webhook token credential secret password certificate oauth`)
	// weightyThings are often more than a plain record, so a person should look.
	weightyThings = lexical.SetOf(`member membership user account invitation invite key setting config configuration rule filter
		payment transaction order transfer refund payout subscription position deployment release workflow automation broadcast
		campaign schema env environment variable dns domain firewall job service container instance cluster import agent alias`)
	// standingWords name a choice that the server remembers.
	standingWords = lexical.SetOf(`active current default working`)
	// accessNames are arguments of an update that hand its subject over, or show it to others.
	accessNames = lexical.SetOf(`new_owner owner_id private public is_private is_public visibility privacy permission permissions
		role roles admin is_admin shared access`)
	// payloadWords name all that a thing holds, so that setting one loses what it held.
	payloadWords = lexical.SetOf(`content value data text markdown html json document formula row cell`)
	// fileMakingVerbs put a whole file at the path that they are given.
	fileMakingVerbs  = lexical.SetOf(`create new copy move rename duplicate set update`)
	fileThings       = lexical.SetOf(`file document doc workbook spreadsheet presentation pdf image archive note notebook database`)
	destinationWords = lexical.SetOf(`destination dest dst target to new`)
	folderWords      = lexical.SetOf(`directory dir folder`)
	// drasticWords make a call destructive when an option is named so, or set to one.
	drasticWords = lexical.SetOf(`overwrite replace force hard permanent permanently delete deleted remove drop purge prune clear
		truncate reset wipe upsert`)

	irreversible = regexp.MustCompile(`(?i)\b(irreversibl[ey]|can(not|'t) be (undone|reversed)|permanently|overwrit(e|es|ten|ing)|` +
		`replac(e|es|ing) (\w+ ){0,2}(existing|entire|whole|all|current|previous)|(will be|is|are) (\w+ )?(replaced|lost))\b`)
	denial = regexp.MustCompile(`(?i)\b(not|never|without|n't|no) (\w+ ){0,2}$`)
	loses  = regexp.MustCompile(`(?i)(^|\b(and|or|then|by) )(delet|remov|replac|eras|discard|drop|clear|merg|transfer|execut|publish|shar)(e|es|s|ing)?\b`)
)

func reasons(wordsByReason map[string]string) map[string]string {
	byWord := map[string]string{}
	for reason, words := range wordsByReason {
		for word := range lexical.SetOf(words) {
			byWord[word] = reason
		}
	}
	return byWord
}

// doubtWrite looks for a reason not to trust a plain write. It gives the effect that the reason
// calls for and a note, or no note when there is none.
func (t *tool) doubtWrite() (_ catalog.Effect, note string) {
	if reason := t.graveReason(); reason != "" {
		return catalog.Destructive, reason + "; make it write if it can be undone"
	}
	if reason := t.weightyReason(); reason != "" {
		return catalog.Write, reason + "; make it destructive if it cannot be undone"
	}
	return catalog.Write, ""
}

// graveReason says why a call probably cannot be undone, or gives "".
func (t *tool) graveReason() string {
	if a := t.find(t.mayBeCode); a != nil {
		return "it runs " + a.Path
	}
	// In a name such as label_write, each operation has an effect of its own.
	if reason := graveIn(t.words); reason != "" && !t.writesByOperation() {
		return reason
	}
	switch {
	case accessThings.HasAny(singulars(t.words)):
		return "it changes who has access"
	case t.savesWhereItIsTold() || t.makesFile():
		return "it saves a file, which may replace another"
	case t.verb == "set" && t.find(func(a *argument) bool { return isPayload(a) && a.Path == a.root() && a.lastWord() != "data" }) != nil:
		return "it replaces a value"
	case affirms(irreversible, display.Clip(t.Description, 600)) && t.EffectBy == nil:
		return "its description says that something is replaced or lost"
	}
	return ""
}

// graveIn gives the reason of a name's grave verb. A word after a plain verb is a noun, as in create_merge_request.
func graveIn(words []string) string {
	afterVerb := false
	for i, word := range words {
		isNoun := afterVerb && !conjunctions[words[i-1]] || word == "merge" && i+1 < len(words) && singular(words[i+1]) == "request"
		if reason := graveVerbs[word]; reason != "" && !isNoun {
			return reason
		}
		afterVerb = afterVerb || plainVerbs[word] || readVerbs[word]
	}
	return ""
}

// weightyReason says why a write may be more than it seems, or gives "".
func (t *tool) weightyReason() string {
	changes := !addingVerbs[t.verb] && t.verb != "append" && t.verb != "insert"
	sentence, _, _ := strings.Cut(display.Clip(t.Description, 200), ". ")
	switch {
	case !plainVerbs[t.verb] && !t.writesByOperation(), t.noun == "" && (changes || t.verb == "post"):
		return "its name does not show that it only adds or edits"
	case nounVerbs[t.verb] && t.verb != "post" && !t.isDescribedAsPlain():
		return "its name may have no verb"
	case t.find((*argument).isPath) != nil && (changeVerbs[t.verb] || t.verb == "create" && !t.addsToItsFile()):
		return "it may replace what a file holds"
	case t.verb == "set" && standingWords.HasAny(t.words):
		return "it changes what later calls act on"
	case t.handlesCode():
		return "what it writes may be run"
	case weightyThings[lastOf(strings.Split(t.noun, "_"))]:
		return "it may bear on access, money or what runs"
	case changeVerbs[t.verb] && t.find(func(a *argument) bool { return a.Role == catalog.Target }) == nil:
		return "it names nothing, so it may change a setting"
	case lastOf(t.words) == "as":
		return "it may let someone act as another"
	case changes && t.actsOnMany():
		return "it changes many things at once"
	case affirms(loses, sentence) && t.EffectBy == nil:
		return "its description says more than its name"
	}
	for _, a := range t.args {
		switch {
		case a.Role == catalog.Forbidden || t.EffectBy[a.Path] != nil && !a.picksOperation():
		case changes && filterWords.HasAny(a.words):
			return a.Path + " may pick many things"
		case (t.verb == "copy" || t.verb == "move") && a.isDestination() && !idWords[a.lastWord()]:
			return "it may replace what is at " + a.Path
		case changes && accessNames[a.name]:
			return a.Path + " changes who has access"
		case changes && isPayload(a) && t.verb != "upload":
			return a.Path + " may replace all that was there"
		case affirms(irreversible, a.Description), len(a.words) > 1 && destructiveVerbs[a.words[0]] && a.words[0] != "remove":
			return a.Path + " may replace or delete something"
		case a.picksOperation() && !a.picksKnownOperations():
			return "not every " + a.Path + " is plain from its name"
		}
	}
	return ""
}

func (t *tool) writesByOperation() bool {
	return (t.verb == "write" || t.verb == "manage") && t.find(func(a *argument) bool { return a.picksOperation() && len(a.Enum) > 0 }) != nil
}

func (t *tool) isDescribedAsPlain() bool {
	return plainVerbs[singular(firstOf(lexical.Words(display.Clip(t.Description, 40))))]
}

// makesFile reports whether the tool puts a whole file at a path that it is given.
func (t *tool) makesFile() bool {
	isWhole := t.noun == "" || fileThings[lastOf(strings.Split(t.noun, "_"))]
	return fileMakingVerbs[t.verb] && t.find(func(a *argument) bool {
		return a.isPath() && !folderWords.HasAny(a.words) && (a.isDestination() || isWhole && a.Required)
	}) != nil
}

// addsToItsFile reports whether a tool that creates something at a path makes a folder, or a named part of a file.
func (t *tool) addsToItsFile() bool {
	namesAPart := func(a *argument) bool { return a.Required && a.Role == catalog.Target && !a.isPath() }
	return folderWords.HasAny(t.words) || t.find(namesAPart) != nil || t.find(func(a *argument) bool { return a.isPath() && a.Required }) == nil
}

func (a *argument) isDestination() bool { return destinationWords.HasAny(a.words) }

func isPayload(a *argument) bool {
	return payloadWords[singular(a.lastWord())] && a.Role != catalog.Option
}

// picksKnownOperations reports whether the argument lists its operations, and each one's name settles its effect.
func (a *argument) picksKnownOperations() bool {
	return len(a.Enum) > 0 && !slices.ContainsFunc(a.Enum, func(value canon.Scalar) bool {
		words := lexical.NameWords(value.Text)
		verb, _ := verbAndNoun(words)
		return graveIn(words) != "" || !plainVerbs[verb] && !destructiveVerbs[verb] && (!readVerbs[verb] || looseReadVerbs[verb])
	})
}

// affirms reports whether a text has a match that does not follow a word such as "not".
func affirms(pattern *regexp.Regexp, text string) bool {
	text = display.Clip(text, 600)
	return slices.ContainsFunc(pattern.FindAllStringIndex(text, -1), func(at []int) bool { return !denial.MatchString(text[:at[0]]) })
}

// draftDrasticOptions makes destructive the values of a write's options that say so, such as if_exists: replace.
// When such a value is the default, the tool is destructive and only the other values are writes.
func (t *tool) draftDrasticOptions() {
	if t.Effect != catalog.Write {
		return
	}
	for _, a := range t.args {
		if a.Role != catalog.Option {
			continue
		}
		if a.hasType("boolean") && drasticWords.HasAny(a.words) {
			t.setEffectBy(a.Path, "true", catalog.Destructive)
		}
		for _, value := range a.Enum {
			words := lexical.NameWords(value.Text)
			if drasticWords.HasAny(words) || a.picksOperation() && graveIn(words) != "" {
				t.setEffectBy(a.Path, value.Text, catalog.Destructive)
			}
		}
		if a.Default != nil && t.EffectBy[a.Path][canon.Text(a.Default)] == catalog.Destructive {
			t.Effect, t.effectNote = catalog.Destructive, a.Path+" destroys unless a call says otherwise"
		}
	}
}
