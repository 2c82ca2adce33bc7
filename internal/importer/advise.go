package importer

import (
	"context"
	"fmt"
	"slices"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

// Question asks for the effect of a tool or the role of an argument, where drafting was unsure.
type Question struct {
	Tool, Description string
	// Argument is empty when the question is about the tool's effect.
	Argument, ArgumentDescription string
	Choices                       []string
}

// Adviser answers a question with one of its choices, or with "" to pass.
type Adviser func(context.Context, Question) (string, error)

// Advise asks a model about each effect and role that is marked for review. The line stays
// marked, because the model has read text that the server wrote. The model cannot overrule a
// server's warning, or change an argument that is forbidden or holds code.
func (d *Draft) Advise(ctx context.Context, adviser Adviser) error {
	reads := map[string]bool{}
	for _, t := range d.tools {
		if err := t.advise(ctx, adviser); err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		reads[t.Name] = t.Effect == catalog.Read
	}
	for name, k := range d.kinds {
		if k.Lookup != nil && !reads[k.Lookup.Tool] {
			delete(d.kinds, name)
			delete(d.kindNotes, name)
		}
	}
	return nil
}

func (t *tool) advise(ctx context.Context, adviser Adviser) error {
	q := Question{Tool: t.Name, Description: display.Clip(t.Description, 600), Choices: t.effectChoices()}
	if t.effectNote != "" && len(q.Choices) > 1 {
		answer, err := adviser(ctx, q)
		if err != nil {
			return err
		}
		if slices.Contains(q.Choices, answer) && answer != string(t.Effect) {
			t.effectNote = adviceNote(string(t.Effect))
			t.Effect = catalog.Effect(answer)
			t.draftArguments()
		}
	}
	for _, a := range t.args {
		if a.note == "" || a.Role == catalog.Forbidden || a.Role == catalog.Option || a.isCode(t) || bypassNames[a.name] {
			continue
		}
		q.Argument = a.Path
		q.ArgumentDescription = display.Clip(a.Description, 300)
		q.Choices = []string{string(catalog.Target), string(catalog.Content)}
		if a.numeric() {
			q.Choices = append(q.Choices, string(catalog.Amount))
		}
		answer, err := adviser(ctx, q)
		if err != nil {
			return err
		}
		if slices.Contains(q.Choices, answer) && answer != string(a.Role) {
			a.note = adviceNote(string(a.Role))
			a.Role = catalog.Role(answer)
			a.KindName, a.Within, a.Creates, a.Usual, a.Search = "", nil, false, nil, ""
		}
	}
	return nil
}

func adviceNote(before string) string { return "a model chose this; without it, " + before }

// effectChoices gives the effects that a model may choose from, and none when it gets no say.
func (t *tool) effectChoices() []string {
	hinted := func(hint *bool, value bool) bool { return hint != nil && *hint == value }
	leading, _ := nameEffects(t.words)
	switch {
	case t.runsCode() || hinted(t.listed.Destructive, true) || t.EffectBy != nil:
		return nil
	case hinted(t.listed.ReadOnly, false) || leading != "" && leading != catalog.Read || t.hiddenWrite() != nil:
		return []string{string(catalog.Write), string(catalog.Destructive)}
	default:
		return []string{string(catalog.Read), string(catalog.Write), string(catalog.Destructive)}
	}
}
