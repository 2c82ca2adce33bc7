package importer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

var (
	// titledThings have a name that is only their wording. Any other thing's name is how it is found.
	titledThings = lexical.SetOf(`task subtask todo card story issue ticket event meeting reminder epic item checklist comment
		section column sprint milestone release contact person customer`)
	// filedThings are often stored under their titles.
	filedThings = lexical.SetOf(`note document page file notebook`)
	// partNames hold the parts of a thing, whose names pick nothing outside it.
	partNames = lexical.SetOf(`column field option property attribute choice variant series`)
	// handleWords can be a text, or the handle by which a thing is picked.
	handleWords = lexical.SetOf(`title subject note comment message summary`)
	// rangeWords say when, where or which version. In a call that destroys, they choose what is lost.
	rangeWords = lexical.SetOf(`date time at timestamp since until start end day duration position line order priority version`)
	// styleWords say how something looks.
	styleWords = lexical.SetOf(`font bold italic underline alignment align style layout theme margin padding spacing indent border
		opacity goal heading headline alt`)
	// shapingWords say how a read's answer is cut or laid out.
	shapingWords = lexical.SetOf(`expand include exclude select projection columns type types sorting ordering pagination jmespath
		jsonpath jq jql cql contains prefix suffix unit units verbosity detail period interval year month week on`)
	// settingNames pick a market, a place or a stage, each of which is worth bounding.
	settingNames = lexical.SetOf(`symbol ticker currency environment region country follower`)
	// changingFlags start the name of a flag that acts, even in a tool that its server calls read-only.
	changingFlags = lexical.SetOf(`mark create delete clear reset update write fix repair`)
	// reachingWords name a flag that lets a read go further than its target says.
	reachingWords = lexical.SetOf(`url remote hidden dotfiles symlink symlinks ignored gitignore secret secrets reveal unmask decrypt decryption`)
	// engineWords name the choice of what does the work, which may be another service.
	engineWords = lexical.SetOf(`method engine provider backend`)
	// storeWords name a place that holds data.
	storeWords = lexical.SetOf(`schema database db namespace collection table bucket`)
	// matchingWords name a text by which a thing is found.
	matchingWords = lexical.SetOf(`search find match matching containing query pattern`)
	outputWords   = lexical.SetOf(`output out save dest destination export download outfile outdir`)
	// attributeWords name what a call adds to a thing. Leaving one out cannot move the call elsewhere.
	attributeWords = lexical.SetOf(`cc bcc attachment label tag milestone assignee reviewer follower watcher subscriber attendee
		participant guest member lead category component priority status state cycle sprint iteration epic estimate template`)

	picksExisting = regexp.MustCompile(`(?i)\bto (update|edit|modify|delete|remove|change|rename|move|find|match|look|open|read|` +
		`complete|append to|add to|reply to)\b|\b(existing|identif(y|ies|ier|ying))\b`)
	carriesMore = regexp.MustCompile(`(?i)\bjson\b|\b(file ?paths?|paths? (to|of)|urls?|recipients?)\b`)
	aboutDisk   = regexp.MustCompile(`(?i)\b(file ?paths?|(absolute|relative|local|file|directory|folder|output) paths?|paths? (to|of|where))\b`)
)

func (a *argument) isPath() bool { return a.Role == catalog.Target && a.KindName == string(canon.Path) }

// isOutput reports whether the argument's name or description says that something is saved there.
func (a *argument) isOutput() bool {
	return outputWords.HasAny(a.words) || saves.MatchString(a.opening())
}

// doubtRole revises a drafted role where no pack vouches for it. Content stays unmarked only when
// nothing suggests that it picks a thing, and a doubt goes when the listing settles it.
func (t *tool) doubtRole(a *argument) {
	read := t.Effect == catalog.Read || t.Effect == catalog.Fetch
	switch {
	case a.Role == catalog.Forbidden || a.Role == catalog.Option || harmlessNames[a.name] || bypassNames[a.name]:
	case read && !a.Required && t.namesOutput(a):
		a.Role, a.KindName, a.note = catalog.Forbidden, "", "it would make this read save a file"
	case read && !a.Required && a.hasType("boolean") && changingFlags[a.firstWord()]:
		a.Role, a.note = catalog.Forbidden, "it could make this read change something"
	case !read && t.mayBeCode(a):
		a.Role, a.KindName, a.note = catalog.Target, "", "it is code, so each one needs naming or approving; content would allow any"
	case a.Role == catalog.Content && slices.Contains(a.words, "id") && slices.Contains(a.words, "or"):
		t.makeTarget(a, "")
	case a.Role == catalog.Content && read:
		t.doubtReadContent(a)
	case a.Role == catalog.Content:
		t.doubtWrittenContent(a)
	default:
		t.settleTarget(a, read)
	}
}

