package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

func isVerb(word string) bool { return verbEffect(word) != "" }

// verbEffect gives the effect that a verb stands for, or "" for any other word.
func verbEffect(word string) catalog.Effect {
	switch {
	case destructiveVerbs[word]:
		return catalog.Destructive
	case writeVerbs[word]:
		return catalog.Write
	case readVerbs[word]:
		return catalog.Read
	default:
		return ""
	}
}

// nameEffects gives the effect of a name's leading verbs, and the riskiest effect that any of
// its words could mean. For example, get_project_update leads with a read but could be a write.
func nameEffects(words []string) (leading, riskiest catalog.Effect) {
	for i, word := range words {
		effect := verbEffect(word)
		if effect == "" && nounVerbs[word] && (i == 0 && leading == "" || i > 0 && conjunctions[words[i-1]]) {
			effect = catalog.Write
		}
		if word == "check" && i+1 < len(words) && (words[i+1] == "in" || words[i+1] == "out") {
			effect = catalog.Write
		}
		if leading == "" || i > 0 && conjunctions[words[i-1]] || i > 0 && nounVerbs[words[0]] && effect == catalog.Destructive {
			leading = catalog.Riskier(leading, effect)
		}
		riskiest = catalog.Riskier(riskiest, effect)
	}
	if leading == "" && nounVerbs.HasAny(words) {
		return catalog.Write, catalog.Write
	}
	return leading, riskiest
}

// describedEffect gives the effect of the verb that a description opens with. When that verb
// reads, the verbs joined to it count too, as in "Gets the next job and deletes it".
func describedEffect(description string) catalog.Effect {
	sentence, _, _ := strings.Cut(display.Clip(description, 200), ". ")
	words := lexical.Words(sentence)
	if len(words) == 0 {
		return ""
	}
	opening := inflectedEffect(words[0])
	effect := opening
	for i, word := range words[1:] {
		if opening == catalog.Read && conjunctions[words[i]] {
			effect = catalog.Riskier(effect, inflectedEffect(word))
		}
	}
	return effect
}

func inflectedEffect(verb string) catalog.Effect {
	for _, form := range []string{verb, strings.TrimSuffix(verb, "s"), singular(verb)} {
		if effect := verbEffect(form); effect != "" {
			return effect
		}
		if form == "return" {
			return catalog.Read
		}
	}
	return ""
}

// guessEffect weighs the name, the description and the server's hints. Where they
// disagree or say nothing, it gives the safer effect and a note for the reviewer.
func (t *tool) guessEffect() (_ catalog.Effect, note string) {
	leading, riskiest := nameEffects(t.words)
	described := describedEffect(t.listed.Description)
	readOnly, destructive := t.listed.ReadOnly, t.listed.Destructive
	switch {
	case readOnly != nil && *readOnly:
		if t.verb != "" && nounVerbs[t.verb] && t.verb != t.words[0] {
			leading = "" // The word is a noun here, as "request" is in network_request.
		}
		if said := catalog.Riskier(leading, described); said != catalog.Read && said != "" && leading != catalog.Read {
			return said, "the server calls it read-only, but its name or description says otherwise"
		}
		return catalog.Read, ""
	case t.runsCode():
		return catalog.Destructive, "it runs code or a statement of the caller's choice"
	case destructive != nil && *destructive && leading == catalog.Read:
		return catalog.Destructive, "its name says read, but the server calls it destructive"
	case destructive != nil && *destructive && leading != catalog.Destructive:
		return catalog.Destructive, "the server calls it destructive; make it write if nothing is lost"
	case leading == catalog.Destructive && destructive != nil && !*destructive:
		return catalog.Destructive, "its name says destructive, but the server says not"
	case leading == catalog.Write && secretWords.HasAny(t.words) && t.verb != "create":
		return catalog.Destructive, "it changes a credential, which can lock its owner out"
	case leading == "" && destructive != nil:
		return catalog.Riskier(catalog.Write, described), ""
	case leading == "" && described != "" && (readOnly == nil || described != catalog.Read):
		return described, "only its description says so"
	case leading == "":
		return catalog.Destructive, "neither its name nor the server says what it does"
	case leading == catalog.Read && readOnly != nil:
		return catalog.Write, "its name says read, but the server says that it is not read-only"
	}
	if worst := catalog.Riskier(riskiest, described); worst != leading && (destructive == nil || leading == catalog.Read) {
		return worst, fmt.Sprintf("its name starts like a %s, but its other words or its description say more", leading)
	}
	return leading, ""
}

// hiddenWrite gives an argument that lets a tool which looks like a read do more.
// A flag that a call can leave off does not count, because draftRole forbids it instead.
func (t *tool) hiddenWrite() *argument {
	for _, a := range t.properties {
		if a.picksOperation() && a.operationEffect() != catalog.Read || t.writesWith(a) && (a.Required || a.Default == true) {
			return a
		}
	}
	return nil
}

