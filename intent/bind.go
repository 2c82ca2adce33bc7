package intent

import (
	"strings"

	"github.com/remit/remit/grants/canon"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/prompts"
)

// binding turns the entries for one argument into its bounds.
type binding struct {
	*planning
	step   *step
	arg    *catalog.Argument
	bounds grants.Bounds
	// void is set when something that narrows the bounds has failed, so that none of them may stand.
	void bool
}

func (b *binding) bind(entries []prompts.Entry) {
	if !b.arg.Role.Constrainable() && b.arg.Query() == catalog.NoQuery {
		return
	}
	// An exception comes last, since it may be relative to a folder of another entry.
	for _, last := range []bool{false, true} {
		for _, e := range entries {
			if (e.Is == prompts.Except) == last {
				b.enter(e)
			}
		}
	}
	if b.bounds.From == nil {
		b.bounds.Percent = nil
	}
	if b.void {
		b.step.failed[b.arg.Path] = true
		return
	}
	b.step.Arguments[b.arg.Path] = b.bounds
}

func (b *binding) enter(e prompts.Entry) {
	switch {
	case e.Is == prompts.Omitted:
		b.bounds.Absent = !b.arg.Required
	case e.Is == prompts.Any && b.arg.Role == catalog.Option:
		list(&b.bounds, b.arg, choicesUpTo(b.step.tool.Effect, b.step.tool, b.arg)...)
		b.bounds.Absent = !b.arg.Required
	case e.Is == prompts.Any:
		b.bounds.Any = true
	case b.arg.Query() == catalog.Code:
		b.each(e, b.table)
	case b.arg.Role == catalog.Content:
		b.each(e, b.search)
	case e.Is == prompts.From:
		b.from(e)
	case e.Is == prompts.Percent:
		b.void = !b.each(e, b.percent) || b.void
	case b.arg.Role == catalog.Amount:
		b.each(e, b.amount)
	case e.Is == prompts.Except:
		b.void = !b.each(e, b.except) || b.void
	case e.Is == prompts.New:
		b.newName(e)
	case e.Is == prompts.Under && e.Words != "" && b.arg.Format() == canon.Path:
		b.each(e, b.matching)
	case e.Is == prompts.Under:
		b.each(e, b.under)
	case e.Is == prompts.In:
		b.each(e, b.in)
	default:
		b.each(e, b.value)
	}
}

// each grounds an entry's values, and reports whether all of them stand in the source.
func (b *binding) each(e prompts.Entry, ground func(value, words string) bool) (all bool) {
	all = true
	for _, value := range e.Values[:min(len(e.Values), source.MaxCandidates)] {
		if strings.TrimSpace(value) == "" || ground(strings.TrimSpace(value), e.Words) {
			continue
		}
		all = false
		b.step.failed[b.arg.Path] = true
		b.step.refuse("%q, proposed as %s, does not stand in the prompt", display.Clip(value, 80), b.arg.Path)
	}
	return all
}