// namesOutput reports whether the argument says where to save a file, or that one is to be saved.
func (t *tool) namesOutput(a *argument) bool {
	if a.hasType("boolean") {
		return a.firstWord() == "save" || a.firstWord() == "download"
	}
	isPlace := t.formatOf(a) == canon.Path || a.TakesText() && (a.lastWord() == "file" || a.lastWord() == "to" || aboutPath.MatchString(a.Description))
	return isPlace && a.isOutput()
}

func (t *tool) doubtReadContent(a *argument) {
	last := singular(a.lastWord())
	isThing := len(a.words) == 1 && (thingNames[last] || t.things.nouns[last]) && !queryWords[a.name] && !rangeWords[last] && !a.hasType("boolean")
	switch {
	case a.hasType("boolean") && reachingWords.HasAny(a.words):
		a.Role, a.note = catalog.Option, "it may let the read reach further; make it content if not"
	case len(a.Enum) > 0 && engineWords[last] && !a.Required:
		a.note = "it may choose another service to do the work; make it an option if so"
	case storeWords[a.name] && a.TakesText():
		a.note = "it may pick where the read looks; make it a target if so"
	case t.mayBeCode(a) || searchVerbs[t.verb] && a.TakesText():
	case isThing && len(a.Enum) > 0 && thingNames[last]:
		a.Role = catalog.Option
	case len(a.Enum) > 0 || a.hasType("boolean") || a.Path != a.root():
	case a.Path == "title" && a.Required && !t.requiresAnID():
		t.makeTarget(a, "")
	case t.hasRequiredTarget():
	case handleWords[last] && (a.Required || t.verb == "get" || t.verb == "read"), isThing && a.Required:
		t.makeTarget(a, "")
	case a.Required && a.numeric() && !queryWords[a.lastWord()]:
		a.note = "it may pick what is read; make it a target if so"
	}
}

func (t *tool) doubtWrittenContent(a *argument) {
	last := singular(a.lastWord())
	adds := addingVerbs[t.verb] || t.verb == "new"
	switch {
	case last == "name":
		if !t.isOnlyWording(a) {
			t.makeTarget(a, "")
		}
	case filterWords.HasAny(a.words) || filterWords.HasAny(a.parentWords) || t.noun == "filter" && a.parentWords != nil && a.TakesText():
		a.Role, a.note = catalog.Target, "it picks what is changed, so each value needs approving"
	case a.note != "":
	case a.Path == "title" && t.things.pickedByTitle[spelled(t.ownKind())]:
		t.makeTarget(a, "")
	case a.Path == "title" && a.Required && !t.requiresAnID() && (!adds || t.things.idWord[t.noun] == "" && filedThings[t.noun]):
		t.makeTarget(a, "it may be what the thing is found by; make it content if it is only wording")
	case handleWords[last] && a.Required && a.Path == a.root() && a.firstWord() != "new" && !adds && !t.hasRequiredTarget(),
		handleWords[last] && picksExisting.MatchString(a.opening()) && !t.hasRequiredTarget():
		t.makeTarget(a, "it may pick what is changed; make it content if it is only wording")
	case destructiveVerbs[t.verb] && matchingWords.HasAny(a.words), rangeWords[last] && (destructiveVerbs[t.verb] || graveIn(t.words) != "" && last == "version"):
		a.Role, a.note = catalog.Target, "it may pick what is lost or replaced; make it content if not"
	case last == "version" || last == "prompt" || last == "instruction":
		a.note = "it may steer what the call does; make it a target if so"
	case a.hasType("object") || carriesMore.MatchString(a.opening()):
		a.note = "it can hold more than wording, and could name a target"
	case a.TakesText() && t.handlesCode() && !handleWords[last] && last != "description":
		a.note = "it may be run; make it a target if so"
	case (a.Required || rangeWords[last]) && !t.hasRequiredTarget() && !adds && !slices.ContainsFunc(t.properties, isRequiredTitle):
		a.note = "nothing else says what is acted on; make it a target if it does"
	}
}

