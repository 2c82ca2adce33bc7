package intent

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
)

// version is a number such as 1.4.2, whose tag often has a v before it.
var version = regexp.MustCompile(`^\d+(\.\d+)+$`)

// capitalised is a word such as a first name, whose login or label is in lower case.
var capitalised = regexp.MustCompile(`^\p{Lu}\p{Ll}+$`)

// value lists the user's spelling, never the model's.
func (b *binding) value(value, words string) bool {
	a, choices := b.arg, source.Choices(b.arg)
	isFreeOption := a.Role == catalog.Option && len(choices) == 0
	switch {
	case isFreeOption || slices.Contains(choices, value) || slices.Contains(ordinaryValues(a), value):
		list(&b.bounds, a, value)
		return true
	case a.Role == catalog.Option:
		return false
	case a.Format() == canon.Path:
		return b.path(value)
	case a.Format() != canon.Exact:
		return b.address(value) || b.name(&b.bounds, a, value)
	default:
		return b.name(&b.bounds, a, value) || b.number(value, words)
	}
}

func (b *binding) address(value string) bool {
	typed, ok := b.src.Address(b.arg.Format(), value)
	if ok {
		list(&b.bounds, b.arg, typed)
	}
	return ok
}

// path takes a part of a typed path, such as the repository of a file, unless the step destroys.
func (b *binding) path(value string) bool {
	if strings.HasSuffix(value, "/") && b.step.tool.Effect == catalog.Read && b.under(value, "") {
		return true
	}
	spellings := b.src.Path(b.arg.Kind, value)
	if spellings == nil && b.step.tool.Effect != catalog.Destructive {
		spellings = b.src.PathPart(b.arg.Kind, value)
	}
	list(&b.bounds, b.arg, spellings...)
	return len(spellings) > 0
}

// name leaves it to the broker to resolve a name, or to say that it cannot.
func (b *binding) name(c *grants.Bounds, a *catalog.Argument, value string) bool {
	typed, ok := b.src.Name(value)
	if !ok {
		return false
	}
	bare, context := strings.TrimLeft(typed, "#@"), b.src.Context
	isHandle := bare != typed && !source.Numeric(a)
	switch {
	case context.Names(a.Kind) && (len(context.Find(a.Kind, typed)) > 0 || !source.LooksLikeID(bare) || isHandle):
		if !slices.ContainsFunc(c.Name, func(n string) bool { return catalog.FoldName(n) == catalog.FoldName(typed) }) {
			c.Name = append(c.Name, typed)
		}
	case a.Format() != canon.Exact:
		return false
	case source.Numeric(a):
		if _, err := canon.ParseNumber(bare); err != nil {
			return false
		}
		list(c, a, bare)
	default:
		// Services differ on whether #general is written with its mark.
		list(c, a, typed, bare)
		if capitalised.MatchString(bare) && b.step.tool.Effect != catalog.Read && !a.Required {
			list(c, a, strings.ToLower(bare))
		}
		if version.MatchString(typed) {
			list(c, a, "v"+typed)
		}
	}
	return true
}

// number grounds a numeric id that the prompt spells otherwise.
func (b *binding) number(value, words string) bool {
	n, ok := b.src.Number(value, words)
	if !ok || words == "" {
		return false
	}
	list(&b.bounds, b.arg, n)
	return true
}

func (b *binding) amount(value, words string) bool {
	n, ok := b.src.Number(value, words)
	most := b.bounds.Max
	if ok && (most == nil || canon.Compare(canon.Number(n), canon.Number(most.Text)) > 0) {
		b.bounds.Max = &canon.Scalar{Text: n, Bare: true}
	}
	return ok
}

func (b *binding) percent(value, words string) bool {
	n, ok := b.src.Percent(value, words)
	b.bounds.Percent = &canon.Scalar{Text: n, Bare: true}
	return ok && n != "0" && b.arg.Role == catalog.Amount
}
