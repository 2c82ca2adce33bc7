package importer

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/prompts"
)

// maxExamples bounds the arguments that are shown for one kind.
const maxExamples = 3

// Advice is a model's reading of a draft. None of it is trusted, because the model has read the server's text.
type Advice struct {
	// Tools holds verdicts by the tool's name. A tool with none stays as it is.
	Tools map[string]prompts.Verdict
	// SameKinds holds pairs of kinds that name one thing.
	SameKinds []prompts.SameKind
}

// Adviser reads whole tools and the kinds that they take.
type Adviser func(context.Context, []prompts.DraftTool, []prompts.DraftKind) (Advice, error)

// Advise has a model make entries stricter, settle doubts and join kinds. Each line that it changes is
// marked. It cannot loosen an unmarked line, overrule a server's warning, or free an argument that is
// forbidden or holds code. After an error the draft is as it was. A pack's draft needs no advice.
func (d *Draft) Advise(ctx context.Context, adviser Adviser) error {
	if d.tools[0].things == nil {
		return nil
	}
	var tools []prompts.DraftTool
	for _, t := range d.tools {
		tools = append(tools, t.shown())
	}
	advice, err := adviser(ctx, tools, d.shownKinds())
	if err != nil {
		return err
	}
	for _, t := range d.tools {
		verdict := advice.Tools[t.Name]
		t.adviseEffect(catalog.Effect(verdict.Effect))
		for _, a := range t.args {
			t.adviseRole(a, catalog.Role(verdict.Roles[a.Path]))
		}
		t.dropFreedContainers()
	}
	for _, same := range advice.SameKinds {
		d.joinKinds(same.Kind, same.SameAs)
	}
	d.connect()
	return nil
}

// shown gives the tool as the model sees it: whole, and without what was drafted, which would sway it.
func (t *tool) shown() prompts.DraftTool {
	shown := prompts.DraftTool{Name: t.Name, Description: display.Clip(t.Description, 600), InDoubt: t.effectNote != ""}
	for _, a := range t.args {
		if t.takesAdvice(a) {
			shown.InDoubt = shown.InDoubt || a.note != ""
		}
		argument := prompts.DraftArgument{Path: a.Path, Types: a.Types, Required: a.Required,
			Description: display.Clip(a.Description, 160), Asked: t.takesAdvice(a)}
		for _, value := range a.Enum[:min(len(a.Enum), 12)] {
			argument.Values = append(argument.Values, display.Clip(value.Text, 40))
		}
		shown.Arguments = append(shown.Arguments, argument)
	}
	return shown
}

// takesAdvice reports whether a model could change the argument's role: to a stricter one, or out of a doubt.
func (t *tool) takesAdvice(a *argument) bool {
	if a.Role == catalog.Forbidden || a.Role == catalog.Option || t.mayBeCode(a) || bypassNames[a.name] || harmlessNames[a.name] {
		return false
	}
	return a.note != "" || a.Role == catalog.Content && len(a.Enum) == 0 && !a.hasType("boolean")
}