func isRequiredTitle(a *argument) bool { return a.Required && a.name == "title" }

// isOnlyWording reports whether a name is one that nothing is found by.
func (t *tool) isOnlyWording(a *argument) bool {
	if slices.ContainsFunc(a.words, func(word string) bool { return word == "display" || word == "first" || word == "last" }) {
		return true
	}
	if a.parentWords != nil {
		return partNames[singular(lastOf(a.parentWords))]
	}
	noun := lastOf(strings.Split(t.noun, "_"))
	isRelabelled := t.verb == "update" && t.requiresAnID() && !namedByMembers[noun] && !structures[noun]
	return (titledThings[noun] || isRelabelled) && !t.things.pickedByName[noun]
}

// settleTarget takes the doubt from an argument whose use the listing shows.
func (t *tool) settleTarget(a *argument, read bool) {
	isUnknown := a.note != "" && a.KindName == "" && !a.hasType("object") && !t.mayBeCode(a)
	last := singular(a.lastWord())
	switch {
	case a.Role == catalog.Target && t.formatOf(a) == canon.Exact && a.TakesText() && !idWords[a.lastWord()] && !a.hasType("object") &&
		(aboutDisk.MatchString(a.opening()) || t.namesOutput(a)):
		a.KindName, a.note = string(canon.Path), ""
	case a.note == "":
	case styleWords.HasAny(a.words) && !a.hasType("object") && last != "name", last == "on" && len(a.words) > 1,
		(a.name == "old_string" || a.name == "new_string") && t.hasRequiredTarget():
		a.Role, a.KindName, a.note = catalog.Content, "", ""
	case !isUnknown:
	case t.things.nouns[last] && len(a.words) == 1 && !a.List, people[last], settingNames[singular(a.name)], a.firstWord() == "id":
		t.makeTarget(a, "")
	case read && (!a.Required && shapingWords.HasAny(a.words) || a.name == "jql" || a.name == "cql"):
		a.Role, a.note = catalog.Content, ""
	}
}

func (t *tool) makeTarget(a *argument, note string) {
	a.Role, a.note = catalog.Target, ""
	a.KindName = t.kindOf(a)
	a.note = note
}

// hasRequiredTarget reports whether every call must name a thing by its id, name or path.
func (t *tool) hasRequiredTarget() bool {
	if t.namesAThing == nil {
		t.namesAThing = new(slices.ContainsFunc(t.properties, func(a *argument) bool {
			if !a.Required {
				return false
			}
			role, note := t.guessRole(a)
			return role == catalog.Target && (note == "" || t.things.nouns[a.name])
		}))
	}
	return *t.namesAThing
}

// requiresAnID reports whether every call must give some id or path.
func (t *tool) requiresAnID() bool {
	return slices.ContainsFunc(t.properties, func(a *argument) bool {
		return isRequiredID(a) || a.Required && t.formatOf(a) == canon.Path && !folderWords.HasAny(a.words)
	})
}

// doubtOptional keeps `optional` only where leaving the argument out cannot send the call elsewhere or widen it.
func (t *tool) doubtOptional() {
	for _, a := range t.args {
		isAttribute := attributeWords.HasAny(singulars(a.words)) || a.KindName == string(canon.Email)
		isBounded := t.verb == "update" && t.requiresItsSubject()
		isRenaming := isBounded && a.lastWord() == "name" && !a.Required && a.Path == a.root()
		switch {
		case a.Role != catalog.Target || a.Usual != nil:
		case isRenaming:
			a.Optional = true
		case !isBounded && (!isAttribute || !addingVerbs[t.verb] && !t.requiresAnID() && !t.writesByOperation()):
			a.Optional = false
		}
	}
}

// requiresItsSubject reports whether every call must give the id of the thing that the tool acts on.
func (t *tool) requiresItsSubject() bool {
	return t.find(func(a *argument) bool {
		isOwn := a.KindName != "" && (a.KindName == t.ownKind() || strings.HasSuffix(t.noun, "_"+a.KindName))
		return a.Required && a.Role == catalog.Target && idWords[a.lastWord()] && isOwn
	}) != nil
}
