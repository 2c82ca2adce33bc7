package importer

import (
	"context"
	"fmt"
	"slices"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

// Question is one doubt about a tool.
type Question struct {
	Tool, Description string
	// Argument is empty when the doubt is about the tool's effect.
	Argument, ArgumentDescription string
	Choices                       []string
}

// Adviser answers a question with one of its choices, or with "" to pass.
type Adviser func(context.Context, Question) (string, error)

// Advise puts each doubt to a model. The line stays marked, since the model has
// read the server's own words; and it cannot undo a server's warning, a
// forbidden argument or one that holds code.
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
			delete(d.kindDoubts, name)
		}
	}
	return nil
}

func (t *tool) advise(ctx context.Context, adviser Adviser) error {
	q := Question{Tool: t.Name, Description: display.Clip(t.Description, 600), Choices: t.effectChoices()}
	if t.doubt != "" && len(q.Choices) > 1 {
		answer, err := adviser(ctx, q)
		if err != nil {
			return err
		}
		if slices.Contains(q.Choices, answer) && answer != string(t.Effect) {
			t.Effect, t.doubt = catalog.Effect(answer), advised(string(t.Effect))
			t.draftArguments()
		}
	}
	for _, a := range t.args {
		if a.doubt == "" || a.Role == catalog.Forbidden || a.Role == catalog.Option || a.isCode(t) || bypassNames[a.name] {
			continue
		}
		q.Argument, q.ArgumentDescription = a.Path, display.Clip(a.Description, 300)
		if q.Choices = []string{string(catalog.Target), string(catalog.Content)}; a.numeric() {
			q.Choices = append(q.Choices, string(catalog.Amount))
		}
		answer, err := adviser(ctx, q)
		if err != nil {
			return err
		}
		if slices.Contains(q.Choices, answer) && answer != string(a.Role) {
			a.Role, a.KindName, a.doubt = catalog.Role(answer), "", advised(string(a.Role))
		}
	}
	return nil
}

func advised(before string) string { return "a model chose this; without it, " + before }

func (t *tool) effectChoices() []string {
	hinted := func(hint *bool, value bool) bool { return hint != nil && *hint == value }
	leading, _ := readVerbsOf(t.words)
	switch {
	case t.runsCode() || hinted(t.listed.Destructive, true) || t.EffectBy != nil:
		return nil
	case hinted(t.listed.ReadOnly, false) || leading != "" && leading != catalog.Read || t.hiddenWrite() != nil:
		return []string{string(catalog.Write), string(catalog.Destructive)}
	default:
		return []string{string(catalog.Read), string(catalog.Write), string(catalog.Destructive)}
	}
}