func (d *Draft) shownKinds() (kinds []prompts.DraftKind) {
	examples := map[string][]string{}
	for _, t := range d.tools {
		for _, a := range t.args {
			if a.hasJoinableKind() && len(examples[a.KindName]) < maxExamples {
				examples[a.KindName] = append(examples[a.KindName], t.Name+"("+a.Path+"): "+a.opening())
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		kinds = append(kinds, prompts.DraftKind{Name: name, Examples: examples[name]})
	}
	return kinds
}

var plainKind = regexp.MustCompile(`^\w+$`)

// hasJoinableKind is false for a kind with a format, whose rules must not be lost.
func (a *argument) hasJoinableKind() bool {
	format := canon.Format(a.KindName)
	return a.Role == catalog.Target && plainKind.MatchString(a.KindName) && format != canon.Email && format != canon.URL && format != canon.Path
}

func (t *tool) adviseEffect(answer catalog.Effect) {
	before, worst := t.Effect, t.Effect
	for _, byValue := range t.EffectBy {
		for _, effect := range byValue {
			worst = catalog.Riskier(worst, effect)
		}
	}
	isKnown := slices.Contains([]catalog.Effect{catalog.Read, catalog.Fetch, catalog.Write, catalog.Destructive}, answer)
	isStricter := catalog.Riskier(answer, worst) != worst
	settles := t.effectNote != "" && catalog.Riskier(answer, t.mildestEffect()) == answer
	if !isKnown || answer == before || !isStricter && !settles {
		return
	}
	was, note := t.args, t.effectNote
	t.changeEffect(answer, adviceNote(string(before)))
	if t.Effect == before {
		t.effectNote = note // The tool's arguments have raised the effect again.
	}
	t.Audience, t.SendsText, t.audienceNote = "", nil, ""
	t.draftAudience()
	t.markLoosened(was)
}

// markLoosened marks each argument that a change of effect has freed, since that too rests on the model's word.
func (t *tool) markLoosened(was []*argument) {
	for _, a := range t.args {
		for _, old := range was {
			freed := a.Role == catalog.Content && old.Role != catalog.Content || a.Optional && !old.Optional ||
				old.Role == catalog.Forbidden && a.Role != catalog.Forbidden
			if a.root() == old.root() && (a.Path == old.Path || a.Path == a.root()) && freed && a.note == "" {
				a.note = "this follows from the effect that a model chose; without it, " + string(old.Role)
			}
		}
	}
}

// mildestEffect is the least that a model may make of a doubted effect.
func (t *tool) mildestEffect() catalog.Effect {
	leading, _ := nameEffects(t.words)
	switch {
	case t.find(t.mayBeCode) != nil || isTrue(t.listed.Destructive) || t.EffectBy != nil || leading == catalog.Destructive || t.savesWhereItIsTold():
		return catalog.Destructive
	case t.listed.ReadOnly != nil && !*t.listed.ReadOnly || leading == catalog.Write || t.hiddenWrite() != nil:
		return catalog.Write
	default:
		return catalog.Read
	}
}

func (t *tool) adviseRole(a *argument, answer catalog.Role) {
	fits := answer == catalog.Target || answer == catalog.Content || answer == catalog.Amount && a.numeric()
	if !fits || answer == a.Role || !t.takesAdvice(a) {
		return
	}
	note := adviceNote(string(a.Role))
	a.Role, a.note, a.KindName, a.Within, a.Usual, a.Search = answer, "", "", nil, nil, ""
	a.Creates, a.Optional, a.OneLine, a.Below = false, false, false, ""
	switch answer {
	case catalog.Target:
		a.KindName = t.things.kindOf(t, a, t.kindOf(a))
	case catalog.Amount:
		a.KindName = a.name
	}
	a.note = note
}

// dropFreedContainers keeps a target from lying within an argument that is no longer a target.
func (t *tool) dropFreedContainers() {
	isFreed := func(path string) bool {
		return t.find(func(a *argument) bool { return a.Path == path && a.Role == catalog.Target }) == nil
	}
	for _, a := range t.args {
		if slices.ContainsFunc(a.Within, isFreed) {
			a.Within = nil
		}
	}
}

// joinKinds gives the targets of one kind another, if both are in use and their values lie within the same arguments.
func (d *Draft) joinKinds(from, to string) {
	var moved []*argument
	scopes := map[string][]string{}
	for _, t := range d.tools {
		for _, a := range t.args {
			if !a.hasJoinableKind() {
				continue
			}
			if len(a.Within) >= len(scopes[a.KindName]) {
				scopes[a.KindName] = a.Within
			}
			if a.KindName == from {
				moved = append(moved, a)
			}
		}
	}
	if scope, used := scopes[to]; !used || from == to || !slices.Equal(scope, scopes[from]) {
		return
	}
	for _, a := range moved {
		a.KindName, a.note = to, strings.TrimSuffix("a model chose this kind; without it, "+from+"; "+a.note, "; ")
	}
}

func adviceNote(before string) string { return "a model chose this; without it, " + before }