// writesWith reports whether an argument is a flag such as mark_as_read, on a
// tool that its server does not call read-only.
func (t *tool) writesWith(a *argument) bool {
	return t.listed.ReadOnly == nil && a.hasType("boolean") && len(a.words) > 0 && (writeVerbs[a.words[0]] || destructiveVerbs[a.words[0]])
}

// operationEffect gives the riskiest operation that a switch names, in its enum
// or else in its description.
func (a *argument) operationEffect() catalog.Effect {
	var verbs []string
	for _, value := range a.Enum {
		words := lexical.NameWords(value.Text)
		verbs = append(verbs, words[:min(1, len(words))]...)
	}
	if len(a.Enum) == 0 {
		verbs = lexical.Words(a.Description)
	}
	worst := catalog.Read
	for _, verb := range verbs {
		worst = catalog.Riskier(worst, verbEffect(verb))
		if verb == "post" {
			worst = catalog.Riskier(worst, catalog.Write)
		}
	}
	return worst
}

func (t *tool) runsCode() bool {
	return slices.ContainsFunc(t.properties, func(a *argument) bool { return a.isCode(t) })
}

// refineEffect adjusts the tool's effect to its arguments, which must already have roles.
func (t *tool) refineEffect() {
	for _, a := range t.args {
		switch {
		case t.Effect == catalog.Read && a.isURL():
			t.Effect = catalog.Fetch
		case t.Effect == catalog.Read && a.Role == catalog.Target && a.savesFile():
			t.Effect, t.effectNote = catalog.Write, "it saves a file at "+a.Path
		}
	}
	if t.Effect != catalog.Write && t.Effect != catalog.Destructive {
		return
	}
	for _, a := range t.args {
		if a.Role == catalog.Option && a.isSwitch() {
			t.draftEffectBy(a)
		}
	}
	for _, a := range t.args {
		if a.Role == catalog.Option && a.hasType("boolean") && destructiveFlags.HasAny(a.words) && t.Effect == catalog.Write {
			t.setEffectBy(a.Path, "true", catalog.Destructive)
		}
	}
}

// draftEffectBy gives an effect of its own to each operation that the argument can select.
func (t *tool) draftEffectBy(a *argument) {
	if len(a.Enum) == 0 && t.Effect == catalog.Write && a.operationEffect() == catalog.Destructive {
		t.Effect, t.effectNote = catalog.Destructive, "some "+a.Path+" destroys; to make it write, list those in effect_by"
	}
	fetches := slices.ContainsFunc(t.args, (*argument).isURL)
	var worst catalog.Effect
	byValue := map[string]catalog.Effect{}
	for _, value := range a.Enum {
		leading, riskiest := nameEffects(lexical.NameWords(value.Text))
		if leading == catalog.Read && !a.picksOperation() {
			riskiest = catalog.Riskier(riskiest, catalog.Write)
		} else if leading == catalog.Read && fetches {
			riskiest = catalog.Riskier(riskiest, catalog.Fetch)
		}
		byValue[value.Text] = cmp.Or(riskiest, t.Effect)
		worst = catalog.Riskier(worst, riskiest)
	}
	// A destructive tool stays so as a whole, unless one of its operations explains why it is.
	if leading, _ := nameEffects(t.words); t.Effect == catalog.Destructive &&
		(worst != catalog.Destructive || leading == catalog.Destructive || t.runsCode()) {
		return
	}
	if a.Required || a.Default != nil {
		t.Effect = catalog.Write
	} else {
		t.Effect = catalog.Riskier(t.Effect, worst) // A call that omits the argument could get any operation.
	}
	for value, effect := range byValue {
		if effect != t.Effect {
			t.setEffectBy(a.Path, value, effect)
		}
	}
	if t.effectNote != "" && t.EffectBy != nil {
		t.effectNote = "each " + a.Path + " is judged by its name alone"
	}
}

// draftDryRun makes a call a read when a flag says that it changes nothing.
func (t *tool) draftDryRun() {
	if t.Effect == catalog.Read || t.runsCode() || slices.ContainsFunc(t.args, (*argument).isURL) {
		return
	}
	for _, a := range t.args {
		if a.Role == catalog.Option && a.hasType("boolean") && a.Path == a.root() && dryRunNames[a.name] {
			t.setEffectBy(a.Path, "true", catalog.Read)
			a.note = "when it is true a call counts as a read; take it out of effect_by if the server acts anyway"
		}
	}
}

func (t *tool) setEffectBy(path, value string, effect catalog.Effect) {
	if t.EffectBy == nil {
		t.EffectBy = map[string]map[string]catalog.Effect{}
	}
	if t.EffectBy[path] == nil {
		t.EffectBy[path] = map[string]catalog.Effect{}
	}
	t.EffectBy[path][value] = effect
}
