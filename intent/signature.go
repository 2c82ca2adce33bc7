package intent

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/internal/display"
)

// The most characters that are shown of a description.
const (
	maxToolText     = 240
	maxArgumentText = 100
)

// card is a tool as the model may see it.
type card struct{ signature, details string }

func cardsOf(cat *catalog.Catalog) map[*catalog.Tool]card {
	cards := map[*catalog.Tool]card{}
	for _, t := range cat.Tools {
		cards[t] = card{signature(t), details(t)}
	}
	return cards
}

// signature gives a tool's name, the arguments that a plan can bind, and what it yields.
func signature(t *catalog.Tool) string {
	var arguments []string
	for _, a := range shownArguments(t) {
		arguments = append(arguments, argumentSignature(a))
	}
	line := t.Name + "(" + strings.Join(arguments, ", ") + ")"
	var yields []string
	for _, kind := range slices.Sorted(maps.Keys(t.Yields)) {
		yields = append(yields, kind+yieldNote(t.Yields[kind]))
	}
	if len(yields) > 0 {
		line += " -> " + strings.Join(yields, ", ")
	}
	return line
}

// details gives the descriptions that follow a signature. Those of a scope, such as a repository, would repeat on every tool.
func details(t *catalog.Tool) string {
	text := ""
	if t.Description != "" {
		text = ": " + oneLine(t.Description, maxToolText)
	}
	for _, a := range shownArguments(t) {
		if a.Description != "" && !isScope(t.File, a) {
			text += "\n  " + a.Path + ": " + oneLine(a.Description, maxArgumentText)
		}
	}
	return text
}

func oneLine(text string, most int) string {
	return display.Clip(strings.Join(strings.Fields(text), " "), most)
}

// shownArguments leaves out what the model has no say in: content, and all that lies inside a read's place.
func shownArguments(t *catalog.Tool) []*catalog.Argument {
	isRead, place := t.Effect == catalog.Read, placeOf(t)
	return slices.DeleteFunc(slices.Clone(t.Args), func(a *catalog.Argument) bool {
		if isRead && len(t.EffectBy) == 0 {
			return a.Query() == catalog.NoQuery && !slices.Contains(place, a)
		}
		return !a.Role.Constrainable()
	})
}

func argumentSignature(a *catalog.Argument) string {
	text := a.Path
	if !a.Required {
		text += "?"
	}
	if a.Kind != nil && a.KindName != a.Path {
		text += ":" + a.KindName
	}
	choices := source.Choices(a)
	switch {
	case a.Query() == catalog.Code:
		text += " [tables]"
	case a.Role == catalog.Content:
		text += " [search]"
	case a.Role == catalog.Amount:
		text += " [amount]"
	case a.Creates:
		text += " [new]"
	case len(choices) > 0:
		text += "=" + strings.Join(choices, "|")
	}
	ordinary := ordinaryValues(a)
	if len(ordinary) > 0 && a.Role == catalog.Target {
		text += " [usually " + strings.Join(ordinary, "|") + "]"
	}
	for _, outer := range a.Containers() {
		text += " [in " + outer.KindName + "]"
	}
	return text
}

// yieldNote names a kind's fields if there is a choice of them, and what can filter their records.
func yieldNote(yields []*catalog.Yield) string {
	var fields, filters, notes []string
	for _, y := range yields {
		fields = source.Collect(fields, strings.TrimPrefix(y.Field(), "$."))
		for _, by := range y.By {
			filters = source.Collect(filters, cmp.Or(strings.TrimLeft(by.Text, "$."), "itself"))
		}
	}
	if len(fields) > 1 {
		notes = append(notes, "fields "+strings.Join(fields, " | "))
	}
	if len(filters) > 0 {
		notes = append(notes, "by "+strings.Join(filters, ", "))
	}
	if len(notes) == 0 {
		return ""
	}
	return " (" + strings.Join(notes, "; ") + ")"
}
