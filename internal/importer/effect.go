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

// readVerbsOf gives the effect of a name's leading verbs, and the riskiest that
// any of its words could mean. They differ for get_project_update, and so for
// list_delete.
func readVerbsOf(words []string) (leading, riskiest catalog.Effect) {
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

// describedEffect reads the verb that a description opens with and, after one
// that reads, those joined to it: "Gets the next job and deletes it".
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

// effect weighs the name, the description and the server's hints. Where they
// disagree or say nothing, it gives the safer effect and a doubt.
func (t *tool) effect() (catalog.Effect, string) {
	leading, riskiest := readVerbsOf(t.words)
	described := describedEffect(t.listed.Description)
	readOnly, destructive := t.listed.ReadOnly, t.listed.Destructive
	switch {
	case readOnly != nil && *readOnly:
		if t.verb != "" && nounVerbs[t.verb] && t.verb != t.words[0] {
			leading = "" // In network_request it is a noun.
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
// A flag that a call can leave off is none, since it is forbidden instead.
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
	return t.listed.ReadOnly == nil && a.is("boolean") && len(a.words) > 0 && (writeVerbs[a.words[0]] || destructiveVerbs[a.words[0]])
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
		if worst = catalog.Riskier(worst, verbEffect(verb)); verb == "post" {
			worst = catalog.Riskier(worst, catalog.Write)
		}
	}
	return worst
}

func (t *tool) runsCode() bool {
	return slices.ContainsFunc(t.properties, func(a *argument) bool { return a.isCode(t) })
}

// refineEffect looks at the arguments, once they have roles.
func (t *tool) refineEffect() {
	for _, a := range t.args {
		switch {
		case t.Effect == catalog.Read && a.isURL():
			t.Effect = catalog.Fetch
		case t.Effect == catalog.Read && a.Role == catalog.Target && a.savesFile():
			t.Effect, t.doubt = catalog.Write, "it saves a file at "+a.Path
		}
	}
	if t.Effect != catalog.Write && t.Effect != catalog.Destructive {
		return
	}
	for _, a := range t.args {
		if a.Role == catalog.Option && a.isSwitch() {
			t.switchOn(a)
		}
	}
	for _, a := range t.args {
		if a.Role == catalog.Option && a.is("boolean") && ruinFlags.HasAny(a.words) && t.Effect == catalog.Write {
			t.setEffectBy(a.Path, "true", catalog.Destructive)
		}
	}
}

// switchOn gives each operation of a tool its own effect.
func (t *tool) switchOn(a *argument) {
	if len(a.Enum) == 0 && t.Effect == catalog.Write && a.operationEffect() == catalog.Destructive {
		t.Effect, t.doubt = catalog.Destructive, "some "+a.Path+" destroys; to make it write, list those in effect_by"
	}
	fetches := slices.ContainsFunc(t.args, (*argument).isURL)
	worst, byValue := catalog.Effect(""), map[string]catalog.Effect{}
	for _, value := range a.Enum {
		leading, riskiest := readVerbsOf(lexical.NameWords(value.Text))
		if leading == catalog.Read && !a.picksOperation() {
			riskiest = catalog.Riskier(riskiest, catalog.Write)
		} else if leading == catalog.Read && fetches {
			riskiest = catalog.Riskier(riskiest, catalog.Fetch)
		}
		byValue[value.Text] = cmp.Or(riskiest, t.Effect)
		worst = catalog.Riskier(worst, riskiest)
	}
	// When no operation explains why the tool destroys, any of them might.
	if leading, _ := readVerbsOf(t.words); t.Effect == catalog.Destructive &&
		(worst != catalog.Destructive || leading == catalog.Destructive || t.runsCode()) {
		return
	}
	if a.Required || a.Default != nil {
		t.Effect = catalog.Write
	} else {
		t.Effect = catalog.Riskier(t.Effect, worst) // Left out, it could be any.
	}
	for value, effect := range byValue {
		if effect != t.Effect {
			t.setEffectBy(a.Path, value, effect)
		}
	}
	if t.doubt != "" && t.EffectBy != nil {
		t.doubt = "each " + a.Path + " is judged by its name alone"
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
